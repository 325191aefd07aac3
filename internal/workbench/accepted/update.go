package accepted

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"lockstep/gate"
)

// A Decision is what "gate accept" is told about some findings.
type Decision struct {
	Reason string
	// Also keeps the acceptances that the findings outdate, beside the new ones.
	Also bool
	// KeepReasons gives Reason only to differences that are not accepted yet.
	KeepReasons bool
}

// Apply makes the file at path cover the findings, and says what it did for each.
// It changes nothing unless it can do it all, and loses nothing to another that
// runs at the same time. A stale finding's entry is removed, which alone needs
// no reason.
func (d Decision) Apply(path string, findings []gate.Finding) (changes []string, err error) {
	if len(findings) == 0 {
		return nil, errors.New("there is no finding to accept")
	}
	e := edit{Decision: d, dropped: map[gate.Acceptance]bool{}, cases: map[string]bool{}}
	for _, f := range findings {
		did, err := e.include(f)
		if err != nil {
			return nil, err
		}
		changes = append(changes, fmt.Sprintf("%s %s: %s, in the %s", did, f.ID, f.Case, f.Stage))
	}
	unlock, err := lock(path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	all, err := Read(path)
	if err != nil {
		return nil, err
	}
	return changes, Write(path, e.apply(all))
}

// An edit is what is to be done to a file's acceptances.
type edit struct {
	Decision
	added   []gate.Acceptance
	dropped map[gate.Acceptance]bool // by their identity
	cases   map[string]bool          // those of the findings
}

// include makes e cover f, and says in a word how.
func (e *edit) include(f gate.Finding) (did string, err error) {
	e.cases[f.Case] = true
	switch {
	case f.Kind == gate.Stale && e.Also:
		return "kept", nil
	case f.Kind == gate.Stale:
		e.dropOutdated(f)
		return "removed", nil
	}
	added, err := f.Acceptances(e.Reason)
	if err != nil {
		return "", err
	}
	if e.Reason == "" {
		return "", errors.New("say why the difference is acceptable, with --reason TEXT")
	}
	e.added = append(e.added, added...)
	for _, a := range added {
		e.dropped[identity(a)] = true // in case it is there already
	}
	switch {
	case f.Outdates == nil:
		return "accepted", nil
	case e.Also:
		return "also accepted", nil
	}
	e.dropOutdated(f)
	return "updated", nil
}

func (e *edit) dropOutdated(f gate.Finding) {
	if f.Outdates != nil {
		e.dropped[identity(*f.Outdates)] = true
	}
	for _, a := range f.AlsoOutdates {
		e.dropped[identity(a)] = true
	}
}

// apply returns all as edited. With Also, a case that had entries already now has
// several known outputs, and each of its entries says so.
func (e *edit) apply(all []gate.Acceptance) []gate.Acceptance {
	several := map[string]bool{}
	reasons := map[gate.Acceptance]string{}
	for _, a := range all {
		reasons[identity(a)] = a.Reason
		several[a.Case] = several[a.Case] || e.Also && e.cases[a.Case]
	}
	all = slices.DeleteFunc(all, func(a gate.Acceptance) bool { return e.dropped[identity(a)] })
	all = append(all, e.added...)
	for i, a := range all {
		all[i].Also = a.Also || several[a.Case]
		if e.KeepReasons {
			all[i].Reason = cmp.Or(reasons[identity(a)], a.Reason)
		}
	}
	return all
}

// identity returns a without the fields that may change while it stays the same difference.
func identity(a gate.Acceptance) gate.Acceptance {
	a.Reason = ""
	a.Also = false
	return a
}
