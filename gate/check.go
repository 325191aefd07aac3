package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
)

// DefaultTimeout is how long a side has for one trial, unless a Config says.
const DefaultTimeout = 10 * time.Second

// maxHangs is how many cases may time out before a check gives up, red. A side
// that hangs on everything would otherwise hold the gate for hours.
const maxHangs = 3

// A Config says what to compare, and how.
type Config[R any] struct {
	Left, Right Side[R]
	// More are any further sides. It is a finding unless all agree.
	More []Side[R]
	// Names, if set, are those of all the sides, each different. Findings then say
	// which sides wrote what, and an acceptance covers the sides that it names.
	Names []string
	Masks []Mask
	// Stages are the stages to judge, in the order to report them.
	Stages []Stage
	// Policies say how much of a stage has to agree, where that is not all of it.
	Policies map[Stage]Policy
	// Filters rewrite stages, before their policies.
	Filters map[Stage]Filter
	// Tolerance is how far apart two numbers may be, as a fraction of the larger,
	// if either has a point or an exponent.
	Tolerance float64
	// Sparse says that a side need not have every stage: one that is missing from
	// its Observation is not compared on that side. Otherwise it is empty.
	Sparse bool
	// CompileStage, if set, is judged before each trial's own stages. A side that
	// writes anything but "ok\n" there did not compile the case, and nothing else
	// that it wrote is compared.
	CompileStage Stage
	// FilesStage, if set, is judged after them. The gate itself writes there what a
	// side did to its directory, if the side has all of the trial's stages.
	FilesStage Stage
	// Complaint, if set, returns the message with which a side's program failed, or "".
	Complaint func(Observation) string
	// Suite, if set, has the check look at the cases as a whole.
	Suite *Suite[R]
	// Repeat is how many times each side is given each trial, to find one that
	// differs from itself. Whatever it is, a finding is confirmed by a second run.
	Repeat int
	// Context are stages that each finding shows beside its own, whatever their policy.
	Context []Stage
	// Accepted are the known differences, by the ID of their case.
	Accepted map[string][]Acceptance
	// Lively, if set, says whether the sides did real work in a trial. A check in
	// which they never do, and never break down, is broken: they may only be
	// refusing their arguments alike. A Suite's Controls can show otherwise.
	Lively func(left, right Observation) bool
	// Jobs is how many cases are judged at once; 0 means one for each CPU.
	Jobs int
	// Timeout bounds a side's start and each trial; 0 means DefaultTimeout.
	Timeout time.Duration
	// Patience, if positive, is for cases that may well never end, such as mutated
	// ones. If each side outlasts it or passes a limit, the trial is counted as
	// not compared. If only one outlasts it, they are given the whole Timeout.
	Patience time.Duration
	// MaxFindings, if positive, ends the check after the case that reaches it.
	MaxFindings int
	// Reproduce, if set, returns the command that judges one case again.
	Reproduce func(caseID string) string

	// TimeLimit, if positive, drops the cases that have not been judged by then. The
	// verdict is that of the rest, and no number of timeouts ends the check sooner.
	TimeLimit time.Duration
	// Stopping, if set, is called once the check wants no more cases, so that a
	// [Source] can give up on those that it is making.
	Stopping func()

	// The next three, if set, are called in the order of the cases, from one
	// goroutine at a time. No case is begun meanwhile.

	// Triage takes a case's findings, which the result then leaves out; the
	// verdict is red all the same, unless it says that they are accepted. An
	// error ends the check, broken.
	Triage func(c *Case[R], findings []Finding) (accepted bool, err error)
	// Judged is told what the sides made of each case.
	Judged func(c *Case[R], a Account)
	// Progress is called after each case.
	Progress func(done int)
}

// Check judges the cases. The result does not depend on cfg.Jobs. By the time
// Check returns, its processes and scratch directories are gone, even if ctx
// was cancelled.
func Check[R any](ctx context.Context, cfg Config[R], cases []Case[R]) *Result {
	cfg.Jobs = max(1, min(cmp.Or(cfg.Jobs, runtime.GOMAXPROCS(0)), len(cases)))
	return Stream(ctx, cfg, Each(cases))
}

// A Source hands out cases, and nil after the last. It is called from one
// goroutine at a time, but the cases are built by many at once.
type Source[R any] func() (build func() Case[R])

// Each returns a Source of the cases in a list.
func Each[R any](cases []Case[R]) Source[R] {
	return func() func() Case[R] {
		if len(cases) == 0 {
			return nil
		}
		next := cases[0]
		cases = cases[1:]
		return next.Made
	}
}

// Stream is [Check] for cases that are made as they are needed. Its memory does
// not grow with their number.
func Stream[R any](ctx context.Context, cfg Config[R], source Source[R]) *Result {
	c := &check[R]{
		Config:  cfg,
		source:  source,
		pending: map[int]judged[R]{},
		census:  census{programs: map[programKey]program{}},
		survey:  survey[R]{Suite: cfg.Suite},
	}
	for _, name := range cfg.loosenings() {
		c.result.countLoosening(Loosening{Name: name})
	}
	for _, m := range cfg.Masks {
		c.result.countMask(m.Name, 0)
	}
	working, stop := cfg.workingContext(ctx)
	defer stop()
	var wg sync.WaitGroup
	var first sync.Once
	var err error
	for range cmp.Or(cfg.Jobs, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			if failure := c.work(working); failure != nil {
				first.Do(func() { err = failure })
				stop()
			}
		})
	}
	wg.Wait()
	outOfTime := working.Err() == context.DeadlineExceeded && c.ended == nil // whatever the jobs made of it
	if err == errEnough || outOfTime {
		err = nil
	}
	r := c.conclude(ctx, err)
	if ctx.Err() != nil {
		r.Complete = false
		r.giveUp(errors.New("interrupted"))
	}
	return r
}

// errEnough ends a check that has found as much as it should.
var errEnough = errors.New("stopped early")

// A check is one call of Stream. Jobs judge cases in any order, and their
// judgements are added to the result in the order of the cases.
type check[R any] struct {
	Config[R]

	mu      sync.Mutex
	source  Source[R]
	taken   int               // cases handed to a job
	added   int               // cases in the result, or skipped
	pending map[int]judged[R] // waiting for an earlier case
	census  census
	survey  survey[R]
	hangs   int
	lively  bool
	ended   error // why no more cases count, once that is so
	result  Result
	// misconduct is what a side did wrong outside any trial.
	misconduct error
}

type judged[R any] struct {
	judgement
	c       *Case[R]
	program programKey
}

// work is one job. It judges cases until none is left, or it cannot go on.
func (c *check[R]) work(ctx context.Context) error {
	p, err := NewPair(c.Config)
	if err != nil {
		return err
	}
	defer func() {
		err := p.Close()
		c.locked(func() { c.misconduct = cmp.Or(c.misconduct, err) })
	}()
	identities, err := p.startAll(ctx)
	if err != nil {
		return err
	}
	c.locked(func() { c.result.Sides = identities })

	for i, build := c.take(); build != nil; i, build = c.take() {
		j := judged[R]{c: new(build())}
		if err := p.judgeCase(ctx, j.c, &j.judgement); err != nil {
			return err
		}
		if j.ran {
			j.program = keyOf(j.c)
		}
		if err := c.submit(i, j); err != nil {
			return err
		}
	}
	return nil
}

func (c *check[R]) locked(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

// take hands out the next case, and its index.
func (c *check[R]) take() (i int, build func() Case[R]) {
	c.locked(func() {
		i = c.taken
		build = c.source()
		if build != nil {
			c.taken++
		}
	})
	return i, build
}

// submit takes the judgement of case i, and adds all that are now in order.
func (c *check[R]) submit(i int, j judged[R]) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending[i] = j
	for c.ended == nil {
		j, ok := c.pending[c.added]
		if !ok {
			break
		}
		delete(c.pending, c.added)
		c.added++
		c.ended = c.add(j)
		if c.Judged != nil {
			c.Judged(j.c, j.account)
		}
		if c.Progress != nil {
			c.Progress(c.added)
		}
	}
	return c.ended
}

func (c *check[R]) add(j judged[R]) error {
	r := &c.result
	if j.c.Skip != "" {
		r.Skipped = append(r.Skipped, Skip{Case: j.c.ID, Reason: j.c.Skip})
		return nil
	}
	r.Cases++
	var known bool
	var err error
	if c.Triage == nil {
		r.Findings = append(r.Findings, j.findings...)
	} else if len(j.findings) > 0 {
		known, err = c.Triage(j.c, j.findings)
	}
	for _, comparison := range j.comparisons {
		if known && comparison.outcome == differed {
			comparison.outcome = accepted
		}
		r.Totals.add(comparison.outcome)
		r.tallyOf(comparison.stage).add(comparison.outcome)
	}
	if j.hung && !known {
		c.hangs++
	}
	c.count(j)
	switch {
	case err != nil:
		return err
	case c.hangs >= maxHangs && c.TimeLimit == 0:
		r.Reason = fmt.Sprintf("%v: %d cases timed out", errEnough, c.hangs)
	case c.MaxFindings > 0 && len(r.Findings) >= c.MaxFindings:
		r.Reason = fmt.Sprintf("%v: the limit on findings is %d", errEnough, c.MaxFindings)
	default:
		return nil
	}
	return errEnough
}

// count adds all that a case tells, but for its comparisons and findings.
func (c *check[R]) count(j judged[R]) {
	r := &c.result
	r.Accepted = append(r.Accepted, j.accepted...)
	c.lively = c.lively || j.lively
	if j.ran {
		c.census.add(j.program, j.ending, j.c.OwnBudget)
	}
	if j.sighting != nil {
		c.survey.add(j.c, j.sighting, r)
	}
	for name, applied := range j.masked {
		r.countMask(name, applied)
	}
	for _, name := range j.loosened {
		r.countLoosening(Loosening{Name: name, Applied: 1})
	}
	for _, p := range j.pairings {
		r.countPairing(p)
	}
	for _, text := range slices.Compact(j.remarks) {
		r.Remarks = addRemark(r.Remarks, Remark{Text: text, Cases: 1, First: j.c.ID})
	}
	if len(j.absent) > 0 && len(c.Names)+len(c.More) > 0 && c.Patience == 0 {
		slices.Sort(j.absent)
		for _, name := range c.roster().namesOf(slices.Compact(j.absent)) {
			r.Remarks = addRemark(r.Remarks, Remark{Text: name + " has no answer, and is not compared", Cases: 1, First: j.c.ID})
		}
	}
}

// conclude gives the verdict. err is what kept the check from judging.
func (c *check[R]) conclude(ctx context.Context, err error) *Result {
	r := &c.result
	if c.ended == errEnough && c.added == c.taken && c.source() == nil {
		r.Reason = "" // it stopped after the last case anyway
	}
	r.Complete = err == nil && r.Reason == "" && c.hangs == 0
	r.Programs = c.census.count()
	if r.Endings != nil {
		r.Endings.rank()
	}
	slices.SortFunc(r.Stages, func(a, b StageTally) int {
		return slices.Index(c.Stages, a.Stage) - slices.Index(c.Stages, b.Stage)
	})
	r.Verdict = Green
	if r.Totals.Differences+r.Totals.Inconclusive > 0 || r.failed() {
		r.Verdict = Red
	}
	if err == nil {
		err = c.doubt(ctx)
	}
	if err != nil {
		r.giveUp(err)
	}
	return r
}

// doubt returns why the verdict cannot stand, if it cannot. Green must mean that
// something was compared, and this is the one place that sees to it.
func (c *check[R]) doubt(ctx context.Context) error {
	r := &c.result
	switch {
	case r.Verdict == Green && c.misconduct != nil:
		return c.misconduct
	case r.Verdict == Green && r.Totals.Comparisons == 0:
		return errors.New("nothing was compared")
	case r.Endings != nil && r.Reason == "":
		if err := c.survey.hollow(r); err != nil {
			return err
		}
		return c.survey.idle(ctx, c.Config, r, c.lively)
	case r.Totals.Comparisons > 0 && !c.lively:
		return errNotLively
	}
	return nil
}

// giveUp makes r say that the gate could not judge.
func (r *Result) giveUp(why error) {
	r.Verdict = Broken
	r.Reason = why.Error()
}
