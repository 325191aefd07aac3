package mutator

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// goMutants returns the mutants of a Go file. An id holds nothing of any other
// declaration than the mutant's own.
func (f *file) goMutants() ([]Mutant, error) {
	tree, err := parseGo(f.name, f.source)
	if err != nil {
		return nil, err
	}
	ast.PreorderStack(tree, nil, func(n ast.Node, outer []ast.Node) bool {
		for _, c := range changesOf(n, outer) {
			f.add(c.kind, int(c.from-tree.FileStart), int(c.to-tree.FileStart), c.text, declared(outer[1]))
		}
		return true
	})
	return f.mutants, nil
}

func parseGo(name string, source []byte) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
}

// declared returns the first name that a declaration declares.
func declared(decl ast.Node) string {
	if f, ok := decl.(*ast.FuncDecl); ok {
		return f.Name.Name
	}
	for n := range ast.Preorder(decl) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// A change puts text in the place of some source. In the text, same stands for
// what was there.
type change struct {
	kind     string
	from, to token.Pos
	text     string
}

// swaps gives each binary operator, and each assignment with one, its mistake.
var swaps = map[token.Token]struct{ kind, text string }{
	token.EQL: {condition, "!="}, token.NEQ: {condition, "=="},
	token.LAND: {condition, "||"}, token.LOR: {condition, "&&"},

	token.LSS: {boundary, "<="}, token.LEQ: {boundary, "<"},
	token.GTR: {boundary, ">="}, token.GEQ: {boundary, ">"},

	token.ADD: {operator, "-"}, token.ADD_ASSIGN: {operator, "-="}, token.INC: {operator, "--"},
	token.SUB: {operator, "+"}, token.SUB_ASSIGN: {operator, "+="}, token.DEC: {operator, "++"},
	token.MUL: {operator, "/"}, token.MUL_ASSIGN: {operator, "/="},
	token.QUO: {operator, "*"}, token.QUO_ASSIGN: {operator, "*="},
	token.REM: {operator, "/"}, token.REM_ASSIGN: {operator, "/="},
	token.AND: {operator, "|"}, token.AND_ASSIGN: {operator, "|="},
	token.OR: {operator, "&"}, token.OR_ASSIGN: {operator, "&="},
	token.XOR: {operator, "|"}, token.XOR_ASSIGN: {operator, "|="},
	token.SHL: {operator, ">>"}, token.SHL_ASSIGN: {operator, ">>="},
	token.SHR: {operator, "<<"}, token.SHR_ASSIGN: {operator, "<<="},
	token.AND_NOT: {operator, "&"}, token.AND_NOT_ASSIGN: {operator, "&="},
}

// changesOf returns the changes to n itself. outer holds n's ancestors, the file first.
func changesOf(n ast.Node, outer []ast.Node) []change {
	var changes []change
	if droppable(n, outer) {
		// It stays in the source, so that its variables are still used.
		changes = append(changes, change{dropped, n.Pos(), n.End(), "if false { " + same + " }"})
	}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return swap(n.Op, n.OpPos)
	case *ast.AssignStmt:
		return append(changes, swap(n.Tok, n.TokPos)...)
	case *ast.IncDecStmt:
		return append(changes, swap(n.Tok, n.TokPos)...)
	case *ast.UnaryExpr:
		if kind, ok := map[token.Token]string{token.NOT: condition, token.SUB: operator, token.XOR: operator}[n.Op]; ok {
			return []change{{kind, n.OpPos, n.OpPos + 1, ""}}
		}
	case *ast.IfStmt:
		return negate(n.Cond)
	case *ast.ForStmt:
		return negate(n.Cond)
	case *ast.CaseClause:
		if s, ok := outer[len(outer)-2].(*ast.SwitchStmt); ok && s.Tag == nil && len(n.List) > 0 {
			return negate(n.List[0])
		}
	case *ast.Ident:
		if other, ok := map[string]string{"true": "false", "false": "true"}[n.Name]; ok {
			return []change{{constant, n.Pos(), n.End(), other}}
		}
	case *ast.BasicLit:
		return alter(n, outer[len(outer)-1])
	}
	return changes
}

func swap(op token.Token, at token.Pos) []change {
	if s, ok := swaps[op]; ok {
		return []change{{s.kind, at, at + token.Pos(len(op.String())), s.text}}
	}
	return nil
}

// negate turns a condition round, unless changing its operator does just that.
func negate(cond ast.Expr) []change {
	switch e := cond.(type) {
	case nil:
		return nil
	case *ast.BinaryExpr:
		if e.Op == token.EQL || e.Op == token.NEQ {
			return nil
		}
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return nil
		}
	}
	return []change{{condition, cond.Pos(), cond.End(), "!(" + same + ")"}}
}

// alter adds one to a number or a character, and a character to a string.
func alter(lit *ast.BasicLit, parent ast.Node) []change {
	switch parent.(type) {
	case *ast.ImportSpec, *ast.Field: // a path or a tag, which is no value
		return nil
	}
	if lit.Kind == token.STRING {
		return []change{{constant, lit.End() - 1, lit.End(), "X" + same}}
	}
	return []change{{constant, lit.Pos(), lit.End(), "(" + same + " + 1)"}}
}

// droppable reports whether n is a simple statement that its function could be
// compiled without.
func droppable(n ast.Node, outer []ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE {
			return false
		}
	case *ast.BranchStmt:
		if n.Tok == token.FALLTHROUGH {
			return false
		}
	case *ast.ExprStmt, *ast.IncDecStmt, *ast.ReturnStmt, *ast.DeferStmt, *ast.GoStmt, *ast.SendStmt:
	default:
		return false
	}
	return listed(n, outer[len(outer)-1]) && !terminates(n, outer)
}

// terminates reports whether a function with results needs n to end it.
func terminates(n ast.Node, outer []ast.Node) bool {
	for _, parent := range slices.Backward(outer) {
		if body, signature := function(parent); body != nil {
			return signature.Results != nil
		}
		if list := statements(parent); listed(n, parent) && list[len(list)-1] != n {
			return false
		}
		switch p := parent.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return false
		case *ast.IfStmt:
			if p.Else == nil {
				return false
			}
		}
		n = parent
	}
	return false
}

// function returns the parts of n, if it is a function.
func function(n ast.Node) (*ast.BlockStmt, *ast.FuncType) {
	switch f := n.(type) {
	case *ast.FuncDecl:
		return f.Body, f.Type
	case *ast.FuncLit:
		return f.Body, f.Type
	}
	return nil, nil
}

// listed reports whether n is one of the statements that parent runs in turn.
func listed(n, parent ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return false
	}
	statement, ok := n.(ast.Stmt)
	return ok && slices.Contains(statements(parent), statement)
}

// statements returns the statements that n runs in turn, if it is such a node.
func statements(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}
