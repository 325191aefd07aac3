package fastrt

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"

	"lockstep/corpus"
	"lockstep/fastrt/internal/vm"
	"lockstep/gate"
	"lockstep/protocol"
)

// The gate says nothing of an operation that no case executes. These tests also
// put real programs through vm/unsafe.go in this process, for -d=checkptr.

func TestWrittenCasesExecuteEveryOperation(t *testing.T) {
	cases, err := corpus.Load("../corpus/cases")
	if err != nil {
		t.Fatal(err)
	}
	executed := map[vm.Op]bool{}
	for _, c := range cases {
		trace(t, c, executed)
	}
	if missed := missing(executed); len(missed) > 0 {
		t.Errorf("no case in corpus/cases executes %v; add one that does", missed)
	}
}

func TestGeneratorReachesEveryOperation(t *testing.T) {
	// The campaign is the one that the built-in corpus starts. The rarest operation
	// is in about two programs of a thousand, so a miss in this many is no accident.
	const programs = 10_000
	executed := map[vm.Op]bool{}
	for i := range uint64(programs) {
		trace(t, corpus.Generated(fmt.Sprint("generated/", i), 0, i), executed)
		if len(missing(executed)) == 0 {
			t.Logf("%d programs execute all %d operations", i+1, len(executed))
			return
		}
	}
	t.Errorf("none of %d programs from internal/sabline/gen executes %v", programs, missing(executed))
}

func missing(executed map[vm.Op]bool) []vm.Op {
	return slices.DeleteFunc(vm.Ops(), func(op vm.Op) bool { return executed[op] })
}

// trace runs c as the gate does: within its limits and, if they did not stop it,
// without them. It passes over a case that may do more than use the console.
func trace(t *testing.T, c corpus.Case, executed map[vm.Op]bool) {
	i := slices.IndexFunc(c.Trials, func(trial gate.Trial[corpus.Request]) bool { return trial.Request.Op == protocol.OpRun })
	if i < 0 || c.OwnBudget {
		return
	}
	req := c.Trials[i].Request.Request
	req.Dir, req.Stream = os.TempDir(), false
	for _, file := range c.Files {
		req.Sources = append(req.Sources, protocol.File{Path: file.Name, Data: file.Data})
	}
	finished := false
	server := newServer(func(m *vm.Machine) error {
		err := m.Trace(executed)
		_, stopped := err.(vm.Stop)
		finished = !stopped
		return err
	})
	serve := func() {
		line, err := protocol.Marshal(&req)
		if err == nil {
			err = server.Serve(bytes.NewReader(line), io.Discard)
		}
		if err != nil {
			t.Fatalf("%s: %v", c.ID, err)
		}
	}
	serve()
	if finished {
		req.Steps, req.Size = nil, nil
		serve()
	}
}
