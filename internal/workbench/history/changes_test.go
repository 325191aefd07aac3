package history

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestChangesAreTheNewLinesOfABranch(t *testing.T) {
	r := repository(t, "a")
	if err := os.Mkdir(filepath.Join(r.Root, "src"), 0o777); err != nil {
		t.Fatal(err)
	}
	const odd = "src/é b.c"
	for name, text := range map[string]string{"src/a.c": "1\n2\n3\n4\n5\n", odd: "x\n", "src/old.c": "m\nn\no\n", "src/theirs.c": "t\n"} {
		r.write(t, name, text)
	}
	r.do(t, "add .")
	r.do(t, "commit -m base")
	r.do(t, "checkout -b upstream")
	r.write(t, "src/theirs.c", "u\n")
	r.do(t, "commit -am theirs")
	r.do(t, "checkout -b ours HEAD~")
	r.write(t, "src/a.c", "1\n++ two\n3\n5\n6\n7\n")
	r.do(t, "mv src/old.c src/moved.c")
	r.do(t, "commit -am ours")
	r.write(t, odd, "x\ny\n")
	r.write(t, "src/new.c", "n\n")

	changes := must(ChangesSince(t.Context(), filepath.Join(r.Root, "src"), "upstream"))
	want := map[string][]int{"a.c": {2, 5, 6}, "é b.c": {2}, "new.c": {1, 2, 3, 4, 5, 6, 7}, "moved.c": nil, "theirs.c": nil}
	for name, lines := range want {
		var got []int
		for line := 1; line <= 7; line++ {
			if changes.Touch(name, line, line) {
				got = append(got, line)
			}
		}
		if diff := cmp.Diff(lines, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
