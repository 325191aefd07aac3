package reference

import (
	"lockstep/internal/sys/confine"
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/interp"
	"lockstep/reference/internal/policy"
	"lockstep/reference/internal/problem"
)

// enterConfinement has the kernel hold this process to the budget for good, if
// the request asks for that. All that the run needs from outside its grants must
// have been read by now.
//
// The error is the refusal of a level below the one required, or says that the
// host is gone.
func enterConfinement(s interp.Setting, rules *policy.Policy) error {
	req := s.Request
	if req.Confine == nil {
		return nil
	}
	got := protocol.Confinement{Level: protocol.LevelNone, Reason: lang.ConfinementTurnedOff}
	if *req.Confine {
		got = confine.Apply(rules.OS(true))
		s.Recorder.Confined(got)
		if err := s.Host.Confined(got); err != nil {
			return err
		}
	}
	if meetsLevel(got.Level, req.RequireConfinement) {
		return nil
	}
	refusal := problem.At(req.Path, 0, lang.UnderConfined(string(req.RequireConfinement), string(got.Level), got.Reason))
	if err := s.Recorder.Refusal(refusal.Code, "", refusal.Line); err != nil {
		return err
	}
	return refusal
}

// meetsLevel reports whether got is at least the required level, which may be "".
func meetsLevel(got, required protocol.Level) bool {
	return required == "" || got == required || got == protocol.LevelFull
}
