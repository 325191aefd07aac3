package corpus

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/seeded"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/protocol"
)

// hostileCase holds source to agreement, and to the law that any problem has a
// code, a file and a line. A crash or a hang is a finding of itself.
func hostileCase(id, source string) Case {
	c := edited(casefile.New(id), id, []byte(source), laws.CheckTrial)
	c.Trials[0].Laws = []gate.Law{{Stage: stage.Laws, Name: "a problem has a code and a position", Check: func(seen gate.Observation) *gate.Breach {
		reply, err := observed.DecodeReply[protocol.CheckReply](seen[stage.Checks])
		if err != nil {
			return laws.Unreadable(err)
		}
		for _, p := range reply.Problems {
			if len(p.Code) != len("E000") || p.File == "" || p.Line < 1 {
				return &gate.Breach{At: "a problem", Want: "E000 main.vel:1 or the like", Got: observed.Position(p)}
			}
		}
		return nil
	}}}
	return c
}

func TestNoRepetitionOverflowsAStack(t *testing.T) {
	var cases []Case
	for _, shape := range [][2]string{
		{"", "fn f() { "}, {"", `import "main.vel" `}, {"record R { a: ", "List of "}, {"fn f(a: ", "fn("},
		{"fn f() -> ", "fn() -> "}, {"fn f(a: ", "Map of Int to "}, {"fn f(a: ", "Secret of List of "},
		{"fn f() requires ", "fn() -> Bool requires "}, {"fn f() uses io", ", io"},
	} {
		cases = append(cases, hostileCase(shape[0]+shape[1], shape[0]+strings.Repeat(shape[1], 50_000)))
	}
	for _, unit := range []string{
		"(", "[", "{", "{1: ", "-", "not ", "try ", "f(", "a.f(", "R(a: ", "a.", "1 + ", "(1 + ", "1 * 2 + ", "a or b and ",
		"if a { ", "if a { } else ", "while a { ", "while a invariant ", "for i in ", "for i in a { ", "check f() { ok { ", "check ",
		"fn() -> Int { ", "fn() -> Int { return ", "if fn() -> Int { ", "9", "1.", `"\\`, "// \r",
	} {
		cases = append(cases, hostileCase(unit, "fn main() { "+strings.Repeat(unit, 50_000)))
	}
	expectGreen(t, cases)
}

func TestNoJumbleOfTokensOrBytesBreaksARuntime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	written := must(embeddedCases())
	var cases []Case
	for i := range 2000 {
		// Splice the start of one program to the end of another, with a few stray bytes between.
		a, b := seeded.Pick(r, written).Program(), seeded.Pick(r, written).Program()
		stray := make([]byte, r.IntN(3))
		for j := range stray {
			stray[j] = byte(r.IntN(140))
		}
		cases = append(cases, hostileCase(fmt.Sprint("jumble-", i), fmt.Sprintf("%s%s%s", a[:r.IntN(len(a)+1)], stray, b[r.IntN(len(b)+1):])))
	}
	expectGreen(t, cases)
}

func TestASourceOverTheLimitIsRefused(t *testing.T) {
	padded := func(id string, size int) *casefile.Written {
		w, program := casefile.New(id), inMain("")
		w.Sources = []protocol.File{{Path: side.DefaultEntry, Data: []byte(program + strings.Repeat(" ", size-len(program)))}}
		return w
	}
	at, past := padded("at", protocol.MaxSource), padded("past", protocol.MaxSource+1)
	at.Stdout, past.Refused = []byte("ok\n"), "E102 main.vel:1"
	expectGreen(t, []Case{at.Whole(), past.Whole()})
}
