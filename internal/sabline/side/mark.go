package side

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/ospolicy"
	"lockstep/internal/sabline/stage"
	"lockstep/protocol"
)

var grantEscapes = strings.NewReplacer(",", "%2C", "@", "%40", "[", "%5B", "]", "%5D", "%", "%25")

// fillBudget returns a budget's text with dir for gate.RootMark.
func fillBudget(budget, dir string) string {
	return strings.ReplaceAll(budget, gate.RootMark, grantEscapes.Replace(dir))
}

// Mark implements [gate.Marker]. It puts the mark for dir wherever that is escaped,
// and so hidden from the gate. The right digest of a policy that has dir in it
// becomes that of the policy with the mark. A wrong one is left as it is.
func (*Request) Mark(seen gate.Observation, dir string) {
	for _, spelling := range escapedSpellings(dir) {
		for s, text := range seen {
			seen[s] = bytes.ReplaceAll(text, []byte(spelling), []byte(gate.RootMark))
		}
	}
	if !bytes.Contains(seen[stage.Receipts], []byte(gate.RootMark)) {
		return
	}
	if budget, ok := observed.RecordedBudget(seen[stage.Receipts]); ok {
		written := ospolicy.Digest(fillBudget(budget, dir))
		marked := ospolicy.Digest(budget)
		for _, s := range []gate.Stage{stage.Receipts, stage.Streams} {
			seen[s] = bytes.ReplaceAll(seen[s], written, marked)
		}
	}
}

// escapedSpellings returns the ways other than itself in which an observation can
// hold dir: as a path or a grant; in a frame, in JSON inside a frame, or in a listing
// of files.
func escapedSpellings(dir string) []string {
	needsEscape := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\%,@[]`, r) }
	if !strings.ContainsFunc(dir, needsEscape) {
		return nil
	}
	inJSON := func(text string) string {
		quoted, _ := protocol.Marshal(text) // a string always can be
		return string(quoted[1 : len(quoted)-1])
	}
	var spellings []string
	for _, text := range []string{dir, grantEscapes.Replace(dir)} {
		listed := strconv.Quote(text)
		printed, _ := jsontext.AppendQuote(nil, text) // as json_of has it, which is not ASCII only
		spellings = append(spellings, inJSON(string(printed[1:len(printed)-1])), inJSON(text), listed[1:len(listed)-1])
	}
	return spellings
}
