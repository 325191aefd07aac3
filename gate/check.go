package gate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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
	Masks       []Mask
	// Stages are the stages to judge, in the order to report them.
	Stages []Stage
	// Jobs is how many cases are judged at once; 0 means one for each CPU.
	Jobs int
	// Timeout bounds a side's start and each trial; 0 means DefaultTimeout.
	Timeout time.Duration
	// MaxFindings, if positive, ends the check after the case that reaches it.
	MaxFindings int
	// Reproduce, if set, returns the command that judges one case again.
	Reproduce func(caseID string) string
	// Progress, if set, is called after each case, from one goroutine at a time.
	Progress func(done int)
}

// Check judges the cases. The result does not depend on cfg.Jobs. By the time
// Check returns, its processes and scratch directories are gone, even if ctx
// was cancelled.
func Check[R any](ctx context.Context, cfg Config[R], cases []Case[R]) *Result {
	cfg.Timeout = cmp.Or(cfg.Timeout, DefaultTimeout)
	cfg.Jobs = max(1, min(cmp.Or(cfg.Jobs, runtime.GOMAXPROCS(0)), len(cases)))
	c := &check[R]{
		Config:   cfg,
		cases:    cases,
		masks:    newMaskSet(cfg.Masks),
		pending:  map[int]judgement{},
		programs: map[programKey]bool{},
	}
	err := c.run(ctx)
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	return c.conclude(err)
}

// A check is one call of Check. Workers judge cases in any order, and their
// judgements are added to the result in the order of the cases.
type check[R any] struct {
	Config[R]
	cases []Case[R]
	masks maskSet
	stop  context.CancelFunc

	mu       sync.Mutex
	taken    int               // cases handed to a worker
	pending  map[int]judgement // judged, but waiting for an earlier case
	programs map[programKey]bool
	hangs    int
	result   Result
	// misconduct is what a side did wrong outside any trial.
	misconduct error
}

// A judgement is what one case adds to the result.
type judgement struct {
	comparisons []comparison
	findings    []Finding
	program     programKey
	ran         bool // the case has a trial that gives an ending
	ending      Ending
	hung        bool
}

type programKey [sha256.Size]byte

func keyOf[R any](c *Case[R]) programKey {
	h := sha256.New()
	for _, f := range append([]File{{Data: c.Program}}, c.Files...) {
		if f.Name == "" || !slices.Equal(f.Data, c.Program) {
			fmt.Fprintf(h, "%q %d %s", f.Name, len(f.Data), f.Data)
		}
	}
	return programKey(h.Sum(nil))
}

// run judges the cases, and returns the first error that kept it from judging.
func (c *check[R]) run(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "lockstep-")
	if err != nil {
		return fmt.Errorf("making a scratch directory: %w", err)
	}
	defer os.RemoveAll(scratch)
	// Sides may print the directory with its links resolved, so start from that.
	if scratch, err = filepath.EvalSymlinks(scratch); err == nil {
		scratch, err = filepath.Abs(scratch)
	}
	if err != nil {
		return fmt.Errorf("resolving the scratch directory: %w", err)
	}
	if strings.ContainsFunc(scratch, needsEscape) {
		return fmt.Errorf("sides would escape the scratch path %q, hiding it from the gate; set TMPDIR to a plainer one", scratch)
	}

	ctx, c.stop = context.WithCancel(ctx)
	defer c.stop()
	var wg sync.WaitGroup
	var first sync.Once
	for job := range c.Jobs {
		w := &worker[R]{check: c, dir: filepath.Join(scratch, fmt.Sprintf("%04d", job))}
		wg.Go(func() {
			if failure := w.work(ctx); failure != nil && ctx.Err() == nil {
				first.Do(func() { err = failure })
				c.stop()
			}
		})
	}
	wg.Wait()
	return err
}

// take hands out the index of the next case.
func (c *check[R]) take() (i int, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.taken++
	return c.taken - 1, c.taken <= len(c.cases)
}

// identify records who the sides are.
func (c *check[R]) identify(left, right Identity) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.result.Sides = []Identity{left, right}
}

// complain records a side's misconduct.
func (c *check[R]) complain(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.misconduct = cmp.Or(c.misconduct, err)
}

// submit takes the judgement of case i, and adds all that are now in order.
func (c *check[R]) submit(i int, j judgement) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending[i] = j
	for r := &c.result; r.Reason == ""; {
		j, ok := c.pending[r.Cases]
		if !ok {
			return
		}
		delete(c.pending, r.Cases)
		c.add(j, c.cases[r.Cases].OwnBudget)
		r.Cases++
		if c.Progress != nil {
			c.Progress(r.Cases)
		}
		if r.Cases < len(c.cases) {
			r.Reason = c.reasonToStop()
		}
	}
	c.stop()
}

func (c *check[R]) add(j judgement, ownBudget bool) {
	r := &c.result
	for _, comparison := range j.comparisons {
		r.add(comparison)
	}
	r.Findings = append(r.Findings, j.findings...)
	if j.hung {
		c.hangs++
	}
	if !j.ran {
		return
	}
	hadOwnBudget, seen := c.programs[j.program]
	if !seen {
		r.Programs.add(j.ending)
	}
	if ownBudget && !hadOwnBudget {
		r.Programs.OwnBudget++
	}
	c.programs[j.program] = ownBudget || hadOwnBudget
}

func (c *check[R]) reasonToStop() string {
	switch {
	case c.hangs >= maxHangs:
		return fmt.Sprintf("stopped early: %d cases timed out", c.hangs)
	case c.MaxFindings > 0 && len(c.result.Findings) >= c.MaxFindings:
		return fmt.Sprintf("stopped early: the limit on findings is %d", c.MaxFindings)
	}
	return ""
}

// conclude gives the verdict. err is what kept the check from judging.
func (c *check[R]) conclude(err error) *Result {
	r := &c.result
	r.Complete = err == nil && r.Cases == len(c.cases) && c.hangs == 0
	slices.SortFunc(r.Stages, func(a, b StageTally) int {
		return slices.Index(c.Stages, a.Stage) - slices.Index(c.Stages, b.Stage)
	})
	switch {
	case err != nil:
		r.Verdict, r.Reason = Broken, err.Error()
	case len(r.Findings) > 0:
		r.Verdict = Red
	case c.misconduct != nil:
		r.Verdict, r.Reason = Broken, c.misconduct.Error()
	case r.Totals.Comparisons == 0:
		r.Verdict, r.Reason = Broken, "nothing was compared"
	default:
		r.Verdict = Green
	}
	return r
}
