package scratch

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// A Place is a byte of the source where something is to be changed.
type Place struct {
	File   string
	Offset int
}

//go:embed probe.go.txt
var probeSource string

const probedMain = `package main

import (
	"os"

	runtime "lockstep/%s"
	"lockstep/internal/probe"
	"lockstep/internal/sabline/server"
)

func main() { os.Exit(server.Main(probe.Serve(runtime.Serve))) }
`

// probes returns the patch by which both runtimes log the index of each place
// that they are about to run, and change nothing else. A place that is in no Go
// function gets no probe, and is not among those watched.
func probes(files Patch, places []Place) (patch Patch, watched []bool, err error) {
	byFile := map[string][]int{}
	for i, place := range places {
		if strings.HasSuffix(place.File, ".go") && !strings.HasPrefix(place.File, "cmd/") {
			byFile[place.File] = append(byFile[place.File], i)
		}
	}
	patch = Patch{}
	watched = make([]bool, len(places))
	for name, indexes := range byFile {
		tree, err := parser.ParseFile(token.NewFileSet(), name, files[name], parser.SkipObjectResolution)
		if err != nil {
			return nil, nil, err
		}
		anchors := map[int]int{} // offsets, by index
		for _, i := range indexes {
			if anchor := anchorOf(tree, tree.FileStart+token.Pos(places[i].Offset)); anchor.IsValid() {
				anchors[i] = int(anchor - tree.FileStart)
				watched[i] = true
			}
		}
		if indexes = slices.DeleteFunc(indexes, func(i int) bool { return !watched[i] }); len(indexes) == 0 {
			continue
		}
		text := slices.Clone(files[name])
		slices.SortFunc(indexes, func(a, b int) int { return anchors[b] - anchors[a] })
		for _, i := range indexes {
			text = slices.Insert(text, anchors[i], fmt.Appendf(nil, "lockstepProbe.Reach(%d); ", i)...)
		}
		patch[name] = slices.Insert(text, int(tree.Name.End()-tree.FileStart), []byte(`; import lockstepProbe "lockstep/internal/probe"`)...)
	}
	patch["internal/probe/probe.go"] = []byte(strings.Replace(probeSource, "PLACES", strconv.Itoa(len(places)), 1))
	for _, name := range Runtimes {
		patch["cmd/"+name+"/main.go"] = fmt.Appendf(nil, probedMain, name)
	}
	return patch, watched, nil
}

// anchorOf returns where a statement can be put that runs whenever the code at
// a position is about to: before the innermost statement of a list that holds it.
// It passes over a labelled one, which a jump enters after its start.
func anchorOf(file *ast.File, at token.Pos) (anchor token.Pos) {
	ast.PreorderStack(file, nil, func(n ast.Node, outer []ast.Node) bool {
		if at < n.Pos() || at >= n.End() {
			return false
		}
		if len(outer) == 0 {
			return true
		}
		parent := outer[len(outer)-1]
		if body, _ := Function(parent); body == n {
			anchor = body.Lbrace + 1
		} else if _, labelled := n.(*ast.LabeledStmt); !labelled && Listed(n, parent) {
			anchor = n.Pos()
		}
		return true
	})
	return anchor
}

// Function returns the parts of n, if it is a function.
func Function(n ast.Node) (*ast.BlockStmt, *ast.FuncType) {
	switch f := n.(type) {
	case *ast.FuncDecl:
		return f.Body, f.Type
	case *ast.FuncLit:
		return f.Body, f.Type
	}
	return nil, nil
}

// Listed reports whether n is one of the statements that parent runs in turn.
func Listed(n, parent ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return false
	}
	statement, ok := n.(ast.Stmt)
	return ok && slices.Contains(Statements(parent), statement)
}

// Statements returns the statements that n runs in turn, if it is such a node.
func Statements(n ast.Node) []ast.Stmt {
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
