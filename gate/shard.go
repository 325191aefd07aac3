package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Shard is one of Count parts of some work, counting from 1. The zero Shard
// is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// OrWhole returns s, with the zero Shard as 1 of 1.
func (s Shard) OrWhole() Shard { return cmp.Or(s, Shard{1, 1}) }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Deal returns a shard's share of the cases. Those of one program go together,
// so that the shards' counts of distinct programs add up.
func Deal[R any](cases []Case[R], shard Shard) []Case[R] {
	shard = shard.OrWhole()
	if shard.Count == 1 {
		return cases
	}
	var share []Case[R]
	shardOf := map[programKey]int{}
	dealt := 0
	for _, c := range cases {
		c = c.Made()
		key := keyOf(&c)
		counted := slices.ContainsFunc(c.Trials, func(t Trial[R]) bool { return t.Ending != nil })
		index := shardOf[key]
		if index == 0 || !counted {
			index = dealt%shard.Count + 1
			dealt++
		}
		if counted {
			shardOf[key] = index
		}
		if index == shard.Index {
			share = append(share, c)
		}
	}
	return share
}

// Merge joins the results of the shards of some work. Findings that seem to have
// one cause become one. The verdict is green only if every shard is there, once,
// and complete. It is red if there is a finding, a fault that was not caught, or
// too low a mutation score over all the shards; and otherwise broken.
func Merge(shards []*Result) *Result {
	shards = slices.Clone(shards)
	slices.SortStableFunc(shards, func(a, b *Result) int { return a.Shard.Index - b.Shard.Index })
	whole := &Result{Verdict: Green, Complete: true}
	var groups Groups
	for _, r := range shards {
		if len(whole.Sides) == 0 {
			whole.Command = r.Command
			whole.Work = r.Work
			whole.Setup = r.Setup
			whole.Sides = r.Sides
			whole.Seed = r.Seed
		}
		if r.Seed != nil && whole.Seed != nil && *r.Seed != *whole.Seed {
			whole.Seed = nil // no one seed repeats them all
		}
		whole.Release = cmp.Or(whole.Release, r.Release)
		// The shards of an injection or a mutation run all check the same cases first.
		if whole.Cases == 0 || r.Injections == nil && r.Mutation == nil {
			whole.Include(r)
			whole.Accepted = append(whole.Accepted, r.Accepted...)
		}
		whole.Injections = append(whole.Injections, r.Injections...)
		whole.Mutation = whole.Mutation.joined(r.Mutation)
		for _, f := range r.Findings {
			if f.Cause == nil {
				whole.Findings = append(whole.Findings, f)
			} else {
				groups.Add(f)
			}
		}
	}
	whole.Findings = append(whole.Findings, groups.Findings()...)
	if err := gaps(shards, whole); err != nil {
		whole.Complete = false
		whole.giveUp(errors.New(strings.ReplaceAll(err.Error(), "\n", "; ")))
	}
	if whole.red() && (whole.Complete || whole.Mutation == nil) { // a part of a sample has no score
		whole.Verdict = Red
	}
	if err := whole.Endings.shortfall(); err != nil && whole.Complete {
		whole.giveUp(err)
	}
	return whole
}

// red reports whether r, or a step of it, holds any reason to be red.
func (r *Result) red() bool {
	return r.failed() || r.Release != nil && slices.ContainsFunc(r.Release.Steps, func(s Step) bool { return s.Result != nil && s.Result.red() })
}

// gaps returns every way in which shards, sorted, fall short of being the whole.
func gaps(shards []*Result, whole *Result) error {
	if len(shards) == 0 {
		return errors.New("there are no reports")
	}
	var errs []error
	complain := func(format string, values ...any) { errs = append(errs, fmt.Errorf(format, values...)) }
	count, next := shards[0].Shard.OrWhole().Count, 1
	missingUpTo := func(index int) {
		if index == next+1 {
			complain("shard %d/%d is missing", next, count)
		} else if index > next {
			complain("shards %d to %d of %d are missing", next, index-1, count)
		}
	}
	alike := func(a, b Identity) bool { return a.Name == b.Name && a.Version == b.Version }
	for _, r := range shards {
		shard := r.Shard.OrWhole()
		switch {
		case shard.Count != count || shard.Index < 1 || shard.Index > count:
			complain("shard %v is not one of %d", shard, count)
			continue
		case shard.Index < next:
			complain("shard %v is given twice", shard)
		case !r.Complete || r.Verdict != Green && !r.red():
			complain("shard %v is incomplete: %s", shard, cmp.Or(r.Reason, "not every case was judged"))
		case r.Command != whole.Command || r.Work != whole.Work || !slices.EqualFunc(r.Sides, whole.Sides, alike):
			complain("shard %v is of other cases or other sides", shard)
		case r.Setup != whole.Setup:
			complain("shard %v was judged with other settings, inputs or sides", shard)
		}
		missingUpTo(shard.Index)
		next = shard.Index + 1
	}
	missingUpTo(count + 1)
	return errors.Join(errs...)
}
