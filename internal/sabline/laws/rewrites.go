package laws

import (
	"cmp"
	"hash/crc64"
	"math"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/printable"
	"lockstep/protocol"
)

// WithRewrites makes a run that was clear of the limits go on to the same run of
// each rewritten program, which must end the same way.
func WithRewrites(in *side.Input, t side.Trial, rewrites ...gen.Rewrite) side.Trial {
	then := t.Then
	t.Then = func(seen gate.Observation) (trials []side.Trial) {
		if then != nil {
			trials = then(seen)
		}
		first, err := observed.DecodeRun(seen)
		if err != nil || !first.ClearOfLimits() {
			return trials
		}
		return append(trials, treeTrial(in, func(file *gen.Node) (trials []side.Trial) {
			for _, rewrite := range rewrites {
				trials = append(trials, rewritten(in, rewrite, file, first))
			}
			return trials
		}))
	}
	return t
}

// treeTrial parses the entry file, and goes on with its tree if it has one.
func treeTrial(in *side.Input, then func(file *gen.Node) []side.Trial) side.Trial {
	t := ParseTrial(in)
	t.Name = "parse for its tree"
	t.Laws = []gate.Law{{Stage: stage.Laws, Name: "a tree has the grammar's shape", Check: func(seen gate.Observation) *gate.Breach {
		if _, err := decodeTree(seen); err != nil {
			return Unreadable(err)
		}
		return nil
	}}}
	t.Then = func(seen gate.Observation) []side.Trial {
		if file, _ := decodeTree(seen); file != nil {
			return then(file)
		}
		return nil
	}
	return t
}

// decodeTree returns the tree of a parse, or nil if the file has a problem.
func decodeTree(seen gate.Observation) (*gen.Node, error) {
	reply, err := observed.DecodeReply[protocol.ParseReply](seen[stage.Parsers])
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
func Parsing(source []byte, parsed func(file *gen.Node)) side.Case {
	in := side.Defaults()
	in.AddSource(in.Entry, string(source))
	return in.Case("parse", treeTrial(&in, func(file *gen.Node) []side.Trial {
		parsed(file)
		return nil
	}))
}

// headroom is how many times its limits a rewritten program may spend, since
// its extra calls are steps.
const headroom = 1000

func rewritten(in *side.Input, rewrite gen.Rewrite, file *gen.Node, first *observed.Run) side.Trial {
	source := rewrite.Apply(gen.FromSeed(crc64.Checksum(in.Program(), crc64.MakeTable(crc64.ISO)), 0), file)
	other := *in
	other.Sources = slices.Insert(slices.Clone(in.Sources), 0, protocol.File{Path: in.Entry, Data: []byte(source)})
	other.Steps = min(in.Steps, math.MaxInt64/headroom) * headroom
	other.StopFile = "" // its extra steps might reach a look for it
	t := RunTrial(&other)
	t.Name += " after " + rewrite.Name
	t.Ending = nil
	t.Laws = []gate.Law{OfRun(stage.Laws, rewrite.Name+" changes nothing", func(r *observed.Run, _ gate.Observation) *gate.Breach {
		if r.Met("E609") && *first.StepsUsed >= maxDepth {
			return nil // an extra call was the one too deep
		}
		breach := cmp.Or(
			Differ("the error's code", first.Code(), r.Code()),
			Differ("the exit status", orNull(first.Document.Exit), orNull(r.Document.Exit)),
			DifferText("standard output", first.Output(codeOnly), r.Output(codeOnly)),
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

// codeOnly spells a problem without its place, which a rewrite moves.
func codeOnly(p protocol.Problem) string { return p.Code }
