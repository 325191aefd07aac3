package replay

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/vel/python"
	"lockstep/internal/vel/receipt"
	"lockstep/protocol"
)

// A Difference is a field that the two runs do not share.
type Difference struct {
	Field    string         `json:"field"`
	Recorded jsontext.Value `json:"recorded"`
	Replayed jsontext.Value `json:"replayed"`
}

// compare notes a difference unless two values have the same JSON.
func (r *Report) compare(field string, recorded, replayed any) {
	// Neither can fail: all that is compared is plain data.
	was, _ := protocol.Marshal(recorded)
	is, _ := protocol.Marshal(replayed)
	if !bytes.Equal(was, is) {
		r.Differences = append(r.Differences, Difference{field, was, is})
	}
}

// compareReceipts compares all that the same run would repeat.
func (r *Report) compareReceipts(recorded, replayed *receipt.Statement) {
	was, is := repeatable(recorded.Predicate), repeatable(replayed.Predicate)
	r.compare("subject", recorded.Subject, replayed.Subject)
	r.compare("budget", was.Budget, is.Budget)
	r.compare("effects_used", was.EffectsUsed, is.EffectsUsed)
	if was.GrantsUsed != nil && was.Complete {
		r.compare("grants_used", was.GrantsUsed, is.GrantsUsed)
	}
	if was.ToolCalls != nil && was.Complete {
		r.compare("tool_calls", was.ToolCalls, is.ToolCalls)
	}
	r.compare("refusals", was.Refusals, is.Refusals)
	r.compare("declassifications", was.Declassifications, is.Declassifications)
	r.compare("tainted", was.Tainted, is.Tainted)
	r.compare("exit", was.Exit, is.Exit)
	r.compare("complete", was.Complete, is.Complete)
	r.compare("stop", was.Stop, is.Stop)

	gave, gives := was.Parameters, is.Parameters
	r.compare("run_parameters.seed", gave.Seed, gives.Seed)
	r.compare("run_parameters.freeze_time", gave.FreezeTime, gives.FreezeTime)
	r.compare("run_parameters.timeout", gave.Timeout, gives.Timeout)
	r.compare("run_parameters.max_memory_mb", gave.MaxMemoryMB, gives.MaxMemoryMB)
	r.compare("run_parameters.max_read_bytes", gave.MaxReadBytes, gives.MaxReadBytes)
	r.compare("run_parameters.profile", gave.Profile, gives.Profile)
	// A level that leaves Python out, as an older receipt's does, measures something else.
	sameMeasure := gave.Level == protocol.LevelNone || python.IsCounted(gave.Confinement) || !python.IsCounted(gives.Confinement)
	if gave.Level != "" && sameMeasure {
		r.compare("run_parameters.confinement", gave.Level, gives.Level)
	}
}

// repeatable clears what depends on timing: how soon a run stopped, and how
// often one that was killed had done each thing.
func repeatable(p receipt.Predicate) receipt.Predicate {
	if p.Stop != nil {
		p.Stop.AfterMS = 0
	}
	if !p.Complete {
		for i := range p.Refusals {
			p.Refusals[i].Times = 1
		}
		for i := range p.Declassifications {
			p.Declassifications[i].Times = 1
		}
	}
	return p
}
