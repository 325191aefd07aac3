package vm

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// TestOpsAreAllDeclared holds the tables of formats and notations to op.go.
func TestOpsAreAllDeclared(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "op.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var declared []string
	for n := range ast.Preorder(file) {
		if spec, ok := n.(*ast.ValueSpec); ok && strings.HasPrefix(spec.Names[0].Name, "Op") {
			declared = append(declared, spec.Names[0].Name)
		}
	}
	if len(declared) != len(Ops()) {
		t.Fatalf("%d operations are declared, and %d have a format", len(declared), len(Ops()))
	}
	for i, op := range Ops() {
		if "Op"+op.String() != declared[i] {
			t.Errorf("%s needs a row in notations that starts with its name", declared[i])
		}
	}
}

func TestNotationsShowEveryOperand(t *testing.T) {
	for _, op := range Ops() {
		format := op.Format()
		for word, role := range map[string]Role{"$A": format.A, "$B": format.B, "$C": format.C, "$K": format.K} {
			if role != Unused && role != Special && !strings.Contains(notations[op], word) {
				t.Errorf("the notation of %v lacks %s", op, word)
			}
		}
	}
}
