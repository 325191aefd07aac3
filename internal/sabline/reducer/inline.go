package reducer

import (
	"path"
	"slices"
	"strings"

	"lockstep/internal/sabline/gen"
)

// inline does away with a variable, a function or a library, by putting what it
// stands for where it is used.
func (p *pruning) inline(n *gen.Node) (gained bool) {
	for i := len(n.Children) - 1; i >= 0; i = min(i, len(n.Children)) - 1 {
		child := n.Children[i]
		if p.repeats[child] {
			continue
		}
		without := func() []*gen.Node { return slices.Concat(n.Children[:i], n.Children[i+1:]) }
		switch child.Kind {
		case "let", "assign":
			gained = p.attempt(func() {
				for _, later := range n.Children[i+1:] {
					substitute(later, map[string]*gen.Node{child.Text: child.Children[len(child.Children)-1]})
				}
				n.Children = without()
			}) || gained
		case "fn":
			gained = p.inlineFunction(child) || gained
		case "import":
			gained = p.absorb(child, without()) || gained
		}
	}
	return gained
}

// substitute puts values in the place of the variables under n.
func substitute(n *gen.Node, values map[string]*gen.Node) {
	if value := values[n.Text]; n.Kind == "name" && value != nil {
		*n = *value.Clone()
		return
	}
	for _, child := range n.Children {
		substitute(child, values)
	}
}

func childrenOfKind(n *gen.Node, kind string) []*gen.Node {
	return slices.DeleteFunc(slices.Clone(n.Children), func(child *gen.Node) bool { return child.Kind != kind })
}

func (p *pruning) find(kind, text string) (found []*gen.Node) {
	for n := range p.file.All() {
		if n.Kind == kind && n.Text == text {
			found = append(found, n)
		}
	}
	return found
}

// inlineFunction tries what a function returns in the place of its calls, and
// then its body in the place of each statement that calls it.
func (p *pruning) inlineFunction(fn *gen.Node) bool {
	params := childrenOfKind(fn, "param")
	body := fn.Children[len(fn.Children)-1]
	calls := slices.DeleteFunc(p.find("call", fn.Text), func(call *gen.Node) bool { return len(call.Children) != len(params) })
	remove := func() {
		p.file.Children = slices.DeleteFunc(p.file.Children, func(n *gen.Node) bool { return n == fn })
	}
	if len(body.Children) == 1 && body.Children[0].Kind == "return" && len(body.Children[0].Children) == 1 && p.attempt(func() {
		result := body.Children[0].Children[0].Clone()
		for _, call := range slices.Backward(calls) { // inner calls first
			values := map[string]*gen.Node{}
			for i, param := range params {
				values[param.Text] = call.Children[i]
			}
			*call = *result.Clone()
			substitute(call, values)
		}
		remove()
	}) {
		return true
	}
	for _, call := range calls {
		if block, i := statementOf(p.file, call); block != nil && p.attempt(func() {
			var statements []*gen.Node
			for j, param := range params {
				statements = append(statements, node("let", param.Text, call.Children[j]))
			}
			block.Children = slices.Concat(block.Children[:i], statements, printingItsResults(body).Children, block.Children[i+1:])
			remove()
		}) {
			return true
		}
	}
	return false
}

// statementOf finds the innermost block under n with a statement that holds target.
func statementOf(n, target *gen.Node) (block *gen.Node, index int) {
	for b := range n.All() {
		for i, statement := range b.Children {
			if b.Kind == "block" && slices.Contains(slices.Collect(statement.All()), target) {
				block, index = b, i
			}
		}
	}
	return block, index
}

// printingItsResults returns a copy of a body that prints what it would return.
func printingItsResults(body *gen.Node) *gen.Node {
	body = body.Clone()
	var visit func(*gen.Node)
	visit = func(n *gen.Node) {
		if (n.Kind == "return" || n.Kind == "fail") && len(n.Children) == 1 {
			n.Kind, n.Text = "call", "print"
		}
		for _, child := range n.Children {
			if child.Kind != "lambda" {
				visit(child)
			}
		}
	}
	visit(body)
	return body
}

// absorb moves the declarations of one of the case's own libraries into the file
// that imports it, which has the others. It makes that file longer, and happens
// once for each import.
func (p *pruning) absorb(imported *gen.Node, others []*gen.Node) bool {
	name := path.Join(path.Dir(p.name), imported.Text)
	source := *dataOf(p.input, name)
	if source == nil || name == p.name {
		return false
	}
	library := p.parse(p.ctx, source)
	if library == nil || len(childrenOfKind(library, "import")) > 0 {
		return false
	}
	whole := node("file", "", slices.Concat(library.Children, others)...).Clone()
	for n := range whole.All() {
		for _, alias := range imported.Children {
			if n.Kind == "call" {
				n.Text = strings.TrimPrefix(n.Text, alias.Text+".")
			}
		}
	}
	text := []byte(gen.Print(whole))
	if !p.tryText(p.name, text) {
		return false
	}
	*p.file = *whole
	p.text = text
	return true
}

// dropPart takes out a parameter with its arguments, or a field with its values.
func (p *pruning) dropPart(n *gen.Node) (gained bool) {
	if n.Kind != "fn" && n.Kind != "record" {
		return false
	}
	for i, part := range slices.Backward(slices.Clone(n.Children)) {
		if part.Kind != "param" && part.Kind != "field" || p.repeats[part] {
			continue
		}
		gained = p.attempt(func() {
			n.Children = slices.Delete(n.Children, i, i+1)
			for _, call := range p.find("call", n.Text) {
				if i < len(call.Children) {
					// Whatever read the parameter gets its argument.
					substitute(n, map[string]*gen.Node{part.Text: call.Children[i].Clone()})
					call.Children = slices.Delete(call.Children, i, i+1)
				}
			}
			for _, value := range p.find("new", n.Text) {
				value.Children = slices.DeleteFunc(value.Children, func(init *gen.Node) bool { return init.Text == part.Text })
			}
		}) || gained
	}
	return gained
}
