package scratch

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

	"lockstep/corpus"
	"lockstep/gate"
)

// A Survey is a green check of the unchanged runtimes, and what it showed of
// which cases can notice a change at each of some places. A runtime keeps nothing
// between requests, so those are the cases that run the code there; or all of
// them, if it runs at the start or is in no function.
type Survey struct {
	Baseline *gate.Result
	Reaches  [][]bool // by place, then by case
}

// Survey checks every case, by cfg but for its sides. It is an error for the gate
// not to be green. progress, if set, is called from one goroutine at a time.
func (b *Bench) Survey(ctx context.Context, cfg gate.Config[corpus.Request], cases []corpus.Case, places []Place, progress func(done, total int)) (*Survey, error) {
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
	s := &Survey{Baseline: new(gate.Result)}
	for _, seen := range watched {
		s.Reaches = append(s.Reaches, slices.Repeat([]bool{!seen}, len(cases)))
	}
	position := map[string]int{}
	for i, c := range cases {
		position[c.ID] = i
	}
	var mu sync.Mutex
	parts, judged := len(b.Trees), 0
	return s, Each(ctx, parts, parts, func(ctx context.Context, job, part int) error {
		share := gate.Deal(cases, gate.Shard{Index: part + 1, Count: parts})
		if len(share) == 0 && part > 0 {
			return nil // there are fewer programs than jobs
		}
		log, err := os.Create(tree.Path(fmt.Sprint("reached-", part)))
		if err != nil {
			return err
		}
		defer log.Close()
		// One job for each check, so that a log is about one case at a time.
		cfg, sides := cfg, b.Trees[job].Sides(binaries, log.Name())
		cfg.Left, cfg.Right, cfg.Jobs, cfg.MaxFindings = sides[0], sides[1], 1, 1
		cfg.Progress = func(done int) {
			mu.Lock()
			defer mu.Unlock()
			err = cmp.Or(err, s.note(position[share[done-1].ID], log))
			if judged++; progress != nil {
				progress(judged, len(cases))
			}
		}
		result := gate.Check(ctx, cfg, share)
		mu.Lock()
		defer mu.Unlock()
		s.Baseline.Include(result)
		s.Baseline.Sides = result.Sides
		return cmp.Or(Green(result), err)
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
