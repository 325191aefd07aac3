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
	generating := s.Generator != "" && len(o.Paths) == 0
	if o.Guided && generating {
		return supply, errors.New("--guided steers the mutants of cases, and cannot steer a generator: name the cases to start from")
	}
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

	if !generating {
		supply.Patience = max(s.Timeout/10, min(s.Timeout, time.Second))
		cfg.Patience = supply.Patience
		b := &breeding{settings: s, cfg: cfg, options: o, cases: cases}
		supply.Feed, supply.Judged = b.feed, b.judged
		if o.Guided {
			supply.Watch = withCoverage
		}
		return supply, nil
	}
	name := "case"
	if len(cases) > 0 { // some commands go by the extension
		name += path.Ext(cases[0].ID)
	}
	makeCase := fuzz.Printed(maker.Generator(s), func(id string, program []byte) plain.Case {
		return plain.NewCase(path.Join(id, name), program, nil)
	})
	supply.Feed = func(ctx context.Context, c *fuzz.Campaign[plain.Request]) *gate.Result {
		return c.Run(ctx, o.Plan, makeCase)
	}
	return supply, nil
}
