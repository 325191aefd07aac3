package reducer

import (
	"context"
	"errors"

	"lockstep/gate"
	"lockstep/plain"
)

// A screen is the first of two sides, in a search for a difference. Most tries fail
// there already, and it spares the other side those by having itself waived.
type screen struct {
	side   gate.Side[plain.Request]
	search *search
}

func (s screen) Start(ctx context.Context) (gate.Session[plain.Request], error) {
	session, err := s.side.Start(ctx)
	if err != nil {
		return nil, err
	}
	return &screenSession{s, session, session.Identity()}, nil
}

// The gate sees none of a screenSession's breakdowns, so it replaces its own session
// after each.
type screenSession struct {
	screen
	session  gate.Session[plain.Request] // nil after a breakdown
	identity gate.Identity
}

func (s *screenSession) Identity() gate.Identity { return s.identity }

func (s *screenSession) Close() error {
	if s.session == nil {
		return nil
	}
	defer func() { s.session = nil }()
	return s.session.Close()
}

func (s *screenSession) Observe(ctx context.Context, dir string, request plain.Request) (gate.Observation, error) {
	if s.session == nil {
		session, err := s.side.Start(ctx)
		if err != nil {
			return nil, err
		}
		s.session = session
	}
	seen, err := s.session.Observe(ctx, dir, request)
	if err != nil {
		s.Close()
		if errors.Is(context.Cause(ctx), gate.ErrTimedOut) {
			s.search.ChargeHang()
		}
		return nil, gate.ErrWaived
	}
	if !s.search.symptom.allowsFirst(statusOf(string(seen[plain.Status]))) {
		return nil, gate.ErrWaived
	}
	return seen, nil
}
