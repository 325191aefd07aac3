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
//	loops     the verdict on each loop, for a strict check and for audit
//	policy    the budget, profile, ceilings and manifest that bind a run
//	interp    the run, with value, builtin and meter
//	guard     each decision of the policy, as the run asks for it
//	receipt   the record of the run
package reference

import (
	"io"

	"lockstep/protocol"
	"lockstep/reference/internal/audit"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/check"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/loops"
	"lockstep/reference/internal/policy"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/value"
)

// name is what the runtime calls itself in its greeting and its receipts.
const name = "lockstep-reference"

// Serve speaks the exec protocol on in and out until in ends, or until it has
// answered a request that changes the process for good, as confinement does.
func Serve(in io.Reader, out io.Writer) error {
	server := protocol.Server{
		Name:     name,
		Version:  protocol.Release,
		Features: []protocol.Feature{protocol.FeatureCalls},
		Parse:    parseOp,
		Check:    checkOp,
		Budget:   budgetOp,
		Tables:   tablesOp,
		Run:      runOp,
		Test:     testOp,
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
		reply := protocol.CheckReply{Problems: []protocol.Problem{onWire(bad)}}
		if req.Audit {
			reply.Audit = audit.Unloaded(reply.Problems)
		}
		return reply
	}
	problems := check.File(program)
	verdicts := loops.Judge(program)
	if req.Strict && len(problems) == 0 {
		problems = loops.Problems(verdicts)
	}
	reply := protocol.CheckReply{Problems: allOnWire(problems)}
	if req.Audit {
		reply.Audit = audit.Of(program, reply.Problems, verdicts)
		for _, loop := range verdicts {
			reply.Loops = append(reply.Loops, protocol.Loop{Function: loop.In.Name, Line: loop.Line(), Verdict: string(loop.Verdict)})
		}
	}
	return reply
}

func budgetOp(req *protocol.Request) protocol.BudgetReply {
	reply, err := describeBudget(req)
	if err != nil {
		return protocol.BudgetReply{Invalid: err.Error()}
	}
	return reply
}

// describeBudget answers a budget request. The error says why it is invalid.
func describeBudget(req *protocol.Request) (reply protocol.BudgetReply, err error) {
	rules, err := policy.Settle(req)
	if err != nil {
		return reply, err
	}
	if req.Meet != nil {
		other, err := budget.Parse(*req.Meet, req.Dir)
		if err != nil {
			return reply, err
		}
		rules.Budget = budget.Meet(rules.Budget, other)
	}
	if req.Within != nil {
		outer, err := budget.Parse(*req.Within, req.Dir)
		if err != nil {
			return reply, err
		}
		if excess := rules.Budget.Excess(outer); excess != nil {
			reply.Outside = excess.String()
		}
	}
	reply.Canonical = new(rules.Budget.String())
	reply.Grants = rules.Budget.Parts()
	reply.OSPolicy = new(rules.OS(true))
	if rules.Profile != "" {
		reply.Profile = &rules.Profile
	}
	for _, ceiling := range rules.Ceilings {
		reply.Ceilings = append(reply.Ceilings, ceiling.Ceiling)
	}
	if refusal, _ := rules.Refusal(); refusal != nil {
		reply.Refusal = new(onWire(refusal))
	}
	if rules.Manifest != nil {
		reply.Tools = rules.Manifest.Names()
	}
	return reply, nil
}

func tablesOp() protocol.TablesReply {
	return protocol.TablesReply{Builtins: builtin.Table(), Currencies: value.Currencies()}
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
