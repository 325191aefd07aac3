package mutator

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
)

// The kinds of size mutant. Each changes nothing until some size reaches a threshold.
const (
	narrowed = "narrowed"
	capped   = "capped"
	skipped  = "skipped"
)

// thresholds are those of size mutants. Each place has a mutant for each.
var thresholds = []int{1 << 8, 1 << 12, 1 << 16}

// IsSizeKind reports whether mutants of a kind come from [SizesOf].
func IsSizeKind(kind string) bool { return kind == narrowed || kind == capped || kind == skipped }

// SizesOf returns every size mutant of the Go files among sources, which are by their
// slash-separated names. The files of a package are read together.
//
// The changes use nothing that is newer than the first versions of Go, so that they build in any module.
func SizesOf(sources map[string][]byte) ([]Mutant, error) {
	fset := token.NewFileSet()
	packages := map[string][]*ast.File{}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if !isGo(name) {
			continue
		}
		tree, err := parser.ParseFile(fset, name, sources[name], parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		key := path.Dir(name) + " " + tree.Name.Name
		packages[key] = append(packages[key], tree)
	}
	var mutants []Mutant
	for _, key := range slices.Sorted(maps.Keys(packages)) {
		q := quantitiesOf(fset, packages[key])
		for _, tree := range packages[key] {
			name := fset.File(tree.FileStart).Name()
			s := &sizer{quantities: q, file: newFile(name, sources[name]), start: tree.FileStart}
			ast.PreorderStack(tree, nil, s.visit)
			mutants = append(mutants, s.mutants...)
		}
	}
	return mutants, nil
}

// A sizer collects the size mutants of one file.
type sizer struct {
	*quantities
	*file
	start token.Pos // of the file
	scope string    // the declaration that is being read
}

func (s *sizer) visit(n ast.Node, outer []ast.Node) bool {
	if len(outer) == 1 {
		s.scope = declared(n)
	}
	switch n := n.(type) {
	case ast.Expr:
		s.visitExpression(n, outer)
	case ast.Stmt:
		if listed(n, outer[len(outer)-1]) {
			s.visitStatement(n, outer)
		}
	}
	return true
}

func (s *sizer) visitExpression(e ast.Expr, outer []ast.Node) {
	inFunction := slices.ContainsFunc(outer, func(n ast.Node) bool { return statements(n) != nil })
	if !inFunction || !s.isSize(e) || !isWideInteger(s.typeOf(e)) || s.isOnlyAHint(e, outer) {
		return
	}
	if s.isKept(e, outer[len(outer)-1]) {
		s.narrow(e)
	}
	if s.isLength(e) {
		s.capLength(e)
	}
}

func (s *sizer) visitStatement(n ast.Stmt, outer []ast.Node) {
	switch n := n.(type) {
	case *ast.IncDecStmt:
		if n.Tok == token.INC {
			s.narrowCount(n, n.X)
		}
	case *ast.AssignStmt:
		if n.Tok == token.ADD_ASSIGN && isWideInteger(s.typeOf(n.Lhs[0])) {
			s.narrowCount(n, n.Lhs[0])
		}
	case *ast.ForStmt:
		if n.Cond != nil && !s.comparesWithConstant(n.Cond) {
			s.capLoop(n, n.Body)
		}
	case *ast.RangeStmt:
		if !s.isFixed(n.X) {
			s.capLoop(n, n.Body)
		}
	}
	if droppable(n, outer) {
		s.skip(n)
	}
}

// isKept reports whether parent stores e, passes it on, or finds a place by it.
func (s *sizer) isKept(e ast.Expr, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Rhs, e)
	case *ast.ValueSpec:
		return slices.Contains(parent.Values, e)
	case *ast.KeyValueExpr:
		return parent.Value == e
	case *ast.CallExpr:
		return !s.info.Types[parent.Fun].IsType()
	case *ast.ReturnStmt, *ast.CompositeLit:
		return true
	}
	return slices.Contains(s.positions(parent), e)
}

// isOnlyAHint reports whether the exact value of the size e is of no account: it goes
// into the room that make reserves, or into a comparison with a constant.
func (s *sizer) isOnlyAHint(e ast.Expr, outer []ast.Node) bool {
	for _, parent := range slices.Backward(outer) {
		whole, ok := parent.(ast.Expr)
		if !ok {
			return false
		}
		if call, ok := whole.(*ast.CallExpr); ok && s.calls(call, "make") {
			_, isSlice := call.Args[0].(*ast.ArrayType)
			isLength := slices.Contains(s.positions(call), e) || isSlice && slices.Index(call.Args, e) == 1
			return !isLength
		}
		if s.terms(whole) == nil {
			return s.comparesWithConstant(whole)
		}
		e = whole
	}
	return false
}

func (s *sizer) comparesWithConstant(e ast.Expr) bool {
	b, ok := e.(*ast.BinaryExpr)
	compares := ok && b.Op.Precedence() == token.EQL.Precedence()
	return compares && (s.isConstant(b.X) || s.isConstant(b.Y))
}

// narrow keeps only the low bits of a size. A remainder, unlike a mask, leaves -1 alone.
func (s *sizer) narrow(e ast.Expr) {
	for _, t := range thresholds {
		s.change(narrowed, e, fmt.Sprintf("(%s) %% %d", same, t), s.watchValue(e, t)...)
	}
}

// narrowCount makes a count wrap round, after a statement that adds to it.
func (s *sizer) narrowCount(n ast.Stmt, count ast.Expr) {
	known := s.typeOf(count) != types.Typ[types.Invalid]
	if !s.isRepeatable(count) || known && !isWideInteger(s.typeOf(count)) {
		return
	}
	for _, t := range thresholds {
		watch := insertion{s.offset(n.End()), "; " + probeFrom(types.ExprString(count), t)}
		s.change(narrowed, n, fmt.Sprintf("%s; %s %%= %d", same, types.ExprString(count), t), watch)
	}
}

func (s *sizer) capLength(e ast.Expr) {
	for _, t := range thresholds {
		text := fmt.Sprintf("func(n int) int { if n > %d { return %[1]d }; return n }(%s)", t, same)
		s.change(capped, e, text, s.watchValue(e, t)...)
	}
}

// capLoop ends a loop after some rounds.
func (s *sizer) capLoop(loop ast.Stmt, body *ast.BlockStmt) {
	from, to := s.offset(loop.Pos()), s.offset(body.Lbrace)+1
	for _, t := range thresholds {
		s.add(capped, from, to, fmt.Sprintf("loopRounds := 0; %s if loopRounds++; loopRounds > %d { break };", same, t), s.scope)
		// Each probe has a name of its own, and a block, so that no jump passes its declaration.
		rounds := fmt.Sprintf("lockstepRounds%d_%d", from, t)
		s.watchLast(
			insertion{from, fmt.Sprintf("{ %s := 0; ", rounds)},
			insertion{to, fmt.Sprintf("%s++; %s; ", rounds, probeFrom(rounds, t))},
			insertion{s.offset(loop.End()), " }"},
		)
	}
}

// skip leaves a statement out once the first size that it works on is large.
func (s *sizer) skip(n ast.Stmt) {
	size := s.firstSize(n)
	if size == "" {
		return
	}
	for _, t := range thresholds {
		watch := insertion{s.offset(n.Pos()), probeFrom(size, t) + "; "}
		s.change(skipped, n, fmt.Sprintf("if %s < %d { %s }", size, t, same), watch)
	}
}

// firstSize returns the source of the first size that a statement is sure to read, or
// of the length of the first collection. It is "" if there is neither.
func (s *sizer) firstSize(statement ast.Stmt) (size string) {
	ast.Inspect(statement, func(n ast.Node) bool {
		if size != "" {
			return false
		}
		var measured ast.Expr
		switch n := n.(type) {
		case *ast.FuncLit, *ast.CompositeLit:
			return false
		case *ast.BinaryExpr:
			return n.Op != token.LAND && n.Op != token.LOR
		case *ast.Ident, *ast.SelectorExpr:
			if e := n.(ast.Expr); s.isSize(e) && s.isRepeatable(e) {
				size = types.ExprString(e)
			}
			return false
		case *ast.IndexExpr:
			if s.isCollection(n.X) && !s.isConstant(n.Index) {
				measured = n.X
			}
		case *ast.SliceExpr:
			measured = n.X
		case *ast.CallExpr:
			if s.calls(n, "len") || s.calls(n, "append") || s.calls(n, "copy") {
				measured = n.Args[0]
			}
		}
		if measured != nil && s.isRepeatable(measured) && !s.isFixed(measured) {
			size = "len(" + types.ExprString(measured) + ")"
		}
		return size == ""
	})
	return size
}

// change adds the mutant that puts text in the place of n.
func (s *sizer) change(kind string, n ast.Node, text string, watch ...insertion) {
	s.add(kind, s.offset(n.Pos()), s.offset(n.End()), text, s.scope)
	s.watchLast(watch...)
}

func (s *sizer) watchLast(watch ...insertion) { s.mutants[len(s.mutants)-1].watch = watch }

// watchValue returns the insertions that pass e through a probe.
func (s *sizer) watchValue(e ast.Expr, threshold int) []insertion {
	typ := types.TypeString(s.typeOf(e), types.RelativeTo(s.pkg))
	open := fmt.Sprintf("func(lockstepSize %s) %[1]s { %s; return lockstepSize }(", typ, probeFrom("lockstepSize", threshold))
	return []insertion{{s.offset(e.Pos()), open}, {s.offset(e.End()), closeCall}}
}

// probeFrom returns a statement that runs the probe if a size has reached a threshold.
func probeFrom(size string, threshold int) string {
	return fmt.Sprintf("if int64(%s)/%d != 0 { %s }", size, threshold, theProbe)
}

func (s *sizer) offset(at token.Pos) int { return int(at - s.start) }
