// Package fuzz looks for differences that the cases at hand lack, and hands back
// one small case for each cause.
//
// A [Reducer] makes one case smaller: [NewReducer] for Sabline, and
// [NewPlainReducer] for plain commands. [Start] a [Campaign] with one, and give
// it cases: those of a [Maker] with [Campaign.Run], or any others with
// [Campaign.Try]. Each finding is reduced, grouped with those that share its
// cause, and saved at once.
package fuzz

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/reduce"
)

// A Reducer makes cases smaller. It keeps a pair of sides waiting until it is
// closed. Its Judge gives a case's finding, Confirm looks for that again, and
// Reduce returns the smallest case that it can find with the same difference.
type Reducer[R any] = reduce.Reducer[R]

// A Specimen is a Finding with the Case that gives it.
type Specimen[R any] = reduce.Specimen[R]

// A Campaign collects findings. It is for one goroutine at a time.
type Campaign[R any] struct {
	// Found, if set, is called when a finding has a cause that is new.
	Found func(gate.Finding)

	cfg       gate.Config[R]
	reducer   *Reducer[R]
	dialect   reduce.Dialect[R]
	dir       string
	reproduce func(path string) string
	groups    gate.Groups
	saved     map[string]Specimen[R] // by path
	history   map[string]*history    // by place
	known     known[R]
}

// Start begins a campaign that judges by cfg, and saves its findings in dir.
// reproduce gives the command that judges a saved file.
func Start[R any](cfg gate.Config[R], reducer *Reducer[R], dir string, reproduce func(path string) string) (*Campaign[R], error) {
	return &Campaign[R]{
		cfg: cfg, reducer: reducer, dialect: reduce.DialectOf(reducer), dir: dir, reproduce: reproduce,
		saved: map[string]Specimen[R]{}, history: map[string]*history{},
	}, os.MkdirAll(dir, 0o777)
}

// Findings returns one finding for each cause so far.
func (c *Campaign[R]) Findings() []gate.Finding { return c.groups.Findings() }

// A Plan says which of a Maker's cases to try.
type Plan struct {
	Seed  uint64
	Shard gate.Shard
	// Cases, if positive, is how many there are in all the shards together.
	Cases int
	// Time, if positive, is how long to go on beginning new ones.
	Time time.Duration
}

// A Maker returns a campaign's case: the same one for the same seed and index.
// It is called from many goroutines, and ctx ends when the campaign does. An error
// ends the campaign, broken.
type Maker[R any] func(ctx context.Context, seed, index uint64) (gate.Case[R], error)

// errOver ends the work of a Maker whose cases are no longer wanted.
var errOver = errors.New("the campaign is over")

// Run tries a Maker's cases. With no Time, the same plan gives the same findings.
func (c *Campaign[R]) Run(ctx context.Context, plan Plan, makeCase Maker[R]) *gate.Result {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cfg := c.cfg
	cfg.Stopping = func() { stop(errOver) }
	shard := plan.Shard.OrWhole()
	start := sync.OnceValue(time.Now) // once the sides have started
	next := uint64(shard.Index - 1)
	result := c.try(ctx, cfg, func() func() gate.Case[R] {
		index := next
		if running.Err() != nil || plan.Cases > 0 && index >= uint64(plan.Cases) || plan.Time > 0 && time.Since(start()) >= plan.Time {
			return nil
		}
		next += uint64(shard.Count)
		return func() gate.Case[R] {
			made, err := makeCase(running, plan.Seed, index)
			if err != nil {
				stop(err)
			}
			return made
		}
	})
	if err := context.Cause(running); err != nil && err != errOver && ctx.Err() == nil {
		result.Verdict, result.Reason = gate.Broken, err.Error()
		result.Complete = false
	}
	result.Seed = &plan.Seed
	result.Shard = plan.Shard
	return result
}

// Try judges cases. The result has every finding of the campaign so far.
func (c *Campaign[R]) Try(ctx context.Context, source gate.Source[R]) *gate.Result {
	return c.try(ctx, c.cfg, source)
}

func (c *Campaign[R]) try(ctx context.Context, cfg gate.Config[R], source gate.Source[R]) *gate.Result {
	cfg.Triage = func(found *gate.Case[R], findings []gate.Finding) (accepted bool, err error) {
		return c.triage(ctx, Specimen[R]{Case: *found, Finding: findings[0]})
	}
	result := gate.Stream(ctx, cfg, source)
	result.Command = "fuzz"
	result.Work = "fuzz"
	result.Accepted = c.known.met
	result.Findings = c.Findings()
	if len(result.Findings) > 0 && result.Verdict == gate.Green {
		result.Verdict = gate.Red
	}
	return result
}

// Suspect takes a case that something other than the gate has seen fail, as its
// report says. If the gate cannot make it fail too, that is a flaky finding.
func (c *Campaign[R]) Suspect(ctx context.Context, suspect gate.Case[R], report string) error {
	found, err := c.reducer.Judge(ctx, suspect)
	if err != nil {
		return err
	} else if found != nil {
		_, err := c.triage(ctx, *found)
		return err
	}
	how, _, _ := strings.Cut(strings.TrimSpace(report), "\n")
	return c.keep(Specimen[R]{Case: suspect, Finding: gate.Finding{
		Kind: gate.Flaky, Case: suspect.ID, Stage: suspect.Trials[0].Stages[0],
		Summary: "it failed elsewhere, and not in the gate", Again: printable.Clip(report, 2<<10), Program: string(suspect.Program),
		Cause: &gate.Cause{Place: how, Telling: true},
	}}, 1)
}

// A history is what came of the findings at one place.
type history struct {
	findings int
	// The causes that they had: those that are reported, and those that are not.
	causes, accepted []*gate.Cause
}

// alwaysReduced is how many findings at one place are reduced whatever they look
// like. A later one that could have one of their causes is only counted, but for
// the 8th, the 16th and so on: a fault that many programs meet would otherwise
// take all the campaign's time. So would timeouts, of which only the first is.
const alwaysReduced = 4

func (c *Campaign[R]) historyOf(s Specimen[R]) *history {
	at := c.dialect.Place(s)
	if c.history[at] == nil {
		c.history[at] = new(history)
	}
	return c.history[at]
}

// triage deals with a case's finding, and reports whether its cause is accepted.
func (c *Campaign[R]) triage(ctx context.Context, s Specimen[R]) (accepted bool, err error) {
	h := c.historyOf(s)
	h.findings++
	if s.Finding.Failure == gate.Hung || h.findings > alwaysReduced && bits.OnesCount(uint(h.findings)) > 1 {
		has := c.dialect.Features(s)
		possible := func(cause *gate.Cause) bool { return hasAll(has, c.dialect.Needs(cause)) }
		if i := slices.IndexFunc(h.causes, possible); i >= 0 {
			c.groups.Hit(h.causes[i])
			return false, nil
		} else if slices.ContainsFunc(h.accepted, possible) {
			return true, nil
		}
	}
	// It is on disk before the slow part, so that not even a kill loses it.
	unreduced := c.pathOf("unreduced-"+s.Finding.ID, s)
	if err := c.dialect.Save(unreduced, s); err != nil {
		return false, err
	}
	others, accepted, err := c.study(ctx, s, h, 1)
	if err == nil {
		err = c.dialect.Remove(unreduced)
	}
	for _, other := range others {
		if h := c.historyOf(other); err == nil && h.causes == nil && h.accepted == nil {
			if other, ok := c.reducer.Confirm(ctx, other); ok {
				_, _, err = c.study(ctx, other, h, 0)
			}
		}
	}
	return accepted, err
}

// study reduces a specimen that stands for hits cases, and keeps it unless its
// cause is accepted.
func (c *Campaign[R]) study(ctx context.Context, s Specimen[R], h *history, hits int) (others []Specimen[R], accepted bool, err error) {
	small, others := c.reducer.Reduce(ctx, s)
	small.Finding.Cause = c.dialect.Cause(ctx, small)
	if c.known.covers(ctx, c.reducer, small) {
		h.accepted = append(h.accepted, small.Finding.Cause)
		return others, true, nil
	}
	h.causes = append(h.causes, small.Finding.Cause)
	return others, false, c.keep(small, hits)
}

// keep adds a reduced finding to its group, and makes the group's file hold the
// smallest case.
func (c *Campaign[R]) keep(s Specimen[R], hits int) error {
	// One case can lead to several findings, and each needs a name for its file.
	s.Finding.ID = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", s.Finding.Case, c.dialect.Place(s), s.Case.Program)))
	s.Finding.Hits = hits
	s.Finding.Saved = ""
	before := len(c.groups.Findings())
	leader, _ := c.groups.Add(s.Finding)
	if leader.Saved != "" {
		s = c.saved[leader.Saved]
	}
	path := c.pathOf(leader.ID, s)
	leader.Saved = path
	leader.Reproduce = c.reproduce(path)
	leader.Hits = max(leader.Hits, 1)
	c.groups.Replace(leader)
	c.saved[path] = s
	if err := c.dialect.Save(path, s); err != nil {
		return err
	}
	if len(c.groups.Findings()) > before && c.Found != nil {
		c.Found(leader)
	}
	return c.sweep()
}

// sweep removes the files of groups that have joined others.
func (c *Campaign[R]) sweep() (err error) {
	findings := c.groups.Findings()
	maps.DeleteFunc(c.saved, func(path string, _ Specimen[R]) bool {
		gone := !slices.ContainsFunc(findings, func(f gate.Finding) bool { return f.Saved == path })
		if gone {
			err = errors.Join(err, c.dialect.Remove(path))
		}
		return gone
	})
	return err
}

func (c *Campaign[R]) pathOf(name string, s Specimen[R]) string {
	return filepath.Join(c.dir, name+c.dialect.Extension(s))
}

// hasAll reports whether every one of needs is among features.
func hasAll(features, needs []string) bool {
	return !slices.ContainsFunc(needs, func(needed string) bool { return !slices.Contains(features, needed) })
}
