package project

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"lockstep/corpus"
	"lockstep/gate"
)

// Check puts the cases to the sides. An error means that the options or the
// settings are wrong; cases that cannot be read give a broken result.
func (p *Project) Check(ctx context.Context, o Options) (*gate.Result, error) {
	if p.Plain() {
		cfg, err := p.PlainConfig(ctx, o)
		if err != nil {
			return nil, err
		}
		return check(ctx, p, o, cfg, p.PlainCases), nil
	}
	cfg, err := p.ProtocolConfig(o)
	if err != nil {
		return nil, err
	}
	if o.Shard.Count > 1 { // shards tell each other by their programs
		return check(ctx, p, o, cfg, p.ProtocolCases), nil
	}
	return check(ctx, p, o, cfg, func(o Options) ([]corpus.Case, error) { return p.outline(o, cfg.Stages) }), nil
}

func check[R any](ctx context.Context, p *Project, o Options, cfg gate.Config[R], load func(Options) ([]gate.Case[R], error)) *gate.Result {
	cases, err := load(o)
	if err != nil {
		return &gate.Result{Command: "check", Verdict: gate.Broken, Reason: err.Error()}
	}
	share := gate.Deal(cases, o.Shard)
	if o.Progress != nil {
		cfg.Progress = func(done int) { o.Progress(done, len(share)) }
	}
	result := gate.Check(ctx, cfg, share)
	result.Command, result.Work, result.Shard = "check", workOf(cases, cfg.Stages), o.Shard
	if orphans := Orphans(p, o, cfg.Stages, cases); len(orphans) > 0 && result.Verdict != gate.Broken {
		result.Verdict, result.Findings = gate.Red, append(result.Findings, orphans...)
	}
	return result
}

// Orphans returns a stale finding for each of o's acceptances, in these stages,
// whose case is no more. They fall to the first shard.
func Orphans[R any](p *Project, o Options, stages []gate.Stage, cases []gate.Case[R]) (stale []gate.Finding) {
	unmet := maps.Clone(o.Accepted)
	for _, c := range cases {
		delete(unmet, c.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(unmet)) {
		for _, a := range unmet[id] {
			if o.Shard.Index > 1 || !slices.Contains(stages, a.Stage) || !p.vanished(id, o) {
				continue
			}
			f := a.Stale("there is no such case")
			if o.Reproduce != nil {
				f.Reproduce = o.Reproduce("")
			}
			stale = append(stale, f)
		}
	}
	return stale
}

// workOf names a check of these cases and stages, so that only its own shards merge.
func workOf[R any](cases []gate.Case[R], stages []gate.Stage) string {
	h := sha256.New()
	fmt.Fprintln(h, stages)
	for _, c := range cases {
		fmt.Fprintf(h, "%q %d %s", c.ID, len(c.Program), c.Program)
	}
	return fmt.Sprintf("check %x", h.Sum(nil)[:6])
}
