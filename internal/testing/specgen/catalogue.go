package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A catalogue is package lang as data. docs/sabline/spec/messages.md defines it.
type catalogue struct {
	Schema    string             `json:"schema"`
	Constants map[string]string  `json:"constants"`
	Messages  map[string]message `json:"messages"`
}

// A message is one function of package lang.
type message struct {
	Doc        string      `json:"doc"`
	Parameters []parameter `json:"parameters"`
	Forms      []form      `json:"forms"`
}

type parameter struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// A form is the wording on one path through a function. Its strings are templates.
type form struct {
	When  []condition `json:"when,omitempty"`
	Code  string      `json:"code,omitempty"`
	Text  string      `json:"text"`
	Fixes []string    `json:"fixes,omitempty"`
}

// A condition compares two templates.
type condition struct {
	Left  string `json:"left"`
	Test  string `json:"test"`
	Right string `json:"right"`
}

// parameterTypes names Go's types as the catalogue does. A named string type is "text".
var parameterTypes = map[string]string{
	"string":        "text",
	"rune":          "character",
	"int":           "integer",
	"int64":         "integer",
	"bool":          "bool",
	"[]string":      "texts",
	"[]Binding":     "bindings",
	"Excess":        "excess",
	"Message":       "message",
	"time.Duration": "seconds",
}

// A source holds the declarations of package lang.
type source struct {
	files     *token.FileSet
	constants map[string]ast.Expr
	functions map[string]*ast.FuncDecl // a method is "Type.name"
	textTypes map[string]bool          // string, and the types defined as string
}

func readLang(root string) (*source, error) {
	paths, err := filepath.Glob(filepath.Join(root, "lang", "*.go"))
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("there is no package lang in %s: run this in the module's root", root)
	}
	s := &source{
		files:     token.NewFileSet(),
		constants: map[string]ast.Expr{},
		functions: map[string]*ast.FuncDecl{},
		textTypes: map[string]bool{"string": true},
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(s.files, path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		ast.Inspect(file, s.declare)
	}
	return s, nil
}

// declare records n if it is a declaration, and reports whether to look inside it.
func (s *source) declare(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		name := n.Name.Name
		if n.Recv != nil {
			name = types.ExprString(n.Recv.List[0].Type) + "." + name
		}
		s.functions[name] = n
		return false
	case *ast.GenDecl:
		return n.Tok != token.VAR
	case *ast.TypeSpec:
		s.textTypes[n.Name.Name] = types.ExprString(n.Type) == "string"
	case *ast.ValueSpec:
		for i, value := range n.Values {
			s.constants[n.Names[i].Name] = value
		}
	}
	return true
}

// messageNames lists the exported functions and methods that give a text or a Message.
func (s *source) messageNames() []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(s.functions)) {
		fn := s.functions[name]
		if !fn.Name.IsExported() || fn.Type.Results.NumFields() != 1 {
			continue
		}
		result := types.ExprString(fn.Type.Results.List[0].Type)
		if result == "Message" || s.textTypes[result] {
			names = append(names, name)
		}
	}
	return names
}

// parameters lists the receiver and the parameters of fn, with their Go types.
func parameters(fn *ast.FuncDecl) []parameter {
	fields := fn.Type.Params.List
	if fn.Recv != nil {
		fields = slices.Concat(fn.Recv.List, fields)
	}
	all := []parameter{}
	for _, field := range fields {
		for _, name := range field.Names {
			all = append(all, parameter{name.Name, types.ExprString(field.Type)})
		}
	}
	return all
}

func (s *source) message(fn *ast.FuncDecl) (message, error) {
	m := message{Doc: strings.Join(strings.Fields(fn.Doc.Text()), " "), Parameters: parameters(fn)}
	for i, p := range m.Parameters {
		switch {
		case s.textTypes[p.Type]:
			m.Parameters[i].Type = "text"
		case parameterTypes[p.Type] != "":
			m.Parameters[i].Type = parameterTypes[p.Type]
		default:
			return m, fmt.Errorf("%s: the catalogue has no type for %s", s.files.Position(fn.Pos()), p.Type)
		}
	}
	var err error
	m.Forms, err = s.forms(fn, m.Parameters)
	return m, err
}

// catalogueJSON makes messages.json.
func catalogueJSON(root string) ([]byte, error) {
	s, err := readLang(root)
	if err != nil {
		return nil, err
	}
	c := catalogue{Schema: "lockstep.messages/1", Constants: map[string]string{}, Messages: map[string]message{}}
	for name, expr := range s.constants {
		if ast.IsExported(name) {
			c.Constants[name], err = s.constant(expr)
			if err != nil {
				return nil, err
			}
		}
	}
	for _, name := range s.messageNames() {
		c.Messages[name], err = s.message(s.functions[name])
		if err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(c)
	return out.Bytes(), err
}

// functionTable makes the Go file through which a test calls each function by name.
func functionTable(root string) ([]byte, error) {
	s, err := readLang(root)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	out.WriteString("// Code generated by specgen. DO NOT EDIT.\n\npackage main\n\nimport \"lockstep/lang\"\n\n")
	out.WriteString("var langFunctions = map[string]any{\n")
	for _, name := range s.messageNames() {
		fmt.Fprintf(&out, "%q: lang.%s,\n", name, name)
	}
	out.WriteString("}\n\nvar langConstants = map[string]any{\n")
	for _, name := range slices.Sorted(maps.Keys(s.constants)) {
		if ast.IsExported(name) {
			fmt.Fprintf(&out, "%q: lang.%s,\n", name, name)
		}
	}
	out.WriteString("}\n")
	return format.Source(out.Bytes())
}
