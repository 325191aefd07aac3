package protocol

// BytecodeReply ends a "bytecode" request. There are no routines if there are
// problems.
type BytecodeReply struct {
	Problems []Problem `json:"problems"`
	Routines []Routine `json:"routines"`
}

// A Routine is the code that a function or a lambda compiles to.
type Routine struct {
	Name      string        `json:"name"`
	File      string        `json:"file"`
	Registers int           `json:"registers"`
	Code      []Instruction `json:"code"` // jumps name positions in it, from 0
}

// An Instruction is described for a person, in its runtime's own notation.
type Instruction struct {
	File string `json:"file,omitzero"` // set if it was inlined from a file other than the routine's
	Line int    `json:"line"`
	Name string `json:"name"`
	Text string `json:"text"`
}
