package corpus

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"lockstep/gate"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/jsonspan"
	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

// A confinedSide is a side whose every run is confined. What it says of that is
// checked, and left out of what is compared.
type confinedSide struct {
	side.Side
	landlock bool // the kernel has it
}

func (s confinedSide) Start(ctx context.Context) (gate.Session[side.Request], error) {
	started, err := s.Side.Start(ctx)
	if err != nil {
		return nil, err
	}
	return &confinedSession{started, s}, nil
}

type confinedSession struct {
	gate.Session[side.Request]
	side confinedSide
}

func (s *confinedSession) Observe(ctx context.Context, dir string, request side.Request) (gate.Observation, error) {
	request.Confine = new(true)
	request.Prepare(dir)
	seen, err := s.Session.Observe(ctx, dir, request)
	if err != nil {
		return nil, err
	}
	// That run was the process's last.
	if err := s.Close(); err != nil {
		return nil, err
	}
	next, err := s.side.Side.Start(ctx)
	if err != nil {
		return nil, err
	}
	s.Session = next

	replied := stage.OfOp(request.Op)
	first, rest, _ := bytes.Cut(seen[replied], []byte("\n"))
	frame := jsonspan.Value(first, "confined")
	if frame != nil {
		seen[replied] = rest
	}
	return seen, s.side.verify(frame, seen)
}

// verify holds a run to the body of its confined frame, which is nil if it sent none.
func (s confinedSide) verify(frame []byte, seen gate.Observation) error {
	r, err := observed.DecodeRun(seen)
	if err != nil {
		return err
	}
	said := protocol.Confinement{Level: protocol.LevelNone, Reason: "the run ended before its first statement"}
	if frame != nil {
		err = observed.Unmarshal(frame, &said)
	}
	recorded := said
	if r.Recorded != nil {
		recorded = protocol.Confinement{}
		err = cmp.Or(err, observed.Unmarshal(jsonspan.Value(seen[stage.Receipts], "predicate", "run_parameters"), &recorded))
	}
	isLandlock := func(layer string) bool { return strings.HasPrefix(layer, "landlock-abi") }
	switch {
	case err != nil:
		return err
	case frame == nil && r.StepsUsed != nil && *r.StepsUsed > 0:
		return errors.New("it ran without first saying how it was confined")
	case fmt.Sprint(recorded) != fmt.Sprint(said):
		return fmt.Errorf("its receipt has %v, and not %v", recorded, said)
	case frame != nil && s.landlock && (said.Level == protocol.LevelNone || !slices.ContainsFunc(said.Layers, isLandlock)):
		return fmt.Errorf("this kernel has Landlock, and the run had %v", said)
	}
	return nil
}

func TestConfinementChangesNoWrittenCase(t *testing.T) {
	var cases []Case
	for _, w := range must(embeddedCases()) {
		if w.IsBudget() || strings.HasPrefix(w.Error, "E326") {
			continue
		}
		w = w.OffDisk()
		run := laws.RunTrial(&w.Input)
		run.Stages, run.Laws = []gate.Stage{stage.OfOp(run.Request.Op), stage.Calls, stage.Files}, nil
		cases = append(cases, w.Case(w.ID, run))
	}
	abi, _ := landlock.LandlockGetABIVersion() // not positive if there is none
	t.Logf("%d cases; Landlock's version is %d", len(cases), abi)

	// The bare runtimes start sooner than this binary does, and each case starts one.
	bin := t.TempDir()
	if said, err := exec.Command(testenv.Program(t, "go"), "build", "-o", bin, "../cmd/reference", "../cmd/fastrt").CombinedOutput(); err != nil {
		t.Fatalf("building the runtimes: %v\n%s", err, said)
	}
	for _, name := range []string{"reference", "fastrt"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bare := side.Side{Command: []string{filepath.Join(bin, name)}}
			cfg := builtinPair()
			cfg.Left, cfg.Right = bare, confinedSide{bare, abi > 0}
			expectGreenResult(t, gate.Check(t.Context(), cfg, cases))
		})
	}
}
