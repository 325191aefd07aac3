// Package stage names the stages in which two Sabline runtimes are compared, and
// sorts what a runtime did into them.
//
// A [Transcript] sorts the frames of a reply, and a [Lister] gives the stage of
// the files that a run left behind. [Masks] are the values that may differ.
package stage

import (
	"maps"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/protocol"
)

// The stages. The last two count what is held against one side at a time.
const (
	Parsers      gate.Stage = "parsers"
	Checks       gate.Stage = "checks"
	Audits       gate.Stage = "audits"
	Budgets      gate.Stage = "budgets"
	Ceilings     gate.Stage = "ceilings"
	Policies     gate.Stage = "policies"
	Tables       gate.Stage = "tables"
	Runs         gate.Stage = "runs"
	Tests        gate.Stage = "tests"
	Calls        gate.Stage = "calls"
	Files        gate.Stage = "files"
	Receipts     gate.Stage = "receipts"
	Streams      gate.Stage = "streams"
	Expectations gate.Stage = "expectations"
	Laws         gate.Stage = "laws"
)

// All returns every stage, in the order of a report.
func All() []gate.Stage {
	return []gate.Stage{Parsers, Checks, Audits, Budgets, Ceilings, Policies, Tables, Runs, Tests, Calls, Files, Receipts, Streams, Expectations, Laws}
}

// maskedFields are the only fields that two runtimes may write differently.
var maskedFields = []string{"producer.name", "producer.version", "startedAt", "wall_time_ms"}

// Masks returns a mask for each place where a masked field belongs: in a
// receipt, in the stream's copy of it, and in the stream's first event.
func Masks() []gate.Mask {
	var masks []gate.Mask
	mask := func(s gate.Stage, within, field string) {
		masks = append(masks, gate.Mask{Name: field, Stage: s, Path: strings.Split(within+"."+field, ".")})
	}
	for _, field := range maskedFields {
		mask(Receipts, "predicate", field)
		mask(Streams, "event.receipt.predicate", field)
		if field != "wall_time_ms" {
			mask(Streams, "event", field)
		}
	}
	return masks
}

// Ops returns the ops that a side must offer, unless they are waived.
func Ops() []protocol.Op { return slices.Sorted(maps.Keys(ofOp)) }

var ofOp = map[protocol.Op]gate.Stage{
	protocol.OpParse:  Parsers,
	protocol.OpCheck:  Checks,
	protocol.OpBudget: Budgets,
	protocol.OpTables: Tables,
	protocol.OpRun:    Runs,
	protocol.OpTest:   Tests,
}

// OfOp returns the stage of the reply to an op.
func OfOp(op protocol.Op) gate.Stage { return ofOp[op] }

// OfReply is [OfOp], but that a budget under ceilings has a stage of its own.
func OfReply(req *protocol.Request) gate.Stage {
	if req.Op == protocol.OpBudget && len(req.Ceilings) > 0 {
		return Ceilings
	}
	return ofOp[req.Op]
}
