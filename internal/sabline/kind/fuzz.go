package kind

import (
	"context"
	"errors"

	"lockstep/corpus"
	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/side"
	"lockstep/internal/workbench/maker"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

// Supply gives the programs that the project's generator prints, or else those of
// Lockstep's own.
func (k Sabline) Supply(s *settings.Settings, _ gate.Config[side.Request], o project.FuzzOptions) (supply project.Supply[side.Request], err error) {
	switch {
	case o.Guided && !s.BuiltIn():
		return supply, errors.New("--guided is for the built-in pair or plain commands, and not for other sides that speak the exec protocol")
	case o.Guided && (o.Plan.Cases > 0 || len(o.Paths) > 0):
		return supply, errors.New("--guided makes its own cases for a --time, so it takes no --cases or PATH")
	case len(o.Paths) > 0:
		return supply, errors.New("only the cases of plain commands are mutated; for sides that speak the exec protocol, name none")
	}
	makeCase := generated
	if s.Generator != "" {
		makeCase = fuzz.Printed(maker.Generator(s), caseOfSource)
		supply.Patience = s.Timeout // a program that never ends on any side costs only its seed
	}
	supply.Feed = func(ctx context.Context, c *fuzz.Campaign[side.Request]) *gate.Result {
		return c.Run(ctx, o.Plan, makeCase)
	}
	if o.Guided {
		supply.Feed = steering{o}.feed
	}
	if len(o.Accepted) > 0 {
		supply.Known, err = k.Cases(s, project.Options{})
	}
	return supply, err
}

// generated is the [fuzz.Maker] of well-typed programs.
func generated(_ context.Context, seed, index uint64) (side.Case, error) {
	return corpus.Generated(maker.ID(seed, index), seed, index), nil
}

// caseOfSource returns the case of a program that is given nothing else.
func caseOfSource(id string, source []byte) side.Case {
	return laws.Case(side.FromSample(&gen.Sample{Sources: []gen.File{{Name: gen.Entry, Text: string(source)}}}), id)
}
