package mutator

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// quantities knows which expressions of one Go package measure something that can grow.
//
// A collection is a slice, a map or a string, unless it is fixed: a constant, a
// literal, an array or a variable of the package. A size is the length of a collection,
// or an integer variable or field that the package anywhere
//
//   - uses in the index of a slice or a string, in the bound of a slice expression, or
//     in the length that it gives to make;
//   - assigns a size to, or orders against one, as in i < n.
//
// Sums, differences, products and conversions of sizes are sizes too. An int64 or a
// uint64 variable is none: it is how an interpreter holds any number of a program's,
// and a mistake in it would show in the smallest case that has a large one.
type quantities struct {
	pkg   *types.Package
	info  *types.Info
	sizes map[*types.Var]bool
}

// quantitiesOf reads the files of a package. It reads no import, so that the answer
// depends on nothing that is installed. What comes from one has no known type.
func quantitiesOf(fset *token.FileSet, files []*ast.File) *quantities {
	q := &quantities{
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		sizes: map[*types.Var]bool{},
	}
	tolerant := types.Config{Error: func(error) {}}
	q.pkg, _ = tolerant.Check(files[0].Name.Name, fset, files, q.info)
	for known := -1; known < len(q.sizes); {
		known = len(q.sizes)
		for _, file := range files {
			for n := range ast.Preorder(file) {
				q.learnFrom(n)
			}
		}
	}
	return q
}

// learnFrom notes the variables that n shows to be sizes.
func (q *quantities) learnFrom(n ast.Node) {
	q.learn(q.positions(n)...)
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, value := range n.Rhs {
			if len(n.Lhs) == len(n.Rhs) && q.isSize(value) {
				q.learn(n.Lhs[i])
			}
		}
	case *ast.BinaryExpr:
		if swaps[n.Op].kind == boundary && (q.isSize(n.X) || q.isSize(n.Y)) {
			q.learn(n.X, n.Y)
		}
	}
}

func (q *quantities) learn(sizes ...ast.Expr) {
	for _, e := range sizes {
		if v := q.variable(e); v != nil && isInteger(v.Type(), types.Int, types.Int32, types.Uint, types.Uint32) {
			q.sizes[v] = true
		}
		q.learn(q.terms(e)...)
	}
}

// positions returns the operands of n that are a place in a collection, or its length.
func (q *quantities) positions(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.IndexExpr:
		if _, isMap := q.typeOf(n.X).Underlying().(*types.Map); !isMap && q.isCollection(n.X) {
			return []ast.Expr{n.Index}
		}
	case *ast.SliceExpr:
		if !q.isFixed(n.X) {
			return []ast.Expr{n.Low, n.High}
		}
	case *ast.CallExpr:
		if q.calls(n, "make") {
			if _, isSlice := q.typeOf(n).Underlying().(*types.Slice); isSlice && len(n.Args) > 1 {
				return n.Args[1:2]
			}
		}
	}
	return nil
}

// terms returns the operands of a sum, a difference, a product or an integer conversion.
func (q *quantities) terms(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return []ast.Expr{e.X}
	case *ast.BinaryExpr:
		if e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL {
			return []ast.Expr{e.X, e.Y}
		}
	case *ast.CallExpr:
		if q.info.Types[e.Fun].IsType() && isWideInteger(q.typeOf(e.Fun)) {
			return e.Args
		}
	}
	return nil
}

func (q *quantities) isSize(e ast.Expr) bool {
	return q.isLength(e) || q.sizes[q.variable(e)] || slices.ContainsFunc(q.terms(e), q.isSize)
}

// isLength reports whether e is len(x), for an x that is not fixed.
func (q *quantities) isLength(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && q.calls(call, "len") && !q.isFixed(call.Args[0])
}

// isCollection reports whether e is known to be a collection.
func (q *quantities) isCollection(e ast.Expr) bool {
	switch t := q.typeOf(e).Underlying().(type) {
	case *types.Slice, *types.Map:
		return !q.isFixed(e)
	case *types.Basic:
		return t.Info()&types.IsString != 0 && !q.isFixed(e)
	}
	return false
}

// isFixed reports whether the source settles how long e is, whatever the input.
func (q *quantities) isFixed(e ast.Expr) bool {
	t := q.typeOf(e).Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	_, isArray := t.(*types.Array)
	_, isLiteral := ast.Unparen(e).(*ast.CompositeLit)
	v := q.variable(e)
	return isArray || isLiteral || q.isConstant(e) || q.isImported(e) || v != nil && v.Parent() == q.pkg.Scope()
}

func (q *quantities) isConstant(e ast.Expr) bool { return q.info.Types[e].Value != nil }

// isImported reports whether e is a constant or a variable of another package.
func (q *quantities) isImported(e ast.Expr) bool {
	selector, ok := e.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	name, _ := selector.X.(*ast.Ident)
	_, ok = q.info.Uses[name].(*types.PkgName)
	return ok
}

// variable returns the variable or the field that e names, or nil.
func (q *quantities) variable(e ast.Expr) *types.Var {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	name, _ := e.(*ast.Ident)
	v, _ := q.info.ObjectOf(name).(*types.Var)
	return v
}

// calls reports whether call is of the builtin function with a name, and has arguments.
func (q *quantities) calls(call *ast.CallExpr, builtin string) bool {
	name, ok := call.Fun.(*ast.Ident)
	return ok && q.info.Uses[name] == types.Universe.Lookup(builtin) && len(call.Args) > 0
}

// typeOf returns the type of e, which is the invalid type if it is not known.
func (q *quantities) typeOf(e ast.Expr) types.Type {
	if call, ok := e.(*ast.CallExpr); ok && q.calls(call, "len") {
		return types.Typ[types.Int]
	}
	if t := q.info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// isWideInteger reports whether t is an integer type of 32 bits or more.
func isWideInteger(t types.Type) bool {
	return isInteger(t, types.Int, types.Int32, types.Int64, types.Uint, types.Uint32, types.Uint64)
}

func isInteger(t types.Type, kinds ...types.BasicKind) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && slices.Contains(kinds, basic.Kind())
}

// isRepeatable reports whether e can be evaluated once more with no effect.
func (q *quantities) isRepeatable(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident, *ast.BasicLit:
		return true
	case *ast.SelectorExpr:
		return q.isRepeatable(e.X)
	case *ast.StarExpr:
		return q.isRepeatable(e.X)
	case *ast.IndexExpr:
		return q.isRepeatable(e.X) && q.isRepeatable(e.Index)
	}
	return false
}
