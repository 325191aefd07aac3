package gen

import (
	"maps"
	"slices"
	"strings"
)

// A topLevel is what can be told about a file's names from that file alone. Where its
// imports could change an answer, the answer is the cautious one.
type topLevel struct {
	functions []*Node
	declared  map[string]*Node // the functions, by name
	builtins  map[string]bool
	imports   bool
	// secretWords says, of each word of a type that the file explains, whether it may
	// bring a secret.
	secretWords map[string]bool
}

func readTopLevel(file *Node) *topLevel {
	top := &topLevel{declared: map[string]*Node{}, builtins: map[string]bool{}, secretWords: map[string]bool{}}
	for _, name := range builtinNames() {
		top.builtins[name] = true
	}
	for _, word := range append(strings.Fields("Int Float Bool Text Handle List Map Money of to fn"), currencyCodes...) {
		top.secretWords[word] = false
	}
	var records []*Node
	for _, decl := range file.Children {
		switch decl.Kind {
		case "import":
			top.imports = true
		case "record":
			records = append(records, decl)
			top.secretWords[decl.Text] = false
		case "fn":
			top.functions = append(top.functions, decl)
			top.declared[decl.Text] = decl
			for _, child := range decl.Children {
				if child.Kind == "any" {
					top.secretWords[child.Text] = false
				}
			}
		}
	}
	top.secretWords["Secret"] = true
	for changed := true; changed; {
		changed = false
		for _, r := range records {
			if !top.secretWords[r.Text] && slices.ContainsFunc(r.Children, func(field *Node) bool { return top.secretType(field.last()) }) {
				top.secretWords[r.Text] = true
				changed = true
			}
		}
	}
	return top
}

// binds reports whether n gives a value to a new variable, named by its text.
func (n *Node) binds() bool {
	switch n.Kind {
	case "param", "let", "range", "each", "ok", "failed":
		return n.Text != ""
	}
	return false
}

// locals returns, sorted, the names that mean a variable wherever they stand in fn and
// its lambdas, and never a function or a builtin. It leaves out result.
func (top *topLevel) locals(fn *Node) []string {
	// A name is callable if each of its bindings is plainly of a function.
	callable := map[string]bool{}
	for n := range fn.All() {
		if n.binds() {
			t := n.find("type")
			plainly := t != nil && strings.HasPrefix(t.Text, "fn(") || n.Kind == "let" && n.last().Kind == "lambda"
			sofar, seen := callable[n.Text]
			callable[n.Text] = plainly && (sofar || !seen)
		}
	}
	doubtful := map[string]bool{}
	(&scope{callable: callable, doubtful: doubtful}).enter(fn)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(callable)), func(name string) bool {
		mayBeFunction := top.imports || top.builtins[name] || top.declared[name] != nil
		return name == "result" || doubtful[name] && mayBeFunction
	})
}

// A scope follows one function or lambda in the order of its text, as the checks do.
type scope struct {
	outer    *scope
	callable map[string]bool
	// doubtful collects the names that are used where they may not mean a variable.
	doubtful map[string]bool

	bound  map[string]bool // so far
	named  map[string]bool // by a statement that is under way, and so not captured
	inBody bool
}

func (s *scope) enter(fn *Node) {
	inner := &scope{outer: s, callable: s.callable, doubtful: s.doubtful, bound: map[string]bool{}, named: map[string]bool{}}
	for _, child := range fn.Children {
		inner.inBody = child.Kind == "block"
		inner.visit(child)
	}
}

func (s *scope) visit(n *Node) {
	// The variable that n binds is known from child number first on.
	first := len(n.Children)
	switch n.Kind {
	case "lambda":
		s.enter(n)
		return
	case "name":
		captured := s.inBody && !s.named[n.Text] && s.outer.bound[n.Text]
		if !s.bound[n.Text] && !captured {
			s.doubtful[n.Text] = true
		}
	case "call":
		if !s.bound[n.Text] || !s.callable[n.Text] {
			s.doubtful[n.Text] = true
		}
	case "assign":
		s.named[n.Text] = true
	case "check":
		s.named[n.child(1).Text], s.named[n.child(2).Text] = true, true
	case "range":
		first = 1
	case "each", "ok", "failed":
		first--
	}
	if n.binds() {
		s.named[n.Text] = true
	}
	for _, child := range n.Children[:first] {
		s.visit(child)
	}
	if n.binds() {
		s.bound[n.Text] = true
	}
	for _, child := range n.Children[first:] {
		s.visit(child)
	}
}

// publicLocals returns those of fn's locals that cannot carry a secret and share no
// function's name.
func (top *topLevel) publicLocals(fn *Node) map[string]bool {
	public := map[string]bool{} // has a key for each name that fn binds
	for n := range fn.All() {
		if n.binds() {
			public[n.Text] = false
		}
	}
	for _, local := range top.locals(fn) {
		public[local] = top.declared[local] == nil
	}
	for changed := true; changed; {
		changed = false
		for n := range fn.All() {
			if variable, source := binding(n); public[variable] && top.maySpreadSecret(source, public) {
				public[variable] = false
				changed = true
			}
		}
	}
	return public
}

// binding returns the variable that n binds, if any, and the written type or the
// expression that decides its type.
func binding(n *Node) (variable string, source *Node) {
	switch n.Kind {
	case "param", "let", "range":
		return n.Text, n.child(0)
	case "each":
		return n.Text, n.child(1)
	case "check":
		return n.child(1).Text, n.child(0)
	}
	return "", nil
}

// maySpreadSecret reports whether a written type, or the type of an expression, may carry
// a secret or be that of a function that gives one.
func (top *topLevel) maySpreadSecret(n *Node, public map[string]bool) bool {
	switch n.Kind {
	case "type", "new":
		return top.secretType(n)
	case "lambda":
		return top.secretType(n.find("type"))
	case "name", "call":
		if isPublic, isBound := public[n.Text]; isBound && !isPublic || !isBound && top.mayGiveSecret(n) {
			return true
		}
	}
	return slices.ContainsFunc(n.Children, func(child *Node) bool { return top.maySpreadSecret(child, public) })
}

// yieldingBuiltins give way to a function of the same name, which an import may declare.
// Those that give secrets themselves are among secretSources.
var (
	yieldingBuiltins = strings.Fields(`money units_of with_units percent_of divide_or_fail text_of parse_money declassify
		sha256 hex_encode hex_decode base64_encode base64_decode url_encode hmac_sha256 hmac_sha256_chain tool`)
	secretSources = []string{"env", "read_file_secret", "tool_secret"}
)

// mayGiveSecret reports whether the function or builtin that n names or calls may.
func (top *topLevel) mayGiveSecret(n *Node) bool {
	if fn := top.declared[n.Text]; fn != nil {
		result := fn.find("type")
		return result != nil && top.secretType(result)
	}
	return n.Kind == "name" || !top.builtins[n.Text] || slices.Contains(secretSources, n.Text) ||
		top.imports && slices.Contains(yieldingBuiltins, n.Text)
}

func (top *topLevel) secretType(t *Node) bool {
	for word := range strings.FieldsFuncSeq(t.Text, func(r rune) bool { return strings.ContainsRune(" (),->", r) }) {
		if secret, known := top.secretWords[word]; secret || !known {
			return true
		}
	}
	return false
}
