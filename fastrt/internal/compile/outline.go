package compile

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/types"
)

// An outline is what is known of a function before any code is made: enough to
// say which calls may be inlined.
//
// An inlined call does not count towards the limit on depth. So a call is inlined
// only where that limit is out of reach: the caller is shallow, and the callee is
// small, which rules out recursion and function values above and below it.
type outline struct {
	fn      *ir.Func
	callees []*outline // one for each call
	callers []*outline // likewise
	applies bool       // whether it calls a function value

	size    int  // in statements and expressions, not counting those of callees
	inlined int  // what inlining its small callees adds to that
	height  int  // how many calls may be active below it
	bounded bool // whether its height is known

	depth   int  // how many calls may be active above it
	shallow bool // whether that is known, and at most maxInlineDepth
	small   bool // whether it is inlined in a shallow caller

	usage *usage // nil until it is needed
}

const (
	maxInlineSize = 160 // of a small function, with all that is inlined in it
	// The sum of these is well within the limit on depth.
	maxInlineDepth  = 500
	maxInlineHeight = 500
)

// outlines returns the outline of each function that roots can reach.
func outlines(roots []*ir.Func) map[*ir.Func]*outline {
	byFunc := map[*ir.Func]*outline{}
	var all []*outline
	find := func(fn *ir.Func) *outline {
		if byFunc[fn] == nil {
			byFunc[fn] = &outline{fn: fn}
			all = append(all, byFunc[fn])
		}
		return byFunc[fn]
	}
	for _, root := range roots {
		find(root)
	}
	for i := 0; i < len(all); i++ { // measuring one may add others
		all[i].measure(find)
	}
	callers := func(o *outline) []*outline { return o.callers }
	callees := func(o *outline) []*outline { return o.callees }
	for _, o := range inOrder(all, callers, callees) {
		o.settleDepth()
	}
	for _, o := range inOrder(all, callees, callers) {
		o.settleHeight()
	}
	return byFunc
}

// measure finds the size and the callees of o.
func (o *outline) measure(find func(*ir.Func) *outline) {
	var v ir.Visitor
	v.Stmt = func(s ir.Stmt) bool {
		o.size++
		if loop, ok := s.(*ir.While); ok { // whose test is emitted twice
			v.Exprs(loop.Cond)
			v.Clauses(loop.Invariants)
		}
		return true
	}
	v.Expr = func(e ir.Expr) bool {
		o.size++
		switch e := e.(type) {
		case *ir.Call:
			callee := find(e.Func)
			o.callees = append(o.callees, callee)
			callee.callers = append(callee.callers, o)
		case *ir.List:
			o.size += len(e.Items) // each is pushed
		case *ir.Closure:
			find(e.Func)
		case *ir.Apply:
			o.applies = true
		case *ir.Builtin:
			o.applies = o.applies || isQuantifier(e.Builtin)
		}
		return true
	}
	o.size = 1
	v.Func(o.fn)
}

// inOrder sorts all so that each comes after those that are before it. It leaves
// out any that is in a cycle, or comes after one.
func inOrder(all []*outline, before, after func(*outline) []*outline) (sorted []*outline) {
	waiting := make(map[*outline]int, len(all))
	for _, o := range all {
		waiting[o] = len(before(o))
		if waiting[o] == 0 {
			sorted = append(sorted, o)
		}
	}
	for i := 0; i < len(sorted); i++ {
		for _, next := range after(sorted[i]) {
			waiting[next]--
			if waiting[next] == 0 {
				sorted = append(sorted, next)
			}
		}
	}
	return sorted
}

func (o *outline) settleDepth() {
	o.shallow = !o.fn.AsValue
	for _, caller := range o.callers {
		o.depth = max(o.depth, caller.depth+1)
		o.shallow = o.shallow && caller.shallow && o.depth <= maxInlineDepth
	}
}

func (o *outline) settleHeight() {
	o.bounded = !o.applies
	for _, callee := range o.callees {
		o.height = max(o.height, callee.height+1)
		o.bounded = o.bounded && callee.bounded && o.height <= maxInlineHeight
	}
	o.inlined = o.growth()
	o.small = o.bounded && o.size+o.inlined <= maxInlineSize && (o.fn.Type.Last() == types.Unit || ends(o.fn.Body))
}

// growth returns what inlining the small callees of o adds to its size.
func (o *outline) growth() (n int) {
	for _, callee := range o.callees {
		if callee.small {
			n += callee.size + callee.inlined
		}
	}
	return n
}

// ends reports whether every path through a block returns or fails.
func ends(block []ir.Stmt) bool {
	if len(block) == 0 {
		return false
	}
	switch s := block[len(block)-1].(type) {
	case *ir.Return, *ir.Fail:
		return true
	case *ir.If:
		return ends(s.Then) && ends(s.Else)
	case *ir.Check:
		return ends(s.Ok) && ends(s.Failed)
	}
	return false
}
