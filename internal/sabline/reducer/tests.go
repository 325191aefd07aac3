package reducer

import (
	"slices"
	"strings"

	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/side"
)

// leaveTests tries a case of tests as an ordinary run: of its main, and then of
// one that calls each test. A fault that is not the test op's own then has the
// same cause however it was met. A finding in the tests cannot keep its place
// so, and is spared the attempt.
func (w *reduction) leaveTests() {
	if !w.input.Test || w.place != anywhere && w.best.Finding.Stage == "tests" {
		return
	}
	if w.try(func(in *side.Input) { in.Test = false }) {
		return
	}
	file := w.parse(w.ctx, *dataOf(w.input, w.input.Entry))
	if file == nil {
		return
	}
	file.Children = slices.DeleteFunc(file.Children, func(n *gen.Node) bool { return n.Kind == "fn" && n.Text == "main" })
	for _, test := range file.Children {
		if test.Kind != "fn" || !strings.HasPrefix(test.Text, "test_") {
			continue
		}
		source := gen.Print(node("file", "", append(slices.Clip(file.Children), mainFor(test))...))
		if w.try(func(in *side.Input) { in.Test, *dataOf(in, in.Entry) = false, []byte(source) }) {
			return
		}
	}
}

// mainFor returns a main that calls test, and prints its result or its failure.
func mainFor(test *gen.Node) *gen.Node {
	has := func(kind string) bool {
		return slices.ContainsFunc(test.Children, func(n *gen.Node) bool { return n.Kind == kind })
	}
	printing := func(arm, variable string) *gen.Node {
		return node(arm, variable, node("block", "", node("call", "print", node("name", variable))))
	}
	statement := node("call", test.Text)
	switch {
	case has("fallible") && has("type"):
		statement = node("check", "", statement, printing("ok", "value"), printing("failed", "why"))
	case has("fallible"):
		statement = node("check", "", statement, node("ok", "", node("block", "")), printing("failed", "why"))
	case has("type"):
		statement = node("call", "print", statement)
	}
	main := node("fn", "main", node("uses", "io"))
	for _, n := range test.Children {
		if n.Kind == "uses" && n.Text != "io" {
			main.Children = append(main.Children, n)
		}
	}
	main.Children = append(main.Children, node("block", "", statement))
	return main
}
