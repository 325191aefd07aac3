package commands

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"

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

// A breeding feeds a campaign with programs that are bred from a project's cases.
type breeding struct {
	settings *settings.Settings
	cfg      gate.Config[plain.Request]
	options  project.FuzzOptions
	cases    []plain.Case

	queue *breed.Queue
	// giveUp ends the making of cases, for a reason.
	giveUp func(error)
	// covered says that some side has told what it covered.
	covered bool
}

var errNoCoverage = errors.New("--guided needs a side that is built with go build -cover, and is started for each case; no side wrote any coverage")

// withCoverage is a [project.Supply]'s Watch. A worker would write no coverage until
// it exits, so it is left as it is.
func withCoverage(side gate.Side[plain.Request]) gate.Side[plain.Request] {
	command, ok := side.(sides.Command)
	if !ok {
		return side
	}
	command.Coverage = true
	return command
}

// feed is a [project.Supply]'s Feed.
func (b *breeding) feed(ctx context.Context, campaign *fuzz.Campaign[plain.Request]) *gate.Result {
	plan := b.options.Plan
	shard := plan.Shard.OrWhole()
	b.queue = breed.NewQueue(rand.New(rand.NewPCG(plan.Seed, uint64(shard.Index))), b.corpus(ctx))
	going, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	b.giveUp = giveUp

	return campaign.Run(ctx, plan, func(ctx context.Context, seed, index uint64) (plain.Case, error) {
		p, err := b.queue.Program(ctx, int(index/uint64(shard.Count)))
		switch {
		case going.Err() != nil:
			return plain.Case{}, context.Cause(going)
		case errors.Is(err, breed.ErrBarren):
			return plain.Case{}, fmt.Errorf("%w: in none that is valid does a side exit 0 or print anything, within %v", err, b.cfg.Patience)
		case err != nil:
			return plain.Case{}, err
		}
		return b.caseOf(maker.ID(seed, index), p), nil
	})
}

// caseOf returns a program as a case like the one that it descends from.
func (b *breeding) caseOf(id string, p breed.Program) plain.Case {
	origin := b.cases[p.Origin]
	return plain.Derive(origin, path.Join(id, origin.Trials[0].Request.File), p.Text, p.Input)
}

// corpus makes the cases, and learns how their language prints.
func (b *breeding) corpus(ctx context.Context) breed.Corpus {
	for i, c := range b.cases {
		b.cases[i] = c.Made()
	}
	b.cases = slices.DeleteFunc(b.cases, func(c plain.Case) bool { return c.Skip != "" })
	corpus := breed.Corpus{KeepInput: b.settings.Fuzz.KeepInput}
	var texts [][]byte
	for i, c := range b.cases {
		corpus.Programs = append(corpus.Programs, breed.Program{Text: c.Program, Input: c.Input, Origin: i})
		texts = append(texts, c.Program)
	}
	corpus.Habits = lexical.LearnHabits(texts)
	if corpus.Habits.Print == "" && corpus.Habits.Asserts() {
		corpus.Habits.Print = b.findPrinter(ctx, corpus.Habits.Printers(texts))
	}
	return corpus
}

// findPrinter returns the template of the first guess that works on some side, or "".
func (b *breeding) findPrinter(ctx context.Context, guesses []lexical.Printer) string {
	works := false
	cfg := b.cfg
	cfg.Suite = nil
	cfg.Judged = func(_ *plain.Case, a gate.Account) {
		works = slices.ContainsFunc(a.Seen, func(seen gate.Observation) bool {
			return finished(seen) && bytes.Contains(seen[plain.Stdout], []byte(lexical.ProbeOutput))
		})
	}
	for _, guess := range guesses {
		probe := breed.Program{Text: guess.Probe, Input: b.cases[guess.Origin].Input, Origin: guess.Origin}
		gate.Check(ctx, cfg, []plain.Case{b.caseOf("probe", probe)})
		if works {
			b.say(fmt.Sprintf("printing what the cases assert, with %q", guess.Template))
			return guess.Template
		}
	}
	b.say(`the cases assert, but do not show how to print a value; to compare the values, set print = "print({})" or the like under [fuzz]`)
	return ""
}

func (b *breeding) say(line string) {
	if b.options.Say != nil {
		b.options.Say(line)
	}
}

func finished(seen gate.Observation) bool { return string(seen[plain.Status]) == "0\n" }

// judged is a [project.Supply]'s Judged.
func (b *breeding) judged(_ *plain.Case, a gate.Account) {
	o := breed.Outcome{Finished: slices.ContainsFunc(a.Seen, finished), Differed: a.Differed, RanAway: a.RanAway}
	for _, seen := range a.Seen {
		o.Outputs = append(o.Outputs, seen[plain.Stdout])
		o.Covered = append(o.Covered, sides.Covered(seen)...)
	}
	b.covered = b.covered || len(o.Covered) > 0
	if b.options.Guided && !b.covered && o.Finished && !o.Differed {
		b.giveUp(errNoCoverage)
	}
	b.queue.Tell(o)
}
