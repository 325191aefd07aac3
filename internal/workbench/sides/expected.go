package sides

import (
	"bytes"
	"context"

	"lockstep/gate"
	"lockstep/internal/workbench/runner"
	"lockstep/plain"
)

// An Expected is a side with no program. Its standard output is what the request
// has under its name, and it is left out of a case that has none. In that
// output, [gate.RootMark] stands for the directory of the trial.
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

func (s expectedSession) Observe(_ context.Context, dir string, request plain.Request) (gate.Observation, error) {
	stdout, ok := request.Expected[s.identity.Name]
	if !ok {
		return nil, gate.ErrWaived
	}
	stdout = bytes.ReplaceAll(stdout, []byte(gate.RootMark), []byte(dir))
	return gate.Observation{plain.Compile: []byte(runner.Compiled), plain.Stdout: stdout}, nil
}
