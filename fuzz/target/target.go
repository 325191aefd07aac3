// Package target holds the functions that a coverage-guided fuzzer calls.
//
// Each makes a request of the fuzzer's bytes, puts it to both runtimes in this
// process, and panics if they differ or one of them panics. The panic's first line
// names the place and has no values in it. go-fuzz tells crashers apart by that
// line, so each place is reported once.
//
// [Program] and [Budgets] say what the bytes mean, so that a crasher can be made
// into a case of the gate.
//
// go-fuzz-build copies and rewrites all that this package depends on, so it imports
// neither the embedded cases nor the stand-in server.
package target

import (
	"bytes"
	"fmt"
	"math/big"
	"strings"

	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
)

// What a fuzz function tells go-fuzz about its input.
const (
	unwanted   = -1
	ordinary   = 0
	wellFormed = 1 // prefer it, and learn its syntax
)

// maxText bounds a source file or a budget. Longer ones reach no more code, and
// slow every mutation that descends from them.
const maxText = 64 << 10

// frozenTime is the clock that the gate gives every run.
const frozenTime = 1799051400

// FuzzProgram runs the sample that [Program] makes of data, or its tests.
func FuzzProgram(data []byte) int {
	s := Program(data)
	agreed(trial{request: runRequest(s), files: s.Data, answers: s.Answers})
	return ordinary
}

// FuzzSource parses and checks data as the file [gen.Entry]. It never runs it.
func FuzzSource(data []byte) int {
	if len(data) > maxText {
		return unwanted
	}
	sources := []protocol.File{{Path: gen.Entry, Data: data}}
	parsed := agreed(trial{request: protocol.Request{Op: protocol.OpParse, Path: gen.Entry, Sources: sources}})
	// The import root keeps a mutated import from reading this machine's files.
	agreed(trial{request: protocol.Request{Op: protocol.OpCheck, Path: gen.Entry, Sources: sources, ImportRoot: ".", Audit: true}})
	if bytes.HasPrefix(parsed, []byte(`{"end":{"problem":null`)) {
		return wellFormed
	}
	return ordinary
}

// FuzzBudget settles the budgets that [Budgets] finds in data.
func FuzzBudget(data []byte) int {
	if len(data) > maxText {
		return unwanted
	}
	allow, meet, within := Budgets(data)
	settled := agreed(trial{request: protocol.Request{Op: protocol.OpBudget, Allow: &allow, Meet: meet, Within: within}})
	if bytes.HasPrefix(settled, []byte(`{"end":{"invalid":`)) {
		return ordinary
	}
	return wellFormed
}

// spoilBytes is how much of an input is set aside for spoiling. It is fixed, so that a
// change to those bytes leaves the program under them as it was.
const spoilBytes = 32

// Program returns the sample that data stands for. If its first byte is in the top
// quarter, the sample is spoiled as the next 31 choose. If it is from 0xB0 to 0xC3, the
// sample is one of tests. The rest steer the generator.
func Program(data []byte) *gen.Sample {
	head := data[:min(len(data), spoilBytes)]
	generate := gen.Generate
	if len(head) > 0 && 0xB0 <= head[0] && head[0] <= 0xC3 {
		generate = gen.GenerateTests
	}
	s := generate(gen.FromBytes(data[len(head):]))
	if len(head) > 0 && head[0] >= 0xC0 {
		gen.Spoil(gen.FromBytes(head[1:]), s)
	}
	return s
}

// Budgets returns the budgets that data stands for: its first line, its second if
// it has one, and all that follows. An empty second line is no meet, so that within can
// be given alone. Invalid UTF-8 becomes U+FFFD, as it does in a request.
func Budgets(data []byte) (allow string, meet, within *string) {
	allow, rest, _ := strings.Cut(string(bytes.Runes(data)), "\n")
	second, third, found := strings.Cut(rest, "\n")
	if second != "" {
		meet = &second
	}
	if found {
		within = &third
	}
	return allow, meet, within
}

func runRequest(s *gen.Sample) protocol.Request {
	steps, size := gen.Limits(s)
	req := protocol.Request{
		Op: protocol.OpRun, Path: gen.Entry,
		Allow: s.Allow, Deny: s.Deny, Profile: s.Profile,
		Args: s.Args, Env: s.Env, Input: &s.Input,
		Seed: new(big.Int).SetUint64(s.Seed), FreezeTime: new(int64(frozenTime)),
		Steps: &steps, Size: &size, Stream: true,
		Confine: new(false), // true would confine the fuzzer itself
	}
	if s.Test {
		req.Op = protocol.OpTest
	}
	for _, f := range s.Sources {
		req.Sources = append(req.Sources, protocol.File{Path: f.Name, Data: []byte(f.Text)})
	}
	for i, text := range s.Ceilings {
		req.Ceilings = append(req.Ceilings, protocol.File{Path: fmt.Sprintf("ceiling%d.json", i+1), Data: []byte(text)})
	}
	if s.Manifest != "" {
		req.Manifest = &protocol.File{Path: "manifest.json", Data: []byte(s.Manifest)}
	}
	return req
}
