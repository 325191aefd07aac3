package commands

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"time"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/workbench/maker"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/plain"
)

// Supply gives the programs that the generator prints, or else mutants of the cases.
func (k Kind) Supply(s *settings.Settings, cfg gate.Config[plain.Request], o project.FuzzOptions) (supply project.Supply[plain.Request], err error) {
	if o.Guided {
		return supply, errors.New("--guided is for the built-in pair, so it takes no --left, --right or commands in gate.toml")
	}
	generating := s.Generator != "" && len(o.Paths) == 0
	var cases []plain.Case
	if !generating || len(s.Cases) > 0 {
		if cases, err = k.Cases(s, project.Options{Paths: o.Paths}); err != nil {
			return supply, err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(o.Accepted)) {
		found, _ := plain.Load(s.Dir, id) // it is for a check to report one that has gone
		supply.Known = append(supply.Known, found...)
	}
	supply.ByName = true // or else a case on which both sides fail could not be judged alone

	var makeCase fuzz.Maker[plain.Request]
	if generating {
		name := "case"
		if len(cases) > 0 { // some commands go by the extension
			name += path.Ext(cases[0].ID)
		}
		makeCase = fuzz.Printed(maker.Generator(s), func(id string, program []byte) plain.Case {
			return plain.NewCase(path.Join(id, name), program, nil)
		})
	} else {
		supply.Patience = max(s.Timeout/10, min(s.Timeout, time.Second))
		cfg.Patience = supply.Patience
		makeCase = fuzz.Mutants(cfg, cases)
	}
	supply.Feed = func(ctx context.Context, c *fuzz.Campaign[plain.Request]) *gate.Result {
		return c.Run(ctx, o.Plan, makeCase)
	}
	return supply, nil
}
