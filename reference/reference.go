// Package reference is the tree-walking runtime of Sabline. It is written to be
// obviously right rather than fast: where the two runtimes disagree and the
// rules do not say, this one is right.
//
// [Serve] is all that it exports. A program goes through these packages under
// internal:
//
//	syntax    source text to a tree
//	loader    the entry file and its imports to one program
//	check     the static rules, with types and flow
//	interp    the run, with value, builtin, meter and budget
//	receipt   the record of the run
package reference

import (
	"io"

	"lockstep/protocol"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/check"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
)

// name is what the runtime calls itself in its greeting and its receipts.
const name = "lockstep-reference"

// Serve speaks the exec protocol on in and out until in ends.
func Serve(in io.Reader, out io.Writer) error {
	server := protocol.Server{
		Name:    name,
		Version: protocol.Release,
		Parse:   parseOp,
		Check:   checkOp,
		Budget:  budgetOp,
		Tables:  tablesOp,
		Run:     runOp,
	}
	return server.Serve(in, out)
}

func parseOp(req *protocol.Request) protocol.ParseReply {
	file, bad := loader.Entry(req)
	if bad != nil {
		return protocol.ParseReply{Problem: new(onWire(bad))}
	}
	return protocol.ParseReply{Tree: syntax.Rows(file)}
}

func checkOp(req *protocol.Request) protocol.CheckReply {
	program, _, bad := loader.Load(req)
	if bad != nil {
		return protocol.CheckReply{Problems: []protocol.Problem{onWire(bad)}}
	}
	return protocol.CheckReply{Problems: allOnWire(check.File(program))}
}

func budgetOp(req *protocol.Request) protocol.BudgetReply {
	granted, err := budgetOf(req)
	if err != nil {
		return protocol.BudgetReply{Invalid: err.Error()}
	}
	return protocol.BudgetReply{Canonical: new(granted.String())}
}

func tablesOp() protocol.TablesReply { return protocol.TablesReply{Builtins: builtin.Table()} }

func budgetOf(req *protocol.Request) (*budget.Budget, error) {
	if req.Allow == nil {
		return budget.Parse(budget.Default, req.Deny)
	}
	return budget.Parse(*req.Allow, req.Deny)
}

func onWire(p *problem.Problem) protocol.Problem {
	return protocol.Problem{Code: p.Code, Message: p.Text, Fixes: p.Fixes, File: p.File, Line: p.Line}
}

func allOnWire(problems []*problem.Problem) []protocol.Problem {
	all := make([]protocol.Problem, len(problems))
	for i, p := range problems {
		all[i] = onWire(p)
	}
	return all
}
