// Package fuzz looks for differences that the corpus lacks, and hands back one
// small case for each cause.
//
// [Start] a [Campaign] and give it cases: generated ones with [Campaign.Run], or
// any others with [Campaign.Try]. Each finding is reduced, grouped with those
// that share its cause, and saved at once. [Reduce] does the first of these for
// one case.
package fuzz

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/atomicfile"
	"lockstep/internal/printable"
)

// Config is the gate's configuration for sides that speak the exec protocol.
type Config = gate.Config[corpus.Request]

// A Campaign collects findings. It is for one goroutine at a time.
type Campaign struct {
	// Found, if set, is called when a finding has a cause that is new.
	Found func(gate.Finding)

	cfg       Config
	dir       string
	reproduce func(path string) string
	reducer   *Reducer
	groups    gate.Groups
	history   map[string]*history // by place
}

// Start begins a campaign that saves its findings in dir. reproduce gives the
// command that judges a saved file.
func Start(cfg Config, dir string, reproduce func(path string) string) (*Campaign, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	reducer, err := NewReducer(cfg)
	return &Campaign{cfg: cfg, dir: dir, reproduce: reproduce, reducer: reducer, history: map[string]*history{}}, err
}

// Close ends the campaign's processes.
func (c *Campaign) Close() { c.reducer.Close() }

// Findings returns one finding for each cause so far.
func (c *Campaign) Findings() []gate.Finding { return c.groups.Findings() }

// A Plan says which generated cases to try.
type Plan struct {
	Seed  uint64
	Shard gate.Shard
	// Cases, if positive, is how many there are in all the shards together.
	Cases int
	// Time, if positive, is how long to go on beginning new ones.
	Time time.Duration
}

// Run tries generated cases. With no Time, the same plan gives the same findings.
func (c *Campaign) Run(ctx context.Context, plan Plan) *gate.Result {
	shard, start := plan.Shard.OrWhole(), time.Now()
	next := uint64(shard.Index - 1)
	return c.Try(ctx, func() func() corpus.Case {
		index := next
		if plan.Cases > 0 && index >= uint64(plan.Cases) || plan.Time > 0 && time.Since(start) >= plan.Time {
			return nil
		}
		next += uint64(shard.Count)
		return func() corpus.Case {
			return corpus.Generated(fmt.Sprintf("fuzz/%d-%d", plan.Seed, index), plan.Seed, index)
		}
	})
}

// Try judges cases. The result has every finding of the campaign so far.
func (c *Campaign) Try(ctx context.Context, source gate.Source[corpus.Request]) *gate.Result {
	cfg := c.cfg
	cfg.Triage = func(found *corpus.Case, findings []gate.Finding) error {
		return c.triage(ctx, Specimen{corpus.InputOf(found), findings[0]})
	}
	result := gate.Stream(ctx, cfg, source)
	if result.Findings = c.Findings(); len(result.Findings) > 0 && result.Verdict == gate.Green {
		result.Verdict = gate.Red
	}
	return result
}

// Suspect takes a case that something other than the gate has seen fail, as its
// report says. If the gate cannot make it fail too, that is a flaky finding.
func (c *Campaign) Suspect(ctx context.Context, suspect corpus.Case, report string) error {
	input := corpus.InputOf(&suspect)
	found, err := c.reducer.Judge(ctx, input, suspect.ID)
	if err != nil {
		return err
	} else if found != nil {
		return c.triage(ctx, Specimen{input, *found})
	}
	how, _, _ := strings.Cut(strings.TrimSpace(report), "\n")
	return c.keep(Specimen{input, gate.Finding{
		Kind: gate.Flaky, Case: suspect.ID, Stage: suspect.Trials[0].Stages[0],
		Summary: "it failed elsewhere, and not in the gate", Again: printable.Clip(report, 2<<10), Program: string(suspect.Program),
		Cause: &gate.Cause{Place: how, Telling: true},
	}}, 1)
}

// A history is what came of the findings at one place.
type history struct {
	findings int
	causes   []*gate.Cause
}

// alwaysReduced is how many findings at one place are reduced whatever they look
// like. A later one that could have one of their causes is only counted, but for
// the 8th, the 16th and so on: a fault that many programs meet would otherwise
// take all the campaign's time.
const alwaysReduced = 4

func (c *Campaign) historyAt(f gate.Finding) *history {
	at := place(f)
	if c.history[at] == nil {
		c.history[at] = new(history)
	}
	return c.history[at]
}

func (c *Campaign) triage(ctx context.Context, s Specimen) error {
	h := c.historyAt(s.Finding)
	if h.findings++; h.findings > alwaysReduced && bits.OnesCount(uint(h.findings)) > 1 {
		has := features(s.Input)
		if i := slices.IndexFunc(h.causes, func(cause *gate.Cause) bool { return couldHave(has, cause) }); i >= 0 {
			c.groups.Hit(h.causes[i])
			return nil
		}
	}
	// It is on disk before the slow part, so that not even a kill loses it.
	unreduced := filepath.Join(c.dir, "unreduced-"+s.Finding.ID+".txtar")
	if err := s.Save(unreduced); err != nil {
		return err
	}
	others, err := c.study(ctx, s, h, 1)
	if err == nil {
		err = os.Remove(unreduced)
	}
	for _, other := range others {
		if h := c.historyAt(other.Finding); err == nil && h.causes == nil {
			if other, ok := c.reducer.Confirm(ctx, other); ok {
				_, err = c.study(ctx, other, h, 0)
			}
		}
	}
	return err
}

// study reduces a specimen that stands for hits cases, and keeps it.
func (c *Campaign) study(ctx context.Context, s Specimen, h *history, hits int) (others []Specimen, err error) {
	small, others := c.reducer.Reduce(ctx, s)
	small.Finding.Cause = c.reducer.cause(ctx, small)
	h.causes = append(h.causes, small.Finding.Cause)
	return others, c.keep(small, hits)
}

// keep adds a reduced finding to its group, and makes the group's file hold the
// smallest case.
func (c *Campaign) keep(s Specimen, hits int) error {
	// One case can lead to several findings, and each needs a name for its file.
	s.Finding.ID = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%s %x", s.Finding.Case, fingerprint(s.Input))))
	s.Finding.Hits, s.Finding.Saved = hits, ""
	known := len(c.groups.Findings())
	leader, absorbed := c.groups.Add(s.Finding)
	path := c.pathOf(leader.ID)

	var err error
	switch {
	case leader.Saved == "":
		err = s.Save(path)
	case leader.Saved != path:
		err = os.Rename(leader.Saved, path)
	}
	for _, id := range absorbed {
		if err == nil && c.pathOf(id) != leader.Saved {
			err = os.Remove(c.pathOf(id))
		}
	}
	leader.Saved, leader.Reproduce, leader.Hits = path, c.reproduce(path), max(leader.Hits, 1)
	c.groups.Replace(leader)
	if len(c.groups.Findings()) > known && c.Found != nil {
		c.Found(leader)
	}
	return err
}

func (c *Campaign) pathOf(id string) string { return filepath.Join(c.dir, id+".txtar") }

// A Specimen is a finding with the input that gives it.
type Specimen struct {
	Input   *corpus.Input
	Finding gate.Finding
}

// CaseFile returns s as a case that is ready for the corpus.
func (s Specimen) CaseFile() ([]byte, error) {
	f := s.Finding
	comment := fmt.Sprintf("From %s, in the %s: %s.", f.Case, f.Stage, f.Summary)
	return s.Input.CaseFile("reduced", comment)
}

// Save writes s to path as a case file.
func (s Specimen) Save(path string) error {
	text, err := s.CaseFile()
	if err != nil {
		return fmt.Errorf("saving %s: %w", s.Finding.Case, err)
	}
	return atomicfile.Write(path, text)
}
