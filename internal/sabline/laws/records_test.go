package laws

import (
	"testing"

	"lockstep/gate"
	"lockstep/internal/sabline/stage"
)

func TestVerdictsAreHeldToTheEnd(t *testing.T) {
	const (
		passed   = `{"test":{"name":"test_a","passed":true}}` + "\n"
		returned = `{"test":{"name":"test_b","returned":"false"}}` + "\n"
	)
	end := func(document, tests string) string {
		return `{"end":{"document":{` + document + `},"tests":` + tests + "}}\n"
	}
	for frames, at := range map[string]string{
		passed + end(`"exit":0`, "1"):                              "",
		passed + returned + end(`"exit":1`, "2"):                   "",
		passed + end(`"exit":3`, "2"):                              "",
		passed + end(`"error":{"code":"E615"},"exit":1`, "2"):      "",
		passed + end(`"error":{"code":"E403"},"exit":1`, "2"):      "the error that ended the tests",
		passed + end(`"exit":1`, "1"):                              "the ending",
		returned + passed + end(`"exit":0`, "2"):                   "the ending",
		end(`"exit":0`, "0"):                                       "the ending",
		passed + passed + end(`"exit":0`, "1"):                     "the number of verdicts",
		`{"test":{"name":"test_a"}}` + "\n" + end(`"exit":1`, "1"): "the results of test_a",
		`{"event":{}}` + "\n" + passed + end(`"exit":0`, "1"):      "the receipts and events",
	} {
		got := ""
		if breach := verdictsTally().Check(gate.Observation{stage.Tests: []byte(frames)}); breach != nil {
			got = breach.At
		}
		if got != at {
			t.Errorf("the breach is at %q, want %q, in\n%s", got, at, frames)
		}
	}
}
