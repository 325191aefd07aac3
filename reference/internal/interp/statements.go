package interp

import (
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/value"
)

// block runs statements until one returns from the function or is interrupted.
func (f *frame) block(body []syntax.Stmt) (returned bool, err error) {
	f.nesting++
	for _, s := range body {
		if returned, err = f.statement(s); returned || err != nil {
			break
		}
	}
	f.nesting--
	return returned, err
}

func (f *frame) statement(s syntax.Stmt) (returned bool, err error) {
	switch s := s.(type) {
	case *syntax.Let:
		return false, f.set(s.Name, s.Value)
	case *syntax.Assign:
		return false, f.set(s.Name, s.Value)
	case *syntax.Return:
		if s.Value != nil {
			f.result, err = f.eval(s.Value)
		}
		return true, err
	case *syntax.Fail:
		return false, f.failStmt(s)
	case *syntax.If:
		return f.ifStmt(s)
	case *syntax.While:
		return f.whileStmt(s)
	case *syntax.Check:
		return f.checkStmt(s)
	}
	_, err = f.eval(s.(syntax.Expr))
	return false, err
}

func (f *frame) set(name string, e syntax.Expr) error {
	v, err := f.eval(e)
	if err == nil {
		f.locals[name] = v
	}
	return err
}

func (f *frame) failStmt(s *syntax.Fail) error {
	reason, err := f.eval(s.Reason)
	if err != nil {
		return err
	}
	return &builtin.Failure{Reason: reason.(value.Text)}
}

func (f *frame) ifStmt(s *syntax.If) (returned bool, err error) {
	switch holds, err := f.test(s.Test); {
	case err != nil:
		return false, err
	case holds:
		return f.block(s.Then)
	}
	return f.block(s.Else)
}

func (f *frame) whileStmt(s *syntax.While) (returned bool, err error) {
	for {
		if again, err := f.beginTurn(s); !again || err != nil {
			return false, err
		}
		if returned, err := f.block(s.Body); returned || err != nil {
			return returned, err
		}
	}
}

// beginTurn checks the invariants and the test of a loop and, if there is to
// be another turn, counts it.
func (f *frame) beginTurn(s *syntax.While) (again bool, err error) {
	if err := f.checkClauses(s.Invariants); err != nil {
		return false, err
	}
	if again, err := f.test(s.Test); !again || err != nil {
		return false, err
	}
	return true, f.at(s.Line(), f.Meter.Step())
}

func (f *frame) checkStmt(s *syntax.Check) (returned bool, err error) {
	result, err := f.eval(s.Call)
	if failure, ok := err.(*builtin.Failure); ok {
		f.locals[s.FailName] = failure.Reason
		return f.block(s.Failed)
	}
	if err != nil {
		return false, err
	}
	if s.OkName != "" {
		f.locals[s.OkName] = result
	}
	return f.block(s.Ok)
}

// test evaluates a Bool.
func (f *frame) test(e syntax.Expr) (bool, error) {
	v, err := f.eval(e)
	return v == value.Bool(true), err
}
