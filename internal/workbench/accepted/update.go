package accepted

import (
	"errors"
	"fmt"
	"slices"

	"lockstep/gate"
)

// Update makes the file at path cover the findings, and says what it did for
// each. It changes nothing unless it can do it all. A stale finding's entry is
// removed, which alone needs no reason.
func Update(path string, findings []gate.Finding, reason string) (changes []string, err error) {
	if len(findings) == 0 {
		return nil, errors.New("there is no finding to accept")
	}
	all, err := Read(path)
	if err != nil {
		return nil, err
	}
	var added []gate.Acceptance
	dropped := map[gate.Acceptance]bool{} // without their reasons
	for _, f := range findings {
		did := "accepted"
		if f.Outdates != nil {
			dropped[withoutReason(*f.Outdates)] = true
			did = "updated"
		}
		if f.Kind == gate.Stale {
			did = "removed"
		} else {
			a, err := f.Accept(reason)
			if err != nil {
				return nil, err
			} else if reason == "" {
				return nil, errors.New("say why the difference is acceptable, with --reason TEXT")
			}
			dropped[withoutReason(a)] = true
			added = append(added, a)
		}
		changes = append(changes, fmt.Sprintf("%s %s: %s, in the %s", did, f.ID, f.Case, f.Stage))
	}
	all = slices.DeleteFunc(all, func(a gate.Acceptance) bool { return dropped[withoutReason(a)] })
	return changes, Write(path, append(all, added...))
}

func withoutReason(a gate.Acceptance) gate.Acceptance {
	a.Reason = ""
	return a
}
