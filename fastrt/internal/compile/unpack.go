package compile

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/types"
)

// A record variable is unpacked if no record need ever be made for it: it is
// only given records that are built on the spot, and only its fields are read.
// Each field is then a variable of its own, in declared order from its home.

// maxUnpacked is the most fields in a record that is unpacked.
const maxUnpacked = 8

// A usage says how a function uses its variables, supposing that it inlines.
type usage struct {
	vars   []variableUsage // by slot
	builds bool            // whether each "return" builds its record on the spot
}

type variableUsage struct {
	whole   bool // whether more than a field of it is read
	given   bool // whether it is given a record that exists already
	inCalls bool // whether it is passed to a small function, or given the result of one
}

func (c *compiler) usage(fn *ir.Func) *usage {
	o := c.outlines[fn]
	if o.usage != nil {
		return o.usage
	}
	u := &usage{vars: make([]variableUsage, len(fn.Vars)), builds: len(fn.Ensures) == 0}
	var v ir.Visitor
	shown := func(clauses []*ir.Clause) {
		for _, clause := range clauses {
			for _, variable := range clause.Shown {
				u.vars[variable.Var.Slot].whole = true
			}
		}
	}
	v.Stmt = func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Bind:
			_, isCall := s.Value.(*ir.Call)
			use := &u.vars[s.Var.Slot]
			use.given = use.given || !c.buildsIfInlined(s.Value)
			use.inCalls = use.inCalls || isCall
		case *ir.Check:
			if s.Value != nil {
				u.vars[s.Value.Slot].given = true
			}
		case *ir.Return:
			u.builds = u.builds && c.buildsIfInlined(s.Value)
		case *ir.While:
			shown(s.Invariants)
		}
		return true
	}
	v.Expr = func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Read:
			u.vars[e.Var.Slot].whole = true
		case *ir.Select:
			_, ofVariable := e.X.(*ir.Read)
			return !ofVariable
		case *ir.Call:
			for i, arg := range e.Args {
				if variable, ok := arg.(*ir.Read); ok && c.outlines[e.Func].small && c.onlySelects(e.Func, e.Func.Vars[i]) {
					u.vars[variable.Var.Slot].inCalls = true
				} else {
					v.Exprs(arg)
				}
			}
			return false
		}
		return true
	}
	v.Func(fn)
	shown(fn.Requires)
	shown(fn.Ensures)
	o.usage = u
	return u
}

// onlySelects reports whether fn does no more with a parameter than read its fields.
func (c *compiler) onlySelects(fn *ir.Func, param *ir.Var) bool {
	return param.Type.Kind == types.KindRecord && !param.Rebound && !c.usage(fn).vars[param.Slot].whole
}

// buildsIfInlined reports whether e builds a record on the spot, in a function that inlines.
func (c *compiler) buildsIfInlined(e ir.Expr) bool {
	if call, ok := e.(*ir.Call); ok {
		return call.Func.Type.Last().Kind == types.KindRecord && c.outlines[call.Func].small && c.usage(call.Func).builds
	}
	_, ok := e.(*ir.Record)
	return ok
}

func (f *function) mayUnpack(v *ir.Var) bool {
	fields := len(v.Type.Fields)
	return 0 < fields && fields <= maxUnpacked && !v.Flagged && v.Type.Kind == types.KindRecord && !f.Off.Has(optimisation.Unpacking)
}

// unpacks reports whether v, a local variable, is to be unpacked.
func (f *function) unpacks(v *ir.Var) bool {
	if !f.mayUnpack(v) || v == f.ir.Result {
		return false
	}
	use := f.usage(f.ir).vars[v.Slot]
	return !use.whole && !use.given && (f.inlining || !use.inCalls)
}

// unpack evaluates e, which builds a record, into the registers from dst on.
// e must not read them.
func (f *function) unpack(dst reg, e ir.Expr) {
	switch e := e.(type) {
	case *ir.Call:
		f.inline(e, func(result ir.Expr) { f.unpack(dst, result) })
	case *ir.Record:
		for i, value := range e.Values {
			f.into(dst+reg(e.Fields[i]), value)
		}
	}
}

// bindUnpacked gives the unpacked variable v the value of e.
func (f *function) bindUnpacked(v *ir.Var, e ir.Expr) {
	home := f.homes[v.Slot]
	if !reads(e, v) {
		f.unpack(home, e)
		return
	}
	defer f.release(f.top)
	fields := f.variables(len(v.Type.Fields))
	f.unpack(fields, e)
	for i, field := range v.Type.Fields {
		f.move(home+reg(i), fields+reg(i), field.Type)
	}
}

// reads reports whether e reads v.
func reads(e ir.Expr, v *ir.Var) (found bool) {
	ir.Visitor{Expr: func(e ir.Expr) bool {
		if variable, ok := e.(*ir.Read); ok && variable.Var == v {
			found = true
		}
		return !found
	}}.Exprs(e)
	return found
}

// fieldHome returns the register of e, if it is a field of an unpacked variable.
func (f *function) fieldHome(e *ir.Select) (home reg, ok bool) {
	if variable, ok := e.X.(*ir.Read); ok && f.unpacked[variable.Var.Slot] {
		return f.homes[variable.Var.Slot] + reg(e.Field), true
	}
	return 0, false
}
