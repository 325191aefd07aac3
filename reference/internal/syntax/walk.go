package syntax

// Walk calls visit for n and then, if that returns true, walks the parts of n
// in text order. A lambda has no parts: it is a function of its own.
func Walk(n Node, visit func(Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	switch n := n.(type) {
	case *Clause:
		Walk(n.Test, visit)
	case *Let:
		Walk(n.Value, visit)
	case *Assign:
		Walk(n.Value, visit)
	case *Return:
		Walk(n.Value, visit)
	case *Fail:
		Walk(n.Reason, visit)
	case *If:
		Walk(n.Test, visit)
		WalkAll(n.Then, visit)
		WalkAll(n.Else, visit)
	case *While:
		Walk(n.Test, visit)
		WalkAll(n.Invariants, visit)
		WalkAll(n.Body, visit)
	case *Check:
		Walk(n.Call, visit)
		WalkAll(n.Ok, visit)
		WalkAll(n.Failed, visit)
	case *Unary:
		Walk(n.Operand, visit)
	case *Chain:
		Walk(n.First, visit)
		for _, operation := range n.Rest {
			Walk(operation.Right, visit)
		}
	case *Try:
		Walk(n.Call, visit)
	case *Call:
		WalkAll(n.Args, visit)
	case *Select:
		Walk(n.Record, visit)
	case *List:
		WalkAll(n.Items, visit)
	case *Map:
		WalkAll(n.Entries, visit)
	case *New:
		WalkAll(n.Values, visit)
	}
}

// WalkAll walks each of nodes in turn.
func WalkAll[N Node](nodes []N, visit func(Node) bool) {
	for _, n := range nodes {
		Walk(n, visit)
	}
}

// WalkFunc walks the contracts of fn, and then its body.
func WalkFunc(fn *Func, visit func(Node) bool) {
	WalkAll(fn.Requires, visit)
	WalkAll(fn.Ensures, visit)
	WalkAll(fn.Body, visit)
}

// outsideNames returns the names that the body of fn reads before a parameter,
// let, assignment or check arm names them. A statement's own names count before
// its expression, and to call a name is not to read it.
func outsideNames(fn *Func) (outside []string) {
	named := map[string]bool{}
	for _, param := range fn.Params {
		named[param.Name] = true
	}
	WalkAll(fn.Body, func(n Node) bool {
		switch n := n.(type) {
		case *Let:
			named[n.Name] = true
		case *Assign:
			named[n.Name] = true
		case *Check:
			named[n.OkName], named[n.FailName] = true, true
		case *Name:
			if !named[n.Name] {
				named[n.Name] = true
				outside = append(outside, n.Name)
			}
		}
		return true
	})
	return outside
}
