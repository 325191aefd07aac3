package receipt

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/budget"
)

// maxKeys is the most keys whose fingerprints one line has in the record.
const maxKeys = 16

// tallies counts the entries that a receipt merges.
type tallies struct {
	grants            map[string]int
	refusals          map[refusal]int
	declassifications map[declassification]int
	fingerprints      map[int][]string            // by line
	toolCalls         map[string]*tally[toolCall] // by the spelling of the call
	refused           bool
}

func newTallies() tallies {
	return tallies{
		grants:            map[string]int{},
		refusals:          map[refusal]int{},
		declassifications: map[declassification]int{},
		fingerprints:      map[int][]string{},
		toolCalls:         map[string]*tally[toolCall]{},
	}
}

// Effect records a call of a builtin whose effect the budget grants.
func (r *Recorder) Effect(effect, builtin string, line int) error {
	r.predicate.EffectsUsed[effect]++
	return emit(r, "effect", use{builtin, effect, line})
}

// Grant records that a grant of fs or net let an operation through.
func (r *Recorder) Grant(grant string) error {
	r.grants[grant]++
	return emit(r, "grant", grantEntry{grant})
}

// Refusal records a refusal. One with no code does not end the run, and one
// with no effect is for a broken ceiling or too little confinement.
func (r *Recorder) Refusal(code, effect string, line int) error {
	entry := refusal{optional(code), optional(effect), line, code != ""}
	r.refusals[entry]++
	r.refused = entry.Stopped
	return emit(r, "refusal", entry)
}

// Refused reports whether a refusal ended the run.
func (r *Recorder) Refused() bool { return r.refused }

// Declassify records a call of declassify.
func (r *Recorder) Declassify(reason string, line int) error {
	return r.declassified(declassification{Reason: reason, Line: line})
}

// Signature records an HMAC, with a fingerprint that stands for its key.
func (r *Recorder) Signature(key string, line int) error {
	sum := sha256.Sum256([]byte("sabline key fingerprint\x00" + key))
	fingerprint := hex.EncodeToString(sum[:6])
	switch known := r.fingerprints[line]; {
	case slices.Contains(known, fingerprint):
	case len(known) == maxKeys:
		fingerprint = "many"
	default:
		r.fingerprints[line] = append(known, fingerprint)
	}
	return r.declassified(declassification{lang.HMACReason, line, fingerprint})
}

func (r *Recorder) declassified(entry declassification) error {
	r.declassifications[entry]++
	return emit(r, "declassify", entry)
}

// Tool records a call that is about to be sent, and the grants that held it.
func (r *Recorder) Tool(tool string, line int, secret bool, heldTo []string) error {
	for _, grant := range heldTo {
		r.grants[grant]++
	}
	if len(heldTo) == 0 {
		r.grants[budget.Tool(tool).String()]++
	}
	call := toolCall{tool, line, secret, heldTo}
	spelling := fmt.Sprintf("%#v", call)
	if r.toolCalls[spelling] == nil {
		r.toolCalls[spelling] = &tally[toolCall]{Entry: call}
		r.predicate.ToolCalls = append(r.predicate.ToolCalls, r.toolCalls[spelling])
	}
	r.toolCalls[spelling].Times++
	r.predicate.ToolCeiling.CallsUsed++
	return emit(r, "tool", call)
}

// Cost records what the tool calls have cost so far.
func (r *Recorder) Cost(total float64) { r.predicate.ToolCeiling.CostUsed = cost(total) }

// Taint records that an untrusted answer left the run with a narrower budget.
func (r *Recorder) Taint(line int, left *budget.Budget) error {
	r.predicate.Tainted = &taint{line, left.String()}
	return emit(r, "taint", *r.predicate.Tainted)
}

// sumUp puts the tallies in the receipt, each list in its order.
func (r *Recorder) sumUp() {
	p := &r.predicate
	for grant, times := range r.grants {
		p.GrantsUsed = append(p.GrantsUsed, tally[grantEntry]{grantEntry{grant}, times})
	}
	slices.SortFunc(p.GrantsUsed, func(a, b tally[grantEntry]) int { return cmp.Compare(a.Entry.Text, b.Entry.Text) })

	for entry, times := range r.refusals {
		p.Refusals = append(p.Refusals, tally[refusal]{entry, times})
	}
	// A line has at most two: the one that ended the run, and then the one with no code.
	slices.SortFunc(p.Refusals, func(a, b tally[refusal]) int {
		return cmp.Or(a.Entry.Line-b.Entry.Line, cmp.Compare(b.Entry.Code, a.Entry.Code))
	})

	for entry, times := range r.declassifications {
		p.Declassifications = append(p.Declassifications, tally[declassification]{entry, times})
	}
	slices.SortFunc(p.Declassifications, func(a, b tally[declassification]) int {
		return cmp.Or(a.Entry.Line-b.Entry.Line, cmp.Compare(a.Entry.Reason, b.Entry.Reason), cmp.Compare(a.Entry.Fingerprint, b.Entry.Fingerprint))
	})

	slices.SortStableFunc(p.ToolCalls, func(a, b *tally[toolCall]) int {
		return cmp.Or(a.Entry.Line-b.Entry.Line, cmp.Compare(a.Entry.Tool, b.Entry.Tool))
	})
}
