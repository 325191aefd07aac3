package sides

import (
	"context"

	"lockstep/gate"
	"lockstep/internal/workbench/runner"
	"lockstep/plain"
)

// An Expected is a side with no program. Its standard output is what the request
// has under its name, and it is left out of a case that has none.
type Expected struct {
	Identity gate.Identity
}

// Start never fails.
func (e Expected) Start(context.Context) (gate.Session[plain.Request], error) {
	return expectedSession{e.Identity}, nil
}

type expectedSession struct{ identity gate.Identity }

func (s expectedSession) Identity() gate.Identity { return s.identity }
func (s expectedSession) Close() error            { return nil }

func (s expectedSession) Observe(_ context.Context, _ string, request plain.Request) (gate.Observation, error) {
	stdout, ok := request.Expected[s.identity.Name]
	if !ok {
		return nil, gate.ErrWaived
	}
	return gate.Observation{plain.Compile: []byte(runner.Compiled), plain.Stdout: stdout}, nil
}
