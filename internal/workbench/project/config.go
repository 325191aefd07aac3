package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/plain"
	"lockstep/protocol"
	"lockstep/runtimes"
)

// Options are what one piece of work asks beyond the project's settings.
type Options struct {
	// Paths, from the working directory, take the place of the project's cases.
	Paths []string
	// Only keeps the case whose id it is, or else those whose id holds it.
	Only string
	// Stages, if there are any, are the only ones judged.
	Stages []string
	Shard  gate.Shard

	// These are passed on to the gate.
	Jobs, MaxFindings int
	Accepted          map[string][]gate.Acceptance
	Reproduce         func(id string) string

	// Progress, if set, is called by Check after each case.
	Progress func(done, total int)
}

// ProtocolConfig returns the gate's terms for sides that speak the exec protocol.
func (p *Project) ProtocolConfig(o Options) (cfg gate.Config[corpus.Request], err error) {
	if cfg, err = config[corpus.Request](p, o); err != nil {
		return cfg, err
	}
	cfg.Masks = corpus.Masks()
	if cfg.Left, err = p.protocolSide(p.Left, runtimes.Reference); err == nil {
		cfg.Right, err = p.protocolSide(p.Right, runtimes.Fast)
	}
	return cfg, err
}

func (p *Project) protocolSide(s Side, builtin string) (side corpus.Side, err error) {
	side = corpus.Side{Label: cmp.Or(s.Command, "built in"), Waived: convert[protocol.Op](s.Waive)}
	if s.Command == "" {
		side.Command, err = runtimes.Command(builtin)
	} else {
		side.Command, err = command(cmp.Or(s.From, p.Dir), s.Command)
	}
	return side, err
}

// PlainConfig returns the gate's terms for plain commands. It runs their version
// commands.
func (p *Project) PlainConfig(ctx context.Context, o Options) (cfg gate.Config[plain.Request], err error) {
	if cfg, err = config[plain.Request](p, o); err != nil {
		return cfg, err
	}
	cfg.Masks, cfg.Context = p.Masks, []gate.Stage{plain.Status, plain.Stderr}
	cfg.Policies = map[gate.Stage]gate.Policy{plain.Stderr: gate.Ignored}
	maps.Copy(cfg.Policies, p.Policies)
	if o.Only == "" { // a case on which both fail, differently, must be red when it is run alone too
		cfg.Lively = plain.Lively
	} else {
		cfg.Lively = func(left, right gate.Observation) bool {
			return plain.Lively(left, right) || slices.ContainsFunc(cfg.Stages, func(s gate.Stage) bool {
				return cfg.Policies[s] != gate.Ignored && !slices.Equal(left[s], right[s])
			})
		}
	}
	if cfg.Left, err = p.plainSide(ctx, p.Left); err == nil {
		cfg.Right, err = p.plainSide(ctx, p.Right)
	}
	return cfg, err
}

func (p *Project) plainSide(ctx context.Context, s Side) (plain.Side, error) {
	words, err := command(cmp.Or(s.From, p.Dir), s.Command)
	if err != nil {
		return plain.Side{}, err
	}
	version, err := p.version(ctx, s.Version)
	return plain.Side{
		Command: append(words, p.Args...), Env: p.Env, MaxOutput: p.MaxOutput, MaxMemory: p.MaxMemory,
		Identity: gate.Identity{Name: cmp.Or(s.Name, filepath.Base(words[0])), Version: version, Command: s.Command},
	}, err
}

// config returns the terms that both kinds of side have.
func config[R any](p *Project, o Options) (gate.Config[R], error) {
	cfg := gate.Config[R]{
		Stages: p.Stages(), Timeout: p.Timeout,
		Jobs: o.Jobs, MaxFindings: o.MaxFindings, Accepted: o.Accepted, Reproduce: o.Reproduce,
	}
	for _, name := range o.Stages {
		if !slices.Contains(cfg.Stages, gate.Stage(name)) {
			return cfg, fmt.Errorf("there is no stage %q; the stages are %s", name, list(cfg.Stages))
		}
	}
	if len(o.Stages) > 0 {
		cfg.Stages = slices.DeleteFunc(cfg.Stages, func(s gate.Stage) bool { return !slices.Contains(o.Stages, string(s)) })
	}
	return cfg, p.Validate()
}
