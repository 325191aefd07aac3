package gate

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Verdict is the gate's answer.
type Verdict string

// The verdicts.
const (
	Green  Verdict = "green"  // everything was compared, and agreed
	Red    Verdict = "red"    // there is a finding
	Broken Verdict = "broken" // the gate could not judge
)

// ExitStatus returns 0 for Green, 1 for Red and otherwise 2.
func (v Verdict) ExitStatus() int {
	switch v {
	case Green:
		return 0
	case Red:
		return 1
	}
	return 2
}

// A Result is all that a check found. It holds no time and no scratch path, so
// the same check gives the same Result.
type Result struct {
	// Command is the work that was done: check, fuzz, inject, mutate or release.
	Command string  `json:"command"`
	Verdict Verdict `json:"verdict"`
	// Complete says that every case was judged in full.
	Complete bool `json:"complete"`
	// Reason says why the check is broken or stopped early.
	Reason string `json:"reason,omitzero"`
	// Work names the whole of which this Shard is a part.
	Work  string `json:"work,omitzero"`
	Shard Shard  `json:"shard,omitzero"`
	// Setup is a digest of the settings, inputs and sides that a shard was judged with.
	Setup string `json:"setup,omitzero"`
	// Seed is that of a fuzzing campaign, or of a sample of mutants.
	Seed *uint64 `json:"seed,omitzero,string"`
	// Executions counts what a guided campaign tried before it came to the gate.
	Executions int `json:"executions,omitzero"`

	Sides    []Identity   `json:"sides"` // left, right, and any others
	Cases    int          `json:"cases"` // how many were judged
	Totals   Tally        `json:"totals"`
	Programs Programs     `json:"programs"`
	Stages   []StageTally `json:"stages"`
	Masks    []MaskCount  `json:"masks"`
	Findings []Finding    `json:"findings"`
	// Accepted are the known differences that were met.
	Accepted []Acceptance `json:"accepted"`

	// Skipped are not among Cases.
	Skipped  []Skip      `json:"skipped,omitzero"`
	Loosened []Loosening `json:"loosened,omitzero"`
	Remarks  []Remark    `json:"remarks,omitzero"`
	// Pairings has one entry for each two of three or more sides.
	Pairings []Pairing `json:"pairings,omitzero"`
	// Endings is set for a suite of the user's own.
	Endings *Endings `json:"endings,omitzero"`

	// Elapsed is how long the work took, if the caller sets it. It is not stored.
	Elapsed time.Duration `json:"-"`

	Injections []Injection `json:"injections,omitzero"`
	Mutation   *Mutation   `json:"mutation,omitzero"`
	Release    *Release    `json:"release,omitzero"`
}

// A Tally counts comparisons by how they came out.
type Tally struct {
	Comparisons  int `json:"comparisons"`
	Agreements   int `json:"agreements"`
	Differences  int `json:"differences"`
	Accepted     int `json:"accepted"`
	Inconclusive int `json:"inconclusive"`
	// NotCompared counts those that were waived. They are not among Comparisons.
	NotCompared int `json:"not_compared"`
}

// A StageTally is the tally of one stage.
type StageTally struct {
	Stage Stage `json:"stage"`
	Tally
}

// A MaskCount says how many values the masks of one name hid, on both sides.
type MaskCount struct {
	Name    string `json:"name"`
	Applied int    `json:"applied"`
}

// Programs counts distinct programs, each by the first case that ran it.
type Programs struct {
	Distinct  int `json:"distinct"`
	OK        int `json:"ok"`        // ran to their end
	Stopped   int `json:"stopped"`   // with an error, or at a limit
	AtLimit   int `json:"at_limit"`  // of Stopped, those at a limit
	Refused   int `json:"refused"`   // before the run, or by the budget
	Unsettled int `json:"unsettled"` // the sides gave no agreed ending
	OwnBudget int `json:"own_budget"`
	// Estimated says that there were too many to remember, so that the counts
	// are scaled up from a sample. They are then good to about one per cent.
	Estimated bool `json:"estimated,omitzero"`
}

// A Kind is a kind of finding.
type Kind string

// The kinds of finding.
const (
	Difference   Kind = "difference"   // the sides wrote different bytes
	Breached     Kind = "breach"       // a side broke an expectation or a law
	Breakdown    Kind = "breakdown"    // one side crashed, hung or wrote something unreadable
	Inconclusive Kind = "inconclusive" // both did
	Flaky        Kind = "flaky"        // a side differed from itself
	Stale        Kind = "stale"        // an accepted difference is no longer there
)

// A Failure is a way in which a side breaks down.
type Failure string

// The failures.
const (
	Crashed Failure = "crashed"
	Hung    Failure = "timed out"
	Garbled Failure = "wrote something unreadable"
	Greedy  Failure = "took too much memory"
)

// A Finding is one reason for a red verdict.
type Finding struct {
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	Case    string `json:"case"`
	Trial   string `json:"trial"`
	Stage   Stage  `json:"stage"`
	Summary string `json:"summary"`
	// Failure is set if a side broke down the first time. If several did, it is
	// Hung if any of them hung. It is not stored.
	Failure Failure `json:"-"`
	// At is the line and JSON path of the first difference.
	At string `json:"at,omitzero"`
	// Want is what a law demands there.
	Want string `json:"want,omitzero"`
	// Left and Right are what each side had there the first time.
	Left  string `json:"left"`
	Right string `json:"right"`
	// Again is where a flaky side then differed from itself, and how.
	Again string `json:"again,omitzero"`
	// Outputs are what the sides wrote: first in the stage of the finding, then in
	// those that are shown for context.
	Outputs []Output `json:"outputs"`
	// Outdates is the acceptance that no longer holds, if there is one.
	Outdates *Acceptance `json:"outdates,omitzero"`
	// AlsoOutdates are any others that no longer hold, in the same stage.
	AlsoOutdates []Acceptance `json:"also_outdates,omitzero"`
	// BeforeCrash is what a side that crashed had written, or "(nothing)".
	BeforeCrash string `json:"before_crash,omitzero"`

	// The next three are set if the sides have names.

	// Groups are the sides, grouped by what they wrote, the largest group first.
	Groups [][]string `json:"groups,omitzero"`
	// Between names the two sides that are Left and Right, here and in Outputs.
	Between [2]string `json:"between,omitzero"`
	// Dissents show how each side differs from the first that answered.
	Dissents []Dissent `json:"dissents,omitzero"`

	// Program and Input are the case's, cut short if they are very long.
	Program   string `json:"program,omitzero"`
	Input     string `json:"input,omitzero"`
	Location  string `json:"location,omitzero"`
	Reproduce string `json:"reproduce"`

	// Cause is set if the finding has been reduced, and stands for Hits cases
	// that seem to share it. Saved is the file that holds the reduced case.
	Cause *Cause `json:"cause,omitzero"`
	Hits  int    `json:"hits,omitzero"`
	Saved string `json:"saved,omitzero"`
}

// Lines returns how many lines f's program has.
func (f Finding) Lines() int { return len(slices.Collect(strings.Lines(f.Program))) }

// findingID names a finding by where it is, so that it is stable.
func findingID(f Finding) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", f.Case, f.Trial, f.Stage, f.Summary))
	return fmt.Sprintf("%x", sum[:6])
}

// An outcome is how one comparison came out.
type outcome int

const (
	agreed outcome = iota
	differed
	undecided
	accepted
	waived
)

type comparison struct {
	stage   Stage
	outcome outcome
}

func (t *Tally) add(o outcome) {
	switch o {
	case waived:
		t.NotCompared++
		return
	case accepted:
		t.Accepted++
	case agreed:
		t.Agreements++
	case differed:
		t.Differences++
	case undecided:
		t.Inconclusive++
	}
	t.Comparisons++
}

func (t *Tally) merge(other Tally) {
	t.Comparisons += other.Comparisons
	t.Agreements += other.Agreements
	t.Differences += other.Differences
	t.Accepted += other.Accepted
	t.Inconclusive += other.Inconclusive
	t.NotCompared += other.NotCompared
}

// Include adds the counts of other to r's. It leaves the findings and the verdict.
func (r *Result) Include(other *Result) {
	r.Cases += other.Cases
	r.Executions += other.Executions
	r.Totals.merge(other.Totals)
	r.Programs.merge(other.Programs)
	for _, s := range other.Stages {
		r.tallyOf(s.Stage).merge(s.Tally)
	}
	for _, m := range other.Masks {
		r.countMask(m.Name, m.Applied)
	}
	r.includeSummary(other)
}

func (r *Result) countMask(name string, applied int) {
	i := slices.IndexFunc(r.Masks, func(m MaskCount) bool { return m.Name == name })
	if i < 0 {
		i = len(r.Masks)
		r.Masks = append(r.Masks, MaskCount{Name: name})
	}
	r.Masks[i].Applied += applied
}

// tallyOf returns the tally of a stage, which it adds if need be.
func (r *Result) tallyOf(stage Stage) *Tally {
	i := slices.IndexFunc(r.Stages, func(s StageTally) bool { return s.Stage == stage })
	if i < 0 {
		i = len(r.Stages)
		r.Stages = append(r.Stages, StageTally{Stage: stage})
	}
	return &r.Stages[i].Tally
}
