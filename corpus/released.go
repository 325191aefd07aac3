package corpus

import (
	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/protocol"
)

// These are the released names of code under internal/sabline, which documents each in full.

type (
	// A Case is a case for sides that speak the exec protocol.
	Case = side.Case
	// A Request is what a [Side] is asked.
	Request = side.Request
	// A Side is a command that speaks the exec protocol.
	Side = side.Side
	// An Input is a program, or a budget, with all that its case gives it and
	// nothing that the case expects. Its fields are settings of docs/sabline/cases.md.
	Input side.Input
)

// Stages returns every stage, in the order of a report.
func Stages() []gate.Stage { return stage.All() }

// Masks returns the masks of the only fields that two runtimes may write differently.
func Masks() []gate.Mask { return stage.Masks() }

// Ops returns the ops that a side must offer, unless they are waived.
func Ops() []protocol.Op { return stage.Ops() }

// Load returns the cases at paths. A file named *.txtar is a case file, and
// any other is a program. A directory gives each *.txtar and *.vel below it.
func Load(paths ...string) ([]Case, error) { return casefile.Load(paths...) }

// Parsing returns a case that calls parsed with the tree of source, if both
// sides give it the same one.
func Parsing(source []byte, parsed func(file *gen.Node)) Case { return laws.Parsing(source, parsed) }

// Budget returns the input of a budget request.
func Budget(allow string, meet, within *string) *Input {
	return (*Input)(side.Budget(allow, meet, within))
}

// FromSample returns the input of a generator's sample.
func FromSample(s *gen.Sample) *Input { return (*Input)(side.FromSample(s)) }

// InputOf returns a copy of the input that a case was made from, or nil if it has none.
func InputOf(c *Case) *Input { return (*Input)(side.InputOf(c)) }

// Clone returns a copy of in whose lists and environment may be changed.
func (in *Input) Clone() *Input { return (*Input)((*side.Input)(in).Clone()) }

// Case returns the case that holds in to agreement and to every law.
func (in *Input) Case(id string) Case { return laws.Case((*side.Input)(in), id) }

// CaseFile returns a case file whose one case, of the given name, is [Input.Case].
// comment goes at its head.
func (in *Input) CaseFile(name, comment string) ([]byte, error) {
	return casefile.Format((*side.Input)(in), name, comment)
}
