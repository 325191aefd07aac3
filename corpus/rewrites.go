package corpus

import (
	"cmp"
	"hash/crc64"
	"math"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sys/printable"
	"lockstep/protocol"
)

// withRewrites makes a run that was clear of the limits go on to the same run of
// each rewritten program, which must end the same way.
func (g *Input) withRewrites(t trial, rewrites ...gen.Rewrite) trial {
	then := t.Then
	t.Then = func(seen gate.Observation) (trials []trial) {
		if then != nil {
			trials = then(seen)
		}
		first, err := decodeRun(seen)
		if err != nil || !first.clearOfLimits() {
			return trials
		}
		return append(trials, g.treeTrial(func(file *gen.Node) (trials []trial) {
			for _, rewrite := range rewrites {
				trials = append(trials, g.rewritten(rewrite, file, first))
			}
			return trials
		}))
	}
	return t
}

// clearOfLimits reports whether the program ran, and met no limit on its steps,
// its size or its depth, and no stop file.
func (r *run) clearOfLimits() bool {
	return r.StepsUsed != nil && *r.StepsUsed > 0 && r.Document.Stopped == nil && !r.met("E609", "E611", "E615")
}

// treeTrial parses the entry file, and goes on with its tree if it has one.
func (g *Input) treeTrial(then func(file *gen.Node) []trial) trial {
	t := g.parseTrial()
	t.Name = "parse for its tree"
	t.Laws = []gate.Law{{Stage: laws, Name: "a tree has the grammar's shape", Check: func(seen gate.Observation) *gate.Breach {
		if _, err := decodeTree(seen); err != nil {
			return unreadable(err)
		}
		return nil
	}}}
	t.Then = func(seen gate.Observation) []trial {
		if file, _ := decodeTree(seen); file != nil {
			return then(file)
		}
		return nil
	}
	return t
}

// decodeTree returns the tree of a parse, or nil if the file has a problem.
func decodeTree(seen gate.Observation) (*gen.Node, error) {
	reply, err := decodeReply[protocol.ParseReply](seen[parsers])
	if err != nil || reply.Problem != nil {
		return nil, err
	}
	rows := make([]gen.Row, len(reply.Tree))
	for i, n := range reply.Tree {
		rows[i] = gen.Row{Depth: n.Depth, Kind: n.Kind, Text: n.Text}
	}
	return gen.Tree(rows)
}

// Parsing returns a case that calls parsed with the tree of source, if both
// sides give it the same one.
func Parsing(source []byte, parsed func(file *gen.Node)) Case {
	g := defaults()
	g.addSource(g.Entry, string(source))
	return g.gateCase("parse", g.treeTrial(func(file *gen.Node) []trial {
		parsed(file)
		return nil
	}))
}

// headroom is how many times its limits a rewritten program may spend, since
// its extra calls are steps.
const headroom = 1000

func (g *Input) rewritten(rewrite gen.Rewrite, file *gen.Node, first *run) trial {
	source := rewrite.Apply(gen.FromSeed(crc64.Checksum(g.program(), crc64.MakeTable(crc64.ISO)), 0), file)
	other := *g
	other.Sources = slices.Insert(slices.Clone(g.Sources), 0, protocol.File{Path: g.Entry, Data: []byte(source)})
	other.Steps = min(g.Steps, math.MaxInt64/headroom) * headroom
	other.StopFile = "" // its extra steps might reach a look for it
	t := other.runTrial()
	t.Name, t.Ending = t.Name+" after "+rewrite.Name, nil
	t.Laws = []gate.Law{runLaw(laws, rewrite.Name+" changes nothing", func(r *run, _ gate.Observation) *gate.Breach {
		if r.met("E609") && *first.StepsUsed >= maxDepth {
			return nil // an extra call was the one too deep
		}
		breach := cmp.Or(
			differ("the error's code", first.code(), r.code()),
			differ("the exit status", orNull(first.Document.Exit), orNull(r.Document.Exit)),
			differText("standard output", first.output(codeOnly), r.output(codeOnly)),
		)
		if breach != nil {
			breach.Want += "\nof the program as rewritten:\n" + printable.Clip(source, 4<<10)
		}
		return breach
	})}
	return t
}

// maxDepth is how many calls may be active at once.
const maxDepth = 2000
