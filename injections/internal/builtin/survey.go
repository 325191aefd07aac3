package builtin

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"

	"lockstep/gate"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/worktree"
)

// A Survey is a green check of the unchanged runtimes, and what it showed of
// which cases can notice a change at each of some places. A runtime keeps nothing
// between requests, so those are the cases that run the code there; or all of
// them, if it runs at the start or is in no function.
type Survey struct {
	Baseline *gate.Result
	Reaches  [][]bool // by place, then by case
}

// Survey checks every case, as p would but for its sides. The cases must be in the
// order of a check, for the counts to be a check's: a program is counted by its first case.
// It is an error for the gate not to be green.
// o.Progress, if set, is called from one goroutine at a time.
func (b *Bench) Survey(ctx context.Context, p *project.Project, cases project.Suite, places []mutator.Place, o project.Options) (*Survey, error) {
	patch, watched, err := probes(b.Files, places)
	if err != nil {
		return nil, err
	}
	tree := b.Trees[0]
	var binaries [2]string
	err = tree.With(patch, func() (err error) {
		binaries, err = tree.buildRuntimes(ctx, "probed")
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("with probes in the source: %w", err)
	}
	ids := cases.IDs()
	s := &Survey{Baseline: new(gate.Result)}
	for _, seen := range watched {
		s.Reaches = append(s.Reaches, slices.Repeat([]bool{!seen}, len(ids)))
	}
	position := map[string]int{}
	for i, id := range ids {
		position[id] = i
	}
	var mu sync.Mutex
	judged := 0
	parts := len(b.Trees)
	return s, worktree.Each(ctx, parts, parts, func(ctx context.Context, job, part int) error {
		share := cases.Deal(gate.Shard{Index: part + 1, Count: parts})
		shareIDs := share.IDs()
		if len(shareIDs) == 0 && part > 0 {
			return nil // there are fewer programs than jobs
		}
		log, err := os.Create(tree.Path(fmt.Sprint("reached-", part)))
		if err != nil {
			return err
		}
		defer log.Close()
		// One job for each check, so that a log is about one case at a time.
		var unnoted error
		result, err := share.Check(ctx, b.Trees[job].Pair(p, binaries, log.Name()), project.Options{
			Jobs: 1, MaxFindings: 1, Accepted: o.Accepted,
			Progress: func(done, _ int) {
				mu.Lock()
				defer mu.Unlock()
				unnoted = cmp.Or(unnoted, s.note(position[shareIDs[done-1]], log))
				judged++
				if o.Progress != nil {
					o.Progress(judged, len(ids))
				}
			},
		})
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		s.Baseline.Include(result)
		s.Baseline.Sides = result.Sides
		return cmp.Or(worktree.Green(result), unnoted)
	})
}

// note takes what was logged during a case.
func (s *Survey) note(c int, log io.Reader) error {
	lines, err := io.ReadAll(log)
	if err != nil {
		return err
	}
	for line := range bytes.FieldsSeq(lines) {
		switch place, err := strconv.Atoi(string(line)); {
		case err != nil:
			return fmt.Errorf("reading which code a case ran: %w", err)
		case place < 0:
			s.Reaches[^place] = slices.Repeat([]bool{true}, len(s.Reaches[^place]))
		default:
			s.Reaches[place][c] = true
		}
	}
	return nil
}
