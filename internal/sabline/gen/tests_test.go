package gen

import (
	"testing"

	"lockstep/protocol"
)

func TestGeneratedTestsEndInEveryWay(t *testing.T) {
	const samples = 1000
	o := startOracle(t)
	refused := 0
	for i := range uint64(samples) {
		s := GenerateTests(FromSeed(9, i))
		checkSafety(t, s)
		var reply protocol.TestReply
		o.ask(o.request(protocol.OpTest, s), s.Answers, &reply)
		if reply.Document.Refused != nil {
			refused++
			t.Logf("sample %d: %+v", i, reply.Document.Problems()[0])
		}
	}
	ways := map[string]int{}
	for _, v := range o.verdicts {
		switch {
		case v.Passed:
			ways["passed"]++
		case v.Error != nil:
			ways["error"]++
		case v.Failed != nil:
			ways["failed"]++
		case v.Returned == "false":
			ways["false"]++
		default:
			ways["another type"]++
		}
	}
	t.Log(ways)
	for _, way := range []string{"passed", "error", "failed", "false", "another type"} {
		if ways[way] < samples/50 {
			t.Errorf("only %d tests ended as %q", ways[way], way)
		}
	}
	if refused > samples/100 {
		t.Errorf("%d of %d programs were refused", refused, samples)
	}
}
