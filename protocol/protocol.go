// Package protocol is the wire format between a host and a Sabline runtime,
// lockstep.exec/1: one canonical JSON object a line, in each direction.
//
// A runtime fills in a [Server] and calls its Serve method. A host writes a
// [Request] and reads frames until one holds an "end". docs/sabline/spec/protocol.md is the
// specification.
//
// The package moves bytes and knows nothing of the language. Both runtimes use
// it, so anything decided here is something the gate cannot compare.
package protocol

const (
	// Name identifies this version of the protocol in a [Hello].
	Name = "lockstep.exec/1"

	// Release is the version of Lockstep.
	Release = "0.1.0"

	// ProducerURI is the producer.uri of every receipt and audit stream.
	ProducerURI = "pkg:golang/lockstep"

	// MaxFrame is the length in bytes of the longest line either end accepts.
	MaxFrame = 512 << 20

	// MaxSource is the length in bytes of the longest source file.
	MaxSource = 16 << 20

	// MaxPolicy is the length in bytes of the longest ceiling, profile or manifest.
	MaxPolicy = 1 << 20
)

// An Op is what a request asks for.
type Op string

// The ops, each with the type of its reply.
const (
	OpParse  Op = "parse"  // ParseReply
	OpCheck  Op = "check"  // CheckReply
	OpBudget Op = "budget" // BudgetReply
	OpTables Op = "tables" // TablesReply
	OpRun    Op = "run"    // RunReply
	OpTest   Op = "test"   // TestReply

	// OpBytecode is optional, and the gate never asks for it.
	OpBytecode Op = "bytecode" // BytecodeReply
)

// Hello is the first frame that a runtime writes.
type Hello struct {
	Protocol string `json:"protocol"`
	Name     string `json:"name"`
	Version  string `json:"version"`
	Ops      []Op   `json:"ops"`
	// Optimisations are those that a request may turn off, sorted.
	Optimisations []string `json:"optimisations,omitzero"`
	// Features are those that a request may ask for, sorted.
	Features []Feature `json:"features,omitzero"`
}

// A Response is what the host writes back to a "read", "ask" or "call" frame.
type Response struct {
	Line   *string `json:"line,omitzero"` // for input; nil at its end
	Answer *Answer `json:"answer,omitzero"`
}
