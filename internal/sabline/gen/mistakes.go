package gen

import (
	"slices"
	"strings"
)

// A mistake is a change to a tree of the sort that the checks are there to catch.
type mistake struct {
	// where tests for the nodes at which it can be made.
	where func(*Node) bool
	make  func(s *spoiler, n *Node)
}

// A spoiler makes mistakes in one file.
type spoiler struct {
	*Choices
	file *Node
}

// spoilTree returns a copy of file with a mistake or two in it. The order in which
// two are reported is worth comparing too.
func spoilTree(c *Choices, file *Node) *Node {
	s := &spoiler{c, file.Clone()}
	for range oneOf(c, 1, 1, 1, 2) {
		first := c.below(len(mistakes))
		for _, m := range slices.Concat(mistakes[first:], mistakes[:first]) {
			if n := s.some(m.where); n != nil {
				m.make(s, n)
				break
			}
		}
	}
	return s.file.Clone()
}

// some returns a node that passes the test, or nil.
func (s *spoiler) some(test func(*Node) bool) *Node {
	var found []*Node
	for n := range s.file.All() {
		if test(n) {
			found = append(found, n)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return pick(s.Choices, found)
}

func ofKind(kinds ...string) func(*Node) bool {
	return func(n *Node) bool { return slices.Contains(kinds, n.Kind) }
}

func filledOfKind(kinds ...string) func(*Node) bool {
	return func(n *Node) bool { return slices.Contains(kinds, n.Kind) && len(n.Children) > 0 }
}

func holding(kind string) func(*Node) bool {
	return func(n *Node) bool { return n.find(kind) != nil }
}

// isLoose tests for an expression that any other may stand in for. A call may be under
// check or try, where the grammar wants one.
func isLoose(n *Node) bool { return n.IsExpr() && n.Kind != "call" }

func hasCurrency(n *Node) bool {
	return n.Kind == "text" && slices.Contains(currencyCodes, n.Text) || n.Kind == "type" && strings.Contains(n.Text, "Money of ")
}

var mistakes = []mistake{
	// Types.
	{isLoose, func(s *spoiler, n *Node) { *n = *s.anyExpr() }},
	{isLoose, func(s *spoiler, n *Node) { *n = *s.some((*Node).IsExpr).Clone() }},
	{isLoose, func(s *spoiler, n *Node) {
		e := n.Clone()
		*n = *oneOf(s.Choices, list(e), not(e), negate(e), node("select", "item", e), length(e), binary(e, "+", s.anyExpr()))
	}},
	{filledOfKind("call", "let", "assign", "return", "fail", "requires", "ensures", "invariant"), func(s *spoiler, n *Node) {
		n.Children[len(n.Children)-1] = s.anyExpr()
	}},
	{ofKind("if", "while", "range"), func(s *spoiler, n *Node) { n.Children[0] = s.anyExpr() }},
	{ofKind("each"), func(s *spoiler, n *Node) { n.Children[1] = s.anyExpr() }},
	{ofKind("binary"), func(s *spoiler, n *Node) { n.Text = oneOf(s.Choices, "+", "-", "*", "/", "%", "<", "==", "and", "or") }},
	{ofKind("type"), func(s *spoiler, n *Node) {
		n.Text = oneOf(s.Choices, "Int", "Text", "Float", "Unit", "T", "Missing", "List of "+n.Text, "Secret of "+n.Text,
			"Secret of Secret of Text", "Map of Float to "+n.Text, "Map of T to Int", "Money of XXX", "fn("+n.Text+")")
	}},
	{holding("type"), func(s *spoiler, n *Node) {
		if n.Kind == "fn" || n.Kind == "let" {
			s.drop(n, "type")
		} else {
			n.find("type").Text = "Bool"
		}
	}},
	{holding("let"), (*spoiler).retypeInBranch},

	// Counts.
	{filledOfKind("call", "list", "new", "record", "return"), func(s *spoiler, n *Node) { s.drop(n, pick(s.Choices, n.Children).Kind) }},
	{filledOfKind("call", "new", "record", "file"), (*spoiler).repeatChild},
	{filledOfKind("map"), func(s *spoiler, n *Node) {
		n.add(n.Children[0].Clone(), oneOf(s.Choices, n.Children[1].Clone(), s.anyExpr()))
	}},
	{filledOfKind("call"), func(s *spoiler, n *Node) { slices.Reverse(n.Children) }},
	{ofKind("fn", "lambda"), func(s *spoiler, n *Node) {
		n.Children = slices.Insert(n.Children, 0, node("param", s.someName(), written(intType)))
	}},

	// Effects and failure.
	{holding("uses"), func(s *spoiler, n *Node) { s.drop(n, "uses") }},
	{ofKind("uses"), func(s *spoiler, n *Node) { n.Text = oneOf(s.Choices, "disk", "IO", "clock", "env") }},
	{holding("fallible"), func(s *spoiler, n *Node) { s.drop(n, "fallible") }},
	{ofKind("fn"), func(s *spoiler, n *Node) {
		s.modify(n, oneOf(s.Choices, node("fallible", ""), node("uses", "net"), node("any", "T"), node("any", "Int"),
			node("requires", "", s.anyExpr()), node("ensures", "", binary(call("now"), ">", integer(0)))))
	}},
	{ofKind("try", "check"), func(s *spoiler, n *Node) { *n = *n.Children[0] }},
	{ofKind("check"), func(s *spoiler, n *Node) {
		*n = *oneOf(s.Choices, node("try", "", n.Children[0]), node("check", "", length(text("")), n.Children[1], n.Children[2]))
	}},
	{ofKind("ok"), func(s *spoiler, n *Node) { n.Text = oneOf(s.Choices, "", "extra") }},
	{ofKind("block"), func(s *spoiler, n *Node) {
		s.insert(n, oneOf(s.Choices, node("fail", "", text("no")), returning(s.anyExpr()), call("print", integer(1)), call("to_int", text("1"))))
	}},

	// Secrets and currencies.
	{filledOfKind("call", "binary", "fail", "return", "if", "while", "list"), (*spoiler).leakSecret},
	{filledOfKind("call", "binary", "fail", "return", "if", "while", "list"), (*spoiler).leakSecret},
	{func(n *Node) bool { return n.Kind == "call" && n.Text == "declassify" }, func(s *spoiler, n *Node) {
		*n = *oneOf(s.Choices, n.child(0), call(n.Text, n.child(0), oneOf(s.Choices, text(" "), call("to_text", integer(1)))), call(n.Text, integer(1), text("why")))
	}},
	{hasCurrency, func(s *spoiler, n *Node) {
		code := oneOf(s.Choices, "CHF", "JPY", "usd", "C")
		if n.Kind == "type" {
			code = "Money of " + code
		}
		n.Text = code
	}},
	{func(n *Node) bool {
		return n.Kind == "text" && (strings.HasPrefix(n.Text, "half_") || n.Text == "down")
	}, func(s *spoiler, n *Node) {
		*n = *oneOf(s.Choices, text("up"), call("lower", n.Clone()))
	}},

	// Names.
	{ofKind("name", "assign", "let", "param", "select", "init", "field", "new", "range", "each"), func(s *spoiler, n *Node) { n.Text = s.someName() }},
	{ofKind("fn", "record", "alias", "any"), func(s *spoiler, n *Node) { n.Text = s.someName() }},
	{ofKind("call"), func(s *spoiler, n *Node) { n.Text = oneOf(s.Choices, "", "", "shapes.") + s.someName() }},
	{ofKind("call"), func(s *spoiler, n *Node) { n.Text = pick(s.Choices, pick(s.Choices, builtins).signatures).name }},
	{ofKind("name"), func(s *spoiler, n *Node) {
		if fn := s.some(ofKind("fn")); fn != nil {
			n.Text = fn.Text
		}
	}},
	{ofKind("assign"), func(s *spoiler, n *Node) { n.Text += ".item" }},
	{ofKind("alias"), func(s *spoiler, n *Node) {
		if binder := s.some((*Node).binds); binder != nil {
			binder.Text = n.Text
		}
	}},
	{ofKind("import"), func(s *spoiler, n *Node) {
		*n = *oneOf(s.Choices, node("import", n.Text), node("import", "missing.vel"), node("import", Entry), node("import", n.Text, node("alias", s.someName())))
	}},

	// Order.
	{filledOfKind("block", "file"), func(s *spoiler, n *Node) { s.drop(n, pick(s.Choices, n.Children).Kind) }},
	{filledOfKind("block"), func(s *spoiler, n *Node) { shuffle(s.Choices, n.Children) }},
	{ofKind("block"), func(s *spoiler, n *Node) {
		if from := s.some(filledOfKind("block")); from != nil {
			s.insert(n, pick(s.Choices, from.Children).Clone())
		}
	}},
}

// anyExpr returns a small expression of any type or none.
func (s *spoiler) anyExpr() *Node {
	return oneOf(s.Choices,
		integer(1), text("s"), float("1.5"), boolean(true), list(), node("map", ""), list(integer(1)), list(integer(1), text("s")),
		node("map", "", text("k"), integer(1)), node("map", "", float("1.5"), integer(1)), call("money", integer(1), text("CHF")),
		binary(call("money", integer(1), text("USD")), "/", integer(2)),
		call("print", integer(1)), call("to_int", text("1")), node("try", "", call("to_int", text("1"))), name("result"),
		node("lambda", "", written(intType), block(returning(integer(1)))))
}

// someName returns one that the file uses for something, or that it may not use freely.
func (s *spoiler) someName() string {
	if n := s.some(ofKind("let", "param", "fn", "record", "field", "alias")); n != nil && s.chance(65) {
		return n.Text
	}
	return oneOf(s.Choices, "missing", "main", "result", "print", "length", "money", "Int", "Unit")
}

// drop removes one of n's children of the given kind.
func (s *spoiler) drop(n *Node, kind string) {
	victim := pick(s.Choices, slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return child.Kind != kind }))
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child == victim })
}

func (s *spoiler) insert(n, child *Node) {
	n.Children = slices.Insert(n.Children, s.below(len(n.Children)+1), child)
}

func (s *spoiler) repeatChild(n *Node) { s.insert(n, pick(s.Choices, n.Children).Clone()) }

// modify adds a modifier or a clause to a function. The printer puts it in its place.
func (s *spoiler) modify(fn, part *Node) {
	fn.Children = slices.Insert(fn.Children, len(fn.Children)-1, part)
}

// retypeInBranch gives a variable another type on only some of the paths to its reads.
func (s *spoiler) retypeInBranch(n *Node) {
	bound := n.find("let")
	at := slices.Index(n.Children, bound) + 1
	other := let(bound.Text, s.anyExpr())
	n.Children = slices.Insert(n.Children, at, oneOf(s.Choices,
		when(boolean(false), other),
		node("if", "", boolean(true), block(other), block(bound.Clone())),
		node("while", "", boolean(false), block(name(bound.Text), other))))
}

// leakSecret makes the first operand of n depend on a secret. Every function may read one.
func (s *spoiler) leakSecret(n *Node) {
	secret := call("env", text("TOKEN"), text("none"))
	if n.Kind == "if" || n.Kind == "while" {
		n.Children[0] = binary(secret, "==", text(""))
	} else {
		n.Children[0] = oneOf(s.Choices, secret, length(secret), list(secret), binary(secret, "+", n.Children[0]))
	}
	for _, decl := range s.file.Children {
		if decl.Kind == "fn" {
			s.modify(decl, node("uses", "env"))
		}
	}
}
