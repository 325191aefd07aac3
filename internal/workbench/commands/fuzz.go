package commands

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/workbench/maker"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/plain"
)

// Supply gives the programs that the generator prints, or else mutants of the cases.
func (k Kind) Supply(s *settings.Settings, _ gate.Config[plain.Request], o project.FuzzOptions) (supply project.Supply[plain.Request], err error) {
	if !s.Sandbox && o.Say != nil {
		o.Say("there is no sandbox: the new programs run with your own rights; on Linux, set sandbox = true in " + settings.FileName)
	}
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
	if supply.Known, err = withIDs(s, slices.Sorted(maps.Keys(o.Accepted))); err != nil {
		return supply, err
	}
	supply.ByName = true // or else a case on which both sides fail could not be judged alone

	if !generating {
		b := &breeding{settings: s.Fuzz, options: o, cases: cases}
		supply.Prepare = b.prepare
		supply.Feed = b.feed
		supply.Judged = b.judged
		return supply, nil
	}
	blank, err := blankAmong(s, cases)
	if err != nil {
		return supply, err
	}
	makeCase := fuzz.Printed(maker.Generator(s), func(id string, program []byte) plain.Case {
		return plain.Derive(blank, path.Join(id, blank.Trials[0].Request.File), program, blank.Input)
	})
	supply.Patience = s.Timeout // a program that never ends on any side costs only its seed
	supply.Feed = func(ctx context.Context, c *fuzz.Campaign[plain.Request]) *gate.Result {
		return c.Run(ctx, o.Plan, makeCase)
	}
	return supply, nil
}

// withIDs returns the cases that have some ids. It is for a check to report one that has gone.
func withIDs(s *settings.Settings, ids []string) (cases []plain.Case, err error) {
	for _, id := range ids {
		found, _, _ := s.Suite().Load(id)
		cases = append(cases, found...)
	}
	return cases, overridden(s, project.Options{}, cases)
}

// blankAmong returns the parent of generated programs. It lies beside the first of the
// cases, so as to find the support where that does, and by default has its extension.
func blankAmong(s *settings.Settings, cases []plain.Case) (plain.Case, error) {
	dir, extension := ".", s.Fuzz.Extension
	if i := slices.IndexFunc(cases, func(c plain.Case) bool { return c.Skip == "" }); i >= 0 {
		file, _, _ := strings.Cut(cases[i].ID, "#")
		dir = path.Dir(file)
		extension = cmp.Or(extension, path.Ext(file))
	}
	blank, err := s.Suite().Blank(path.Join(dir, "case"+extension))
	if err != nil {
		return blank, err
	}
	treated := []plain.Case{blank}
	err = overridden(s, project.Options{}, treated)
	return treated[0].Made(), err
}
