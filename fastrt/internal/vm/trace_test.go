package vm

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTraceSeesOnlyWhatRuns(t *testing.T) {
	code := []Instr{{Op: OpNumber, K: 7}, {Op: OpJump, C: 2}, {Op: OpNeg}, {Op: OpAddK, K: 1}, {Op: OpHalt}}
	program := &Program{Code: code, Sites: make([]Site, len(code)), Funcs: []*Func{{End: len(code), Frame: 1}}}
	m, err := New(program, Unlimited, Unlimited)
	if err != nil {
		t.Fatal(err)
	}
	executed := map[Op]bool{}
	if err := m.Trace(executed); err != nil || m.nums[0] != 8 {
		t.Errorf("Trace() = %v, leaving %d; want nil and 8", err, m.nums[0])
	}
	if diff := cmp.Diff(map[Op]bool{OpNumber: true, OpJump: true, OpAddK: true, OpHalt: true}, executed); diff != "" {
		t.Errorf("executed (-want +got):\n%s", diff)
	}
}
