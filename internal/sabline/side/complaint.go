package side

import (
	"lockstep/gate"
	"lockstep/internal/sabline/observed"
)

// Complaint returns the code and message with which a program failed or was refused,
// or "" if it has none. It leaves out the position, so that programs with one
// problem have one complaint.
func Complaint(seen gate.Observation) string {
	r, err := observed.DecodeRun(seen)
	if err != nil {
		return ""
	}
	problems := r.Document.Problems()
	for _, v := range r.Verdicts {
		if v.Error != nil {
			problems = append(problems, *v.Error)
		}
	}
	if len(problems) == 0 {
		return r.Invalid
	}
	return problems[0].Code + " " + problems[0].Message
}
