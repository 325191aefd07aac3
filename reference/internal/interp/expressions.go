package interp

import (
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/guard"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/value"
)

// eval returns the value of e, evaluating its parts from left to right.
func (f *frame) eval(e syntax.Expr) (v value.Value, err error) {
	f.nesting++
	switch e := e.(type) {
	case *syntax.Literal:
		v = e.Value
	case *syntax.Name:
		v, err = f.name(e)
	case *syntax.Unary:
		v, err = f.unary(e)
	case *syntax.Chain:
		v, err = f.chain(e)
	case *syntax.Try:
		v, err = f.eval(e.Call)
	case *syntax.Call:
		v, err = f.call(e)
	case *syntax.Select:
		v, err = f.field(e)
	case *syntax.List:
		v, err = f.list(e)
	case *syntax.Map:
		v, err = f.mapValue(e)
	case *syntax.New:
		v, err = f.recordValue(e)
	case *syntax.Lambda:
		v = f.lambda(e)
	}
	f.nesting--
	if err != nil {
		return nil, f.at(e.Line(), err)
	}
	return v, nil
}

func (f *frame) evalAll(exprs []syntax.Expr) (values []value.Value, err error) {
	values = make([]value.Value, len(exprs))
	for i, e := range exprs {
		if values[i], err = f.eval(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (f *frame) name(e *syntax.Name) (value.Value, error) {
	if e.Func != nil {
		return &value.Function{Name: e.Func.Name}, nil
	}
	return f.variable(e.Name)
}

func (f *frame) variable(name string) (value.Value, error) {
	v, set := f.locals[name]
	if !set {
		return nil, problem.New(lang.VariableUnset(name))
	}
	return v, nil
}

func (f *frame) unary(e *syntax.Unary) (value.Value, error) {
	operand, err := f.eval(e.Operand)
	if err != nil {
		return nil, err
	}
	return negate(operand)
}

func (f *frame) chain(e *syntax.Chain) (value.Value, error) {
	left, err := f.eval(e.First)
	if err != nil {
		return nil, err
	}
	for i := range e.Rest {
		next := &e.Rest[i]
		if shortCircuits(left, next.Op) {
			break
		}
		right, err := f.eval(next.Right)
		if err != nil {
			return nil, err
		}
		if left, err = f.binary(left, next.Op, right); err != nil {
			return nil, f.at(next.Line, err)
		}
	}
	return left, nil
}

func (f *frame) call(e *syntax.Call) (value.Value, error) {
	args, err := f.evalAll(e.Args)
	here := protocol.CallSite{File: f.fn.File.Path, Line: e.Line()}
	switch {
	case err != nil:
		return nil, err
	case e.Builtin:
		return f.callBuiltin(here, e, args)
	case e.Func != nil:
		return f.enter(here, e.Func, args, nil)
	}
	callee, err := f.variable(e.Name)
	if err != nil {
		return nil, err
	}
	return f.apply(here, callee.(*value.Function), args...)
}

func (m *machine) callBuiltin(here protocol.CallSite, e *syntax.Call, args []value.Value) (value.Value, error) {
	b := builtin.Named(e.Name)
	site := guard.Site{Builtin: b.Name, Effect: b.Effect, Line: e.Line()}
	if b.Effect != "" {
		if err := m.Guard.Effect(site); err != nil {
			return nil, err
		}
	}
	result, err := b.Run(builtin.Call{World: &m.world, Site: site, Here: here, Secret: e.Secret}, args)
	if err != nil || b.Unmetered {
		return result, err
	}
	return m.Meter.Keep(result)
}

func (f *frame) field(e *syntax.Select) (value.Value, error) {
	record, err := f.eval(e.Record)
	if err != nil {
		return nil, err
	}
	return record.(*value.Record).Fields[e.Field], nil
}

func (f *frame) list(e *syntax.List) (value.Value, error) {
	items, err := f.evalAll(e.Items)
	if err != nil {
		return nil, err
	}
	return f.Meter.Keep(&value.List{Items: items})
}

func (f *frame) mapValue(e *syntax.Map) (value.Value, error) {
	entries, err := f.evalAll(e.Entries)
	if err != nil {
		return nil, err
	}
	return f.Meter.Keep(value.NewMap(entries...))
}

func (f *frame) recordValue(e *syntax.New) (value.Value, error) {
	values, err := f.evalAll(e.Values)
	if err != nil {
		return nil, err
	}
	fields := make(map[string]value.Value, len(values))
	for i, name := range e.Fields {
		fields[name] = values[i]
	}
	return &value.Record{Name: e.Record, Fields: fields, Built: e.Fields, Declared: e.Declared}, nil
}

// lambda copies those of the variables that e captures which are set.
func (f *frame) lambda(e *syntax.Lambda) value.Value {
	captured := make(map[string]value.Value, len(e.Captures))
	for _, name := range e.Captures {
		if v, set := f.locals[name]; set {
			captured[name] = v
		}
	}
	return &value.Function{Name: e.Func.Name, Captured: captured}
}
