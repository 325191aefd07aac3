package mutate

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/injections/internal/scratch"
)

//go:embed probe.go.txt
var probeSource string

const probedMain = `package main

import (
	"os"

	runtime "lockstep/%s"
	"lockstep/internal/probe"
	"lockstep/internal/server"
)

func main() { os.Exit(server.Main(probe.Serve(runtime.Serve))) }
`

// probed returns the patch by which both runtimes log each mutant's anchor, as
// its index, and change nothing else.
func probed(mutants []mutant) scratch.Patch {
	patch := scratch.Patch{"internal/probe/probe.go": []byte(strings.Replace(probeSource, "PLACES", strconv.Itoa(len(mutants)), 1))}
	for _, name := range scratch.Runtimes {
		patch["cmd/"+name+"/main.go"] = fmt.Appendf(nil, probedMain, name)
	}
	places := map[string][]int{}
	for i, m := range mutants {
		if m.anchor > 0 {
			places[m.file] = append(places[m.file], i)
		}
	}
	for file, indexes := range places {
		text := slices.Clone(mutants[indexes[0]].source)
		slices.SortFunc(indexes, func(a, b int) int { return mutants[b].anchor - mutants[a].anchor })
		for _, i := range indexes {
			text = slices.Insert(text, mutants[i].anchor, fmt.Appendf(nil, "lockstepProbe.Reach(%d); ", i)...)
		}
		patch[file] = slices.Insert(text, mutants[indexes[0]].imports, []byte(`; import lockstepProbe "lockstep/internal/probe"`)...)
	}
	return patch
}

// A survey says which cases can tell each mutant from the unchanged runtime. A
// runtime keeps nothing between requests, so those are the cases that run the
// changed code; or all of them, if it runs at the start or is in no function.
type survey struct {
	mu      sync.Mutex
	reaches [][]bool // by mutant, then by case
	judged  int      // how many cases
}

func newSurvey(mutants []mutant, cases int) *survey {
	s := new(survey)
	for _, m := range mutants {
		s.reaches = append(s.reaches, slices.Repeat([]bool{m.anchor == 0}, cases))
	}
	return s
}

// note takes what was logged during a case.
func (s *survey) note(c int, log io.Reader) error {
	lines, err := io.ReadAll(log)
	if err != nil {
		return err
	}
	for line := range bytes.FieldsSeq(lines) {
		switch place, err := strconv.Atoi(string(line)); {
		case err != nil:
			return fmt.Errorf("reading which code a case ran: %w", err)
		case place < 0:
			s.reaches[^place] = slices.Repeat([]bool{true}, len(s.reaches[^place]))
		default:
			s.reaches[place][c] = true
		}
	}
	return nil
}

// baseline checks every case with no mutant, and surveys them as it does.
func (r *run) baseline(ctx context.Context, mutants []mutant) (*gate.Result, error) {
	tree := r.trees[0]
	var binaries [2]string
	err := tree.With(probed(mutants), func() (err error) {
		binaries, err = tree.BuildRuntimes(ctx, "probed")
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("with probes in the source: %w", err)
	}
	r.survey = newSurvey(mutants, len(r.Cases))
	whole := new(gate.Result)
	return whole, scratch.Each(ctx, r.Jobs, r.Jobs, func(ctx context.Context, job, part int) error {
		log, err := os.Create(tree.Path(fmt.Sprint("reached-", part)))
		if err != nil {
			return err
		}
		defer log.Close()
		// One job for each check, so that a log is about one case at a time.
		cfg := r.config([2]gate.Side[corpus.Request]{r.trees[job].Side(binaries[0], log.Name()), r.trees[job].Side(binaries[1], log.Name())})
		cfg.Jobs, cfg.MaxFindings = 1, 1
		cfg.Progress = func(done int) {
			r.survey.mu.Lock()
			defer r.survey.mu.Unlock()
			err = cmp.Or(err, r.survey.note(part+(done-1)*r.Jobs, log))
			r.survey.judged++
			r.Surveyed(r.survey.judged, len(r.Cases))
		}
		result := gate.Check(ctx, cfg, scratch.Share(r.Cases, gate.Shard{Index: part + 1, Count: r.Jobs}))
		r.survey.mu.Lock()
		defer r.survey.mu.Unlock()
		whole.Include(result)
		whole.Sides = result.Sides
		return cmp.Or(scratch.Green(result), err)
	})
}
