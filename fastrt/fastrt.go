// Package fastrt is Sabline's bytecode runtime. Call [Serve].
//
// A program goes through the packages under internal in this order: syntax,
// load, check, compile, vm. docs/sabline/fastrt.md explains the design.
package fastrt

import (
	"io"
	"strconv"

	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/check"
	"lockstep/fastrt/internal/compile"
	"lockstep/fastrt/internal/currency"
	"lockstep/fastrt/internal/load"
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/policy"
	"lockstep/fastrt/internal/scalar"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/vm"
	"lockstep/protocol"
)

const name = "lockstep-fastrt"

// Serve answers the exec protocol's requests on in, until in ends.
func Serve(in io.Reader, out io.Writer) error {
	return newServer((*vm.Machine).Run).Serve(in, out)
}

func newServer(drive driver) *protocol.Server {
	return &protocol.Server{
		Name:          name,
		Version:       protocol.Release,
		Optimisations: optimisation.Names(),
		Features:      []protocol.Feature{protocol.FeatureCalls},

		Parse:    serveParse,
		Check:    serveCheck,
		Budget:   serveBudget,
		Tables:   serveTables,
		Run:      drive.serveRun,
		Test:     serveTest,
		Bytecode: serveBytecode,
	}
}

func serveParse(req *protocol.Request) protocol.ParseReply {
	file, problem := load.Entry(req)
	if problem != nil {
		return protocol.ParseReply{Problem: problem}
	}
	return protocol.ParseReply{Tree: appendRows(nil, file.Decls, 0)}
}

// appendRows lists nodes and all below them as the protocol shows a tree.
func appendRows(rows []protocol.Node, nodes []*syntax.Node, depth int) []protocol.Node {
	for _, n := range nodes {
		text, kids := n.Text, n.Kids
		switch {
		case n.Kind.IsType():
			text, kids = n.Spelling(), nil
		case n.Kind.IsClause():
			text = syntax.ClauseText(n)
		case n.Kind == syntax.Float:
			value, _ := strconv.ParseFloat(text, 64) // too large is an infinity
			text = scalar.FormatFloat(value)
		}
		rows = append(rows, protocol.Node{Depth: depth, Kind: n.Kind.String(), Line: int(n.Line), Text: text})
		rows = appendRows(rows, kids, depth+1)
	}
	return rows
}

func serveCheck(req *protocol.Request) protocol.CheckReply {
	program, problem := load.Load(req)
	if problem == nil {
		return check.File(program, req)
	}
	reply := protocol.CheckReply{Problems: []protocol.Problem{*problem}}
	if req.Audit {
		reply.Audit = check.BlankAudit(reply.Problems)
	}
	return reply
}

func serveBytecode(req *protocol.Request) protocol.BytecodeReply {
	program, problem := load.Load(req)
	if problem != nil {
		return protocol.BytecodeReply{Problems: []protocol.Problem{*problem}}
	}
	funcs, problems := check.Functions(program)
	return protocol.BytecodeReply{Problems: problems, Routines: compile.Listing(funcs, compilation(req, new(builtin.World)))}
}

func serveBudget(req *protocol.Request) protocol.BudgetReply {
	p, err := policy.Settle(req)
	var meet, within *budget.Budget
	if err == nil && req.Meet != nil {
		meet, err = p.Parse(*req.Meet)
	}
	if err == nil && req.Within != nil {
		within, err = p.Parse(*req.Within)
	}
	if err != nil {
		return protocol.BudgetReply{Invalid: err.Error()}
	}
	if meet != nil {
		p.Budget = p.Budget.Meet(meet)
	}
	reply := protocol.BudgetReply{Canonical: new(p.Budget.String()), Grants: p.Budget.Describe(), OSPolicy: new(p.Budget.OSPolicy(true))}
	if p.Profile != "" {
		reply.Profile = &p.Profile
	}
	if within != nil {
		if excess := p.Budget.Excess(within); excess != nil {
			reply.Outside = excess.String()
		}
	}
	for _, c := range p.Ceilings {
		reply.Ceilings = append(reply.Ceilings, c.Ceiling)
	}
	reply.Refusal, _ = p.AskCeilings()
	if p.Manifest != nil {
		reply.Tools = p.Manifest.Names
	}
	return reply
}

func serveTables() protocol.TablesReply {
	reply := protocol.TablesReply{Currencies: map[string]int{}}
	for c := range currency.Currency(currency.Count) {
		reply.Currencies[c.Code()] = c.Digits()
	}
	for _, b := range builtin.All() {
		reply.Builtins = append(reply.Builtins, protocol.Builtin{Name: b.Name, Effect: b.Effect, CanFail: b.Fallible})
	}
	return reply
}
