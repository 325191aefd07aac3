package corpus

import (
	"cmp"
	"fmt"
	"slices"

	"lockstep/gate"
	"lockstep/protocol"
)

// A verdict is how one test ended, and when.
type verdict struct {
	protocol.Verdict
	printed int // bytes of standard output that came before it
}

// spell says how the test ended, in the words of a case file. problem spells an error.
func (v verdict) spell(problem func(protocol.Problem) string) string {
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

// codeOnly spells a problem without its place, which a rewrite moves.
func codeOnly(p protocol.Problem) string { return p.Code }

// output returns standard output with a line for each verdict in its place.
func (r *run) output(problem func(protocol.Problem) string) []byte {
	if len(r.verdicts) == 0 {
		return r.stdout
	}
	var text []byte
	copied := 0
	for _, v := range r.verdicts {
		text = fmt.Appendf(text, "%s=> %s\n", r.stdout[copied:v.printed], v.spell(problem))
		copied = v.printed
	}
	return append(text, r.stdout[copied:]...)
}

// met reports whether the run, or any of its tests, ended with one of the codes.
func (r *run) met(codes ...string) bool {
	return slices.Contains(codes, r.code()) ||
		slices.ContainsFunc(r.verdicts, func(v verdict) bool { return v.Error != nil && slices.Contains(codes, v.Error.Code) })
}

// verdictsTally is the law that the end of a test request follows from its verdicts.
func verdictsTally() gate.Law {
	return runLaw(laws, "the verdicts and the document tally", func(r *run, _ gate.Observation) *gate.Breach {
		if r.tests == nil {
			return &gate.Breach{At: "the end frame", Want: "a number of tests", Got: "none"}
		}
		status := 1
		if *r.tests > 0 && !slices.ContainsFunc(r.verdicts, func(v verdict) bool { return !v.Passed }) {
			status = 0
		}
		var breach *gate.Breach
		switch {
		case r.Invalid != "":
			breach = cmp.Or(differ("the ending", "raised BudgetError", r.summary()), differ("the number of tests", 0, *r.tests))
		case len(r.verdicts) > *r.tests:
			breach = differ("the number of verdicts", *r.tests, len(r.verdicts))
		case len(r.verdicts) == *r.tests && (*r.tests > 0 || r.code() == "none"):
			breach = differ("the ending", fmt.Sprint("exit ", status), r.summary())
		case *r.tests > 0 && r.code() != "none" && r.code() != "E326":
			breach = differ("the error that ended the tests", "E615", r.code())
		}
		for _, v := range r.verdicts {
			breach = cmp.Or(breach, differ("the results of "+v.Name, 1, countTrue(v.Passed, v.Returned != "", v.Error != nil, v.Failed != nil)))
		}
		return cmp.Or(breach, differ("the receipts and events", 0, r.events+len(r.Receipt)))
	})
}

func countTrue(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// testsEnding is [ending] for a test request.
func testsEnding(seen gate.Observation) gate.Ending {
	switch r, err := decodeRun(seen); {
	case err != nil:
		return gate.Unsettled
	case r.Document.Stopped != nil:
		return gate.Limited
	case r.Invalid != "", r.code() != "none" && r.code() != "E615":
		return gate.Refused
	case orNull(r.Document.Exit) == "0":
		return gate.Finished
	}
	return gate.Failed
}
