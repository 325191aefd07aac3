package observed

import (
	"fmt"

	"lockstep/protocol"
)

// A Verdict is how one test ended, and when.
type Verdict struct {
	protocol.Verdict
	printed int // bytes of standard output that came before it
}

// spell says how the test ended, in the words of a case file. problem spells an error.
func (v Verdict) spell(problem func(protocol.Problem) string) string {
	switch {
	case v.Error != nil:
		return fmt.Sprintf("%s: error %s", v.Name, problem(*v.Error))
	case v.Failed != nil:
		return fmt.Sprintf("%s: failed %q", v.Name, *v.Failed)
	case v.Passed:
		return v.Name + ": passed"
	}
	return v.Name + ": returned " + v.Returned
}

// Output returns standard output with a line for each verdict in its place.
func (r *Run) Output(problem func(protocol.Problem) string) []byte {
	if len(r.Verdicts) == 0 {
		return r.Stdout
	}
	var text []byte
	copied := 0
	for _, v := range r.Verdicts {
		text = fmt.Appendf(text, "%s=> %s\n", r.Stdout[copied:v.printed], v.spell(problem))
		copied = v.printed
	}
	return append(text, r.Stdout[copied:]...)
}
