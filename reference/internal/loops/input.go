package loops

import (
	"slices"

	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/value"
)

// inputBounded reports whether a loop reads a line on every turn, and stops at
// an empty one: by testing the line, or a flag that an empty line lowers.
func (f *function) inputBounded(loop *syntax.While) bool {
	// only returns the variable that s sets, if nothing else in the body changes it.
	only := func(s syntax.Stmt) (name string, e syntax.Expr) {
		name, e = setting(s)
		if len(f.changesIn(loop, name)) != 1 {
			return "", nil
		}
		return name, e
	}
	lines, flags := map[string]bool{}, map[string]bool{}
	for _, s := range loop.Body {
		if name, e := only(s); isCall(e, "read_line", 0) {
			lines[name] = true
		}
		for _, inArm := range emptyArm(s, lines) {
			if name, e := only(inArm); isLiteral(e, value.Bool(false)) {
				flags[name] = true
			}
		}
	}
	return slices.ContainsFunc(conjuncts(loop.Test), func(conjunct syntax.Expr) bool {
		line, empty := emptinessTest(conjunct)
		return lines[line] && !empty || flags[nameOf(conjunct)]
	})
}

// emptyArm returns what s does if one of lines is empty, when s is an if that tests just that.
func emptyArm(s syntax.Stmt, lines map[string]bool) []syntax.Stmt {
	branch, ok := s.(*syntax.If)
	if !ok {
		return nil
	}
	switch line, empty := emptinessTest(branch.Test); {
	case !lines[line]:
		return nil
	case empty:
		return branch.Then
	}
	return branch.Else
}

// emptinessTest returns the variable whose emptiness e tests, or "", and
// whether e is true when it is empty.
func emptinessTest(e syntax.Expr) (name string, empty bool) {
	for _, test := range asBinary(e).bothWays() {
		equality := test.op == "==" || test.op == "!="
		switch {
		case equality && isLiteral(test.right, value.Text{}):
			return nameOf(test.left), test.op == "=="
		case (equality || test.op == ">") && isLiteral(test.right, value.Int(0)) && isCall(test.left, "length", 1):
			return nameOf(test.left.(*syntax.Call).Args[0]), test.op == "=="
		}
	}
	return "", false
}

// isCall reports whether e calls a core builtin with so many arguments.
func isCall(e syntax.Expr, builtin string, arguments int) bool {
	call, ok := e.(*syntax.Call)
	return ok && call.Name == builtin && len(call.Args) == arguments
}
