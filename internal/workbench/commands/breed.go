package commands

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"sync/atomic"
	"time"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/workbench/breed"
	"lockstep/internal/workbench/lexical"
	"lockstep/internal/workbench/maker"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/internal/workbench/sides"
	"lockstep/plain"
)

// A breeding is a [project.Supply] of programs that are bred from a project's cases.
type breeding struct {
	settings settings.Fuzz
	options  project.FuzzOptions
	cases    []plain.Case

	queue    *breed.Queue
	patience time.Duration
	// covered says that some side has told what it covered, and uncovered that a case
	// of a guided campaign ran well before any had.
	covered   bool
	uncovered atomic.Bool
}

// prepare reads the cases, learns how their language prints, and sets the time limits.
func (b *breeding) prepare(ctx context.Context, cfg *gate.Config[plain.Request]) {
	if b.options.Guided {
		cfg.SetSides(withCoverage(cfg.Sides()))
	}
	for i, c := range b.cases {
		b.cases[i] = c.Made()
	}
	b.cases = slices.DeleteFunc(b.cases, func(c plain.Case) bool { return c.Skip != "" })
	corpus := breed.Corpus{KeepInput: b.settings.KeepInput}
	var texts [][]byte
	for i, c := range b.cases {
		corpus.Programs = append(corpus.Programs, breed.Program{Text: c.Program, Input: c.Input, Origin: i})
		texts = append(texts, c.Program)
	}

	cfg.Patience = patienceOf(cfg.Timeout)
	habits := lexical.LearnHabits(texts)
	habits.Print = b.settings.Print
	if habits.Print == "" && habits.Asserts() {
		habits.Print = b.findPrinter(ctx, *cfg, habits.Printers(texts))
	}
	if habits.Print != "" && habits.Asserts() {
		cfg.Timeout = b.statementTimeout(ctx, *cfg)
		cfg.Patience = patienceOf(cfg.Timeout)
		b.say(fmt.Sprintf("printing what the cases assert with %q, and giving a side %v for each program", habits.Print, cfg.Timeout))
	}
	corpus.Habits = habits
	b.patience = cfg.Patience
	plan := b.options.Plan
	b.queue = breed.NewQueue(rand.New(rand.NewPCG(plan.Seed, uint64(plan.Shard.OrWhole().Index))), corpus)
}

// withCoverage returns sides that say what they cover. A worker would not until it
// exits, so it is left as it is.
func withCoverage(all []gate.Side[plain.Request]) (covered []gate.Side[plain.Request]) {
	for _, side := range all {
		if command, ok := side.(sides.Command); ok {
			command.Coverage = true
			side = command
		}
		covered = append(covered, side)
	}
	return covered
}

// patienceOf returns how long every side may run before a program is taken to be endless.
func patienceOf(timeout time.Duration) time.Duration {
	return max(timeout/10, min(timeout, time.Second))
}

// statementTimeout returns the timeout for statements that are carved from files of
// assertions: that of a whole file would let one endless loop use up a campaign. It
// is two seconds, or more for sides that are slow to start.
func (b *breeding) statementTimeout(ctx context.Context, cfg gate.Config[plain.Request]) time.Duration {
	quickest := cfg.Timeout
	for range 3 { // since a busy machine can hold up any one run
		start := time.Now()
		gate.Check(ctx, cfg, []plain.Case{b.caseOf("empty", breed.Program{})})
		quickest = min(quickest, time.Since(start))
		if quickest < 100*time.Millisecond {
			break
		}
	}
	return min(cfg.Timeout, max(2*time.Second, (20*quickest).Truncate(time.Second)))
}

// findPrinter returns the template of the first guess that works on some side, or "".
func (b *breeding) findPrinter(ctx context.Context, cfg gate.Config[plain.Request], guesses []lexical.Printer) string {
	works := false
	cfg.Judged = func(_ *plain.Case, a gate.Account) {
		works = slices.ContainsFunc(a.Seen, func(seen gate.Observation) bool {
			return finished(seen) && bytes.Contains(seen[plain.Stdout], []byte(lexical.ProbeOutput))
		})
	}
	for _, guess := range guesses {
		probe := breed.Program{Text: guess.Probe, Input: b.cases[guess.Origin].Input, Origin: guess.Origin}
		gate.Check(ctx, cfg, []plain.Case{b.caseOf("probe", probe)})
		if works {
			return guess.Template
		}
	}
	b.say(`the cases do not show how to print a value; if they assert, set print = "print({})" or the like under [fuzz]`)
	return ""
}

func (b *breeding) say(line string) {
	if b.options.Say != nil {
		b.options.Say(line)
	}
}

func finished(seen gate.Observation) bool { return string(seen[plain.Status]) == "0\n" }

// caseOf returns a program as a case like the one that it descends from.
func (b *breeding) caseOf(id string, p breed.Program) plain.Case {
	origin := b.cases[p.Origin]
	return plain.Derive(origin, path.Join(id, origin.Trials[0].Request.File), p.Text, p.Input)
}

var errNoCoverage = errors.New("--guided needs a side that is built with go build -cover, and is started for each case; no side wrote any coverage")

func (b *breeding) feed(ctx context.Context, campaign *fuzz.Campaign[plain.Request]) *gate.Result {
	shards := uint64(b.options.Plan.Shard.OrWhole().Count)
	return campaign.Run(ctx, b.options.Plan, func(ctx context.Context, seed, index uint64) (plain.Case, error) {
		p, err := b.queue.Program(ctx, int(index/shards))
		switch {
		case b.uncovered.Load():
			return plain.Case{}, errNoCoverage
		case errors.Is(err, breed.ErrBarren):
			return plain.Case{}, fmt.Errorf("%w: in none that is valid does a side exit 0 or print anything, within %v", err, b.patience)
		case err != nil:
			return plain.Case{}, err
		}
		return b.caseOf(maker.ID(seed, index), p), nil
	})
}

func (b *breeding) judged(_ *plain.Case, a gate.Account) {
	o := breed.Outcome{Finished: slices.ContainsFunc(a.Seen, finished), Differed: a.Differed, RanAway: a.RanAway}
	for _, seen := range a.Seen {
		o.Outputs = append(o.Outputs, seen[plain.Stdout])
		o.Covered = append(o.Covered, sides.Covered(seen)...)
	}
	b.covered = b.covered || len(o.Covered) > 0
	if b.options.Guided && !b.covered && o.Finished && !o.Differed {
		b.uncovered.Store(true)
	}
	b.queue.Tell(o)
}
