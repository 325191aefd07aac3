package main

// This file gives the templates for the calls with which package lang builds its texts.

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func spelling(e ast.Expr) string { return types.ExprString(e) }

// textTests names the tests of package strings as the catalogue does.
var textTests = map[string]string{
	"strings.Contains":  "contains",
	"strings.HasPrefix": "starts_with",
	"strings.HasSuffix": "ends_with",
}

func (p *path) literal(e *ast.BasicLit) symbol {
	if e.Kind == token.INT {
		return symbol{template: e.Value, typ: "integer"}
	}
	text, err := strconv.Unquote(e.Value)
	if err != nil || strings.Contains(text, "${") {
		panic(p.refuse(e, e.Value))
	}
	return symbol{template: text}
}

func (p *path) call(e *ast.CallExpr, vars scope) symbol {
	var args []symbol
	for _, arg := range e.Args {
		args = append(args, p.eval(arg, vars))
	}
	name := spelling(e.Fun)
	method, _ := e.Fun.(*ast.SelectorExpr)
	switch {
	case name == "say":
		return symbol{code: args[0].template, template: p.word(e, args[1], args[2:])}
	case method != nil && method.Sel.Name == "fix":
		m := p.eval(method.X, vars)
		m.fixes = append(slices.Clone(m.fixes), p.word(e, args[0], args[1:]))
		return m
	case method != nil && method.Sel.Name == "Seconds":
		return p.eval(method.X, vars)
	case name == "fmt.Sprintf":
		return p.sprintf(e, args[0], args[1:])
	case name == "clip":
		clipped := p.filter(e, args[0], name)
		clipped.long = false
		return clipped
	case name == "commas" || name == "bindings":
		return p.filter(e, args[0], name)
	case name == "strings.Join":
		return p.filter(e, args[0], "join:"+args[1].template)
	case textTests[name] != "":
		return truth(p.decide(args[0], textTests[name], args[1]))
	case p.textTypes[name] && args[0].typ != "character":
		return args[0]
	case p.functions[name] != nil:
		return p.run(p.functions[name], args)
	}
	panic(p.refuse(e, "a call of "+name))
}

// oneHole matches a template with one hole, as what is before it, in it and after it.
var oneHole = regexp.MustCompile(`^([^$|}]*)\$\{([^}]*)\}([^$|}]*)$`)

// filter passes value, which must have one hole, through a filter.
func (p *path) filter(at ast.Node, value symbol, filter string) symbol {
	parts := oneHole.FindStringSubmatch(value.template)
	if parts == nil || strings.ContainsAny(filter, "|}") {
		panic(p.refuse(at, "the filter "+filter+" of "+value.template))
	}
	before, inside, after := parts[1], parts[2], parts[3]
	if before != "" {
		inside += "|prefix:" + before
	}
	if after != "" {
		inside += "|suffix:" + after
	}
	return symbol{template: "${" + inside + "|" + filter + "}", long: value.long}
}

// word is lang's word, which caps each value before it formats them.
func (p *path) word(at ast.Node, format symbol, values []symbol) string {
	for i, value := range values {
		if value.long {
			values[i] = p.filter(at, value, "cap")
		}
	}
	return p.sprintf(at, format, values).template
}

// verb matches a verb of package fmt, as the index of its value and the rest.
var verb = regexp.MustCompile(`%(?:\[(\d)\])?([^a-zA-Z%]*[a-zA-Z%])`)

func (p *path) sprintf(at ast.Node, format symbol, values []symbol) (result symbol) {
	next := 0
	result.template = verb.ReplaceAllStringFunc(format.template, func(match string) string {
		parts := verb.FindStringSubmatch(match)
		index, how := parts[1], parts[2]
		if how == "%" {
			return "%"
		}
		if index != "" {
			next = int(index[0] - '1')
		}
		value := p.formatted(at, how, values[next])
		next++
		result.long = result.long || value.long
		return value.template
	})
	return result
}

// formatted returns value as the verb how, without its %, writes it.
func (p *path) formatted(at ast.Node, how string, value symbol) symbol {
	switch {
	case how == "s" && value.typ == "excess":
		return p.run(p.functions["Excess.String"], []symbol{value})
	case how == "s" || how == "d" || how == "c" || how == "g":
		return value
	case how == "#U":
		return p.filter(at, value, "unicode")
	case strings.HasPrefix(how, ".") && strings.HasSuffix(how, "s"):
		return p.filter(at, value, "first:"+strings.Trim(how, ".s"))
	}
	panic(p.refuse(at, "the verb %"+how))
}
