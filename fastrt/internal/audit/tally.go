package audit

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"lockstep/lang"
)

// tallies counts what a run has done, until the receipt lists it.
type tallies struct {
	grants            tally[string]
	refusals          tally[refusal]
	declassifications tally[declassification]
	keys              tally[int32]        // how many fingerprints each line has named
	toolCalls         map[toolCallKey]int // positions in the receipt's list
	refused           bool                // whether a refusal ended the run
}

// A tally is made when it is first needed.
type tally[K comparable] map[K]int

func (t *tally[K]) add(key K) {
	if *t == nil {
		*t = tally[K]{}
	}
	(*t)[key]++
}

type toolCallKey struct {
	tool   string
	line   int32
	heldTo string
}

// send streams an event, which is boxed only if there is a stream.
func send[Event any](l *Log, event Event) {
	if l.req.Stream {
		l.host.Event(event)
	}
}

// Grant records that a grant of fs or net let an operation through.
func (l *Log) Grant(grant string) {
	l.grants.add(grant)
	send(l, grantEvent{"grant", grant})
}

// Refusal records a refusal. One with a code ends the run; one without is of a
// redirect.
func (l *Log) Refusal(code, effect string, line int32) {
	r := refusal{nullable(code), nullable(effect), line, code != ""}
	l.refusals.add(r)
	l.refused = r.Stopped
	send(l, refusalEvent{"refusal", r})
}

// Declassify records a call of declassify.
func (l *Log) Declassify(reason string, line int32) {
	l.declassify(declassification{Reason: reason, Line: line})
}

// maxKeys is the most fingerprints that one line may name.
const maxKeys = 16

// Sign records an HMAC, with the fingerprint of its key.
func (l *Log) Sign(key string, line int32) {
	sum := sha256.Sum256([]byte("sabline key fingerprint\x00" + key))
	d := declassification{lang.HMACReason, line, hex.EncodeToString(sum[:6])}
	switch {
	case l.declassifications[d] > 0:
	case l.keys[line] == maxKeys:
		d.KeyFingerprint = "many"
	default:
		l.keys.add(line)
	}
	l.declassify(d)
}

func (l *Log) declassify(d declassification) {
	l.declassifications.add(d)
	send(l, declassifyEvent{"declassify", d})
}

// Tool records a call that is about to be sent.
func (l *Log) Tool(tool string, line int32, secret bool, heldTo []string) {
	for _, grant := range heldTo {
		l.grants.add(grant)
	}
	if len(heldTo) == 0 {
		l.grants.add("tool:" + tool)
	}
	// A pattern is UTF-8, which never has the byte that joins them here.
	p := &l.statement.Predicate
	call := toolCall{tool, line, secret, heldTo}
	key := toolCallKey{tool, line, strings.Join(heldTo, "\xff")}
	if l.toolCalls == nil {
		l.toolCalls = map[toolCallKey]int{}
	}
	if _, seen := l.toolCalls[key]; !seen {
		l.toolCalls[key] = len(p.ToolCalls)
		p.ToolCalls = append(p.ToolCalls, toolCallTally{toolCall: call})
	}
	p.ToolCalls[l.toolCalls[key]].Times++
	p.ToolCeiling.CallsUsed++
	send(l, toolEvent{"tool", call})
}

// Cost records what the tool calls so far have cost in all.
func (l *Log) Cost(total float64) { l.statement.Predicate.ToolCeiling.CostUsed = cost(total) }

// Taint records that an untrusted answer narrowed the budget to this one.
func (l *Log) Taint(line int32, budget string) {
	l.statement.Predicate.Tainted = &taint{line, budget}
	send(l, taintEvent{"taint", taint{line, budget}})
}

// list puts the tallies in the receipt, in order.
func (t *tallies) list(p *predicate) {
	for grant, times := range t.grants {
		p.GrantsUsed = append(p.GrantsUsed, grantTally{grant, times})
	}
	slices.SortFunc(p.GrantsUsed, func(a, b grantTally) int { return cmp.Compare(a.Grant, b.Grant) })

	for r, times := range t.refusals {
		p.Refusals = append(p.Refusals, refusalTally{r, times})
	}
	slices.SortFunc(p.Refusals, func(a, b refusalTally) int {
		// Only one has a code, and it comes first on its line.
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(b.Code, a.Code))
	})

	for d, times := range t.declassifications {
		p.Declassifications = append(p.Declassifications, declassificationTally{d, times})
	}
	slices.SortFunc(p.Declassifications, func(a, b declassificationTally) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.KeyFingerprint, b.KeyFingerprint))
	})

	slices.SortStableFunc(p.ToolCalls, func(a, b toolCallTally) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Tool, b.Tool))
	})
}
