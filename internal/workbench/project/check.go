package project

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"lockstep/gate"
)

// Check puts the cases to the sides. An error means that the options or the
// settings are wrong; cases that cannot be read give a broken result.
func (p *Project) Check(ctx context.Context, o Options) (*gate.Result, error) {
	return p.work.check(ctx, p, o)
}

func (k typed[R]) check(ctx context.Context, p *Project, o Options) (*gate.Result, error) {
	cfg, err := k.config(ctx, p, o)
	if err != nil {
		return nil, err
	}
	var notes []gate.Remark
	o.Note = func(text string) { notes = append(notes, gate.Remark{Text: text}) }
	cases, err := k.Cases(&p.Settings, o)
	if err != nil {
		return &gate.Result{Command: "check", Verdict: gate.Broken, Reason: err.Error()}, nil
	}
	result := check(ctx, cfg, gate.Deal(cases, o.Shard), o)
	result.Work = workOf(cases, cfg.Stages)
	result.Shard = o.Shard
	result.Remarks = append(notes, result.Remarks...)
	p.Stamp(result, o)
	if stale := orphans(p, o, cfg.Stages, cases); len(stale) > 0 && result.Verdict != gate.Broken {
		result.Verdict = gate.Red
		result.Findings = append(result.Findings, stale...)
	}
	return result, nil
}

// check is [gate.Check], with o's Progress.
func check[R any](ctx context.Context, cfg gate.Config[R], cases []gate.Case[R], o Options) *gate.Result {
	if o.Progress != nil {
		cfg.Progress = func(done int) { o.Progress(done, len(cases)) }
	}
	result := gate.Check(ctx, cfg, cases)
	result.Command = "check"
	return result
}

// orphans returns a stale finding for each of o's acceptances, in these stages,
// whose case is no more. They fall to the first shard.
func orphans[R any](p *Project, o Options, stages []gate.Stage, cases []gate.Case[R]) (stale []gate.Finding) {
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
