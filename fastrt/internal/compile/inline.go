package compile

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/vm"
)

// maxInlined is the most that inlining may add to the size of a program. Each
// inlined call adds something, so a [vm.Site] can number them.
const maxInlined = 60_000

// chooseInlining decides whether f inlines its small callees: all, or none.
func (f *function) chooseInlining() {
	o := f.outlines[f.ir]
	if growth := o.growth(); o.shallow && f.inlined+growth <= maxInlined && !f.Off.Has(optimisation.Inlining) {
		f.inlining = true
		f.inlined += growth
	}
}

func (f *function) inlines(call *ir.Call) bool { return f.inlining && f.outlines[call.Func].small }

// inline emits the body of a callee in place of a call. deliver emits what is to
// be done with the value of each "return".
func (f *function) inline(call *ir.Call, deliver func(ir.Expr)) {
	defer f.release(f.top)
	callee := newBody(call.Func)
	arguments := f.top // registers below this are the caller's
	for i, arg := range call.Args {
		f.bindParameter(&callee, call.Func.Vars[i], arg)
	}
	f.step(call.Line())

	caller := f.body
	callee.deliver = deliver
	callee.exit = f.newLabel()
	replaced := vm.InlinedCall{Site: vm.Site{Line: call.Line(), Within: f.within}, File: call.Func.File}
	callee.within = uint16(add(&f.out.Inlined, replaced) + 1)
	f.body = callee
	f.line = f.ir.Line
	for _, param := range f.ir.Vars[:len(call.Args)] {
		if from := f.homes[param.Slot]; param.Rebound && from < arguments {
			f.homes[param.Slot] = f.variables(1)
			f.move(f.homes[param.Slot], from, param.Type)
		}
	}
	f.emitBody(len(call.Args))
	f.dropJump(f.exit)
	f.place(f.exit)
	f.body = caller
	f.line = call.Line()
}

// bindParameter gives a parameter of an inlined callee its home, with the value
// of arg. That is the caller's own register, if arg is a variable.
func (f *function) bindParameter(callee *body, param *ir.Var, arg ir.Expr) {
	home, isHeld := f.held(arg)
	switch variable, _ := arg.(*ir.Read); {
	case isHeld:
		callee.unpacked[param.Slot] = variable != nil && f.unpacked[variable.Var.Slot]
	case f.mayUnpack(param) && f.buildsIfInlined(arg) && f.onlySelects(callee.ir, param):
		callee.unpacked[param.Slot] = true
		home = f.variables(len(param.Type.Fields))
		f.unpack(home, arg)
	default:
		home = f.variables(1)
		f.into(home, arg)
	}
	if kindOf(param.Type) == vm.KindAny {
		f.tag(home, arg.Type())
	}
	callee.homes[param.Slot] = home
}
