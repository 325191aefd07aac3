package corpus

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
)

func TestTheQuantitiesAreThoseOfTheManual(t *testing.T) {
	var built, listed []string
	for _, q := range quantities() {
		family, _, _ := strings.Cut(q.name, "/")
		built = append(built, family)
	}
	for _, row := range regexp.MustCompile("(?m)^\\| (`.+?`) \\|").FindAllSubmatch(must(os.ReadFile("../docs/sabline/scale.md")), -1) {
		listed = append(listed, strings.Split(strings.ReplaceAll(string(row[1]), "`", ""), ", ")...)
	}
	slices.Sort(built)
	slices.Sort(listed)
	if diff := cmp.Diff(slices.Compact(built), listed); diff != "" {
		t.Errorf("the corpus (-) and docs/sabline/scale.md (+) differ:\n%s", diff)
	}
}

// If fastrt's greeting lost the word, the longest cases would pass without having run.
func TestOnlyASideThatUpdatesInPlaceGetsTheFullProgram(t *testing.T) {
	const full = 1 << 12
	for name, test := range map[string]struct {
		wrongAt int
		want    string
	}{
		"the full program":    {full, "the right side breaks"},
		"the lighter program": {tokenUpdates, "the left side breaks"},
	} {
		q := quantity{name: "wrong", updates: true, write: func(w *casefile.Written, n int) {
			program(w, n, "print($N)")
			if n != test.wrongAt {
				prints(w, n)
			}
		}}
		findings := check(t, []Case{q.caseAt(full)}).Findings
		if len(findings) != 1 || findings[0].Kind != gate.Breached || !strings.HasPrefix(findings[0].Summary, test.want) {
			t.Errorf("a wrong expectation of %s gives %+v, want one finding that %s it", name, findings, test.want)
		}
	}
}
