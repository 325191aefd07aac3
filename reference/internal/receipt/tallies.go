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
	fingerprints      map[int][]string      // by line
	toolCalls         map[string]*toolTally // by the spelling of the call
	refused           bool
}

func newTallies() tallies {
	return tallies{
		grants:            map[string]int{},
		refusals:          map[refusal]int{},
		declassifications: map[declassification]int{},
		fingerprints:      map[int][]string{},
		toolCalls:         map[string]*toolTally{},
	}
}

// Effect records a call of a builtin whose effect the budget grants.
func (r *Recorder) Effect(effect, builtin string, line int) error {
	r.predicate.EffectsUsed[effect]++
	return r.host.Event(effectEvent{"effect", effect, builtin, line})
}

// Grant records that a grant of fs or net let an operation through.
func (r *Recorder) Grant(grant string) error {
	r.grants[grant]++
	return r.host.Event(grantEvent{"grant", grant})
}

// Refusal records a refusal. One with no code does not end the run, and one
// with no effect is a broken ceiling's.
func (r *Recorder) Refusal(code, effect string, line int) error {
	entry := refusal{optional(code), optional(effect), line, code != ""}
	r.refusals[entry]++
	r.refused = entry.Stopped
	return r.host.Event(refusalEvent{"refusal", entry})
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
	return r.host.Event(declassifyEvent{"declassify", entry})
}

// Tool records a call that is about to be sent, and the grants that held it.
func (r *Recorder) Tool(tool string, line int, secret bool, heldTo []string) error {
	for _, grant := range heldTo {
		r.grants[grant]++
	}
	if len(heldTo) == 0 {
		r.grants[budget.ToolGrant(tool)]++
	}
	call := toolCall{tool, line, secret, heldTo}
	spelling := fmt.Sprintf("%#v", call)
	if r.toolCalls[spelling] == nil {
		r.toolCalls[spelling] = &toolTally{toolCall: call}
		r.predicate.ToolCalls = append(r.predicate.ToolCalls, r.toolCalls[spelling])
	}
	r.toolCalls[spelling].Times++
	r.predicate.ToolCeiling.CallsUsed++
	return r.host.Event(toolEvent{"tool", call})
}

// Cost records what the tool calls have cost so far.
func (r *Recorder) Cost(total float64) { r.predicate.ToolCeiling.CostUsed = cost(total) }

// Taint records that an untrusted answer left the run with a narrower budget.
func (r *Recorder) Taint(line int, left *budget.Budget) error {
	r.predicate.Tainted = &taint{line, left.String()}
	return r.host.Event(taintEvent{"taint", *r.predicate.Tainted})
}

// sumUp puts the tallies in the receipt, each list in its order.
func (r *Recorder) sumUp() {
	p := &r.predicate
	for grant, times := range r.grants {
		p.GrantsUsed = append(p.GrantsUsed, grantTally{grant, times})
	}
	slices.SortFunc(p.GrantsUsed, func(a, b grantTally) int { return cmp.Compare(a.Grant, b.Grant) })

	for entry, times := range r.refusals {
		p.Refusals = append(p.Refusals, refusalTally{entry, times})
	}
	// A line has at most two: the one that ended the run, and then the one with no code.
	slices.SortFunc(p.Refusals, func(a, b refusalTally) int { return cmp.Or(a.Line-b.Line, cmp.Compare(b.Code, a.Code)) })

	for entry, times := range r.declassifications {
		p.Declassifications = append(p.Declassifications, declassificationTally{entry, times})
	}
	slices.SortFunc(p.Declassifications, func(a, b declassificationTally) int {
		return cmp.Or(a.Line-b.Line, cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})

	slices.SortStableFunc(p.ToolCalls, func(a, b *toolTally) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Tool, b.Tool)) })
}
