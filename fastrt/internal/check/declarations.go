package check

import (
	"slices"

	"lockstep/fastrt/internal/currency"
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/load"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/lang"
)

// A function is a declared function or lambda, and what is known of it so far.
type function struct {
	*ir.Func // apart, so that the rest need not outlive the check
	file     *load.File

	params, anys      []*syntax.Node
	result            *syntax.Node // nil if there is none
	effects           []string     // sorted, and perhaps not all real
	fallible          bool
	requires, ensures []*syntax.Node
	body              *syntax.Node

	outside    []string        // the names that a lambda reads before naming them
	bound      map[string]bool // the names it binds, and whether visibly to a function
	boundAgain []string        // those that it binds in more than one place, perhaps repeated
	variables  map[string]*types.Type
	retyped    *ir.Read // the first read that a value of another type can reach
}

func newFunction(decl load.Decl) *function {
	fn := &function{Func: &ir.Func{Name: decl.Name, File: decl.File.Path, Line: decl.Node.Line}, file: decl.File}
	for _, n := range decl.Node.Kids {
		switch n.Kind {
		case syntax.Param:
			fn.params = append(fn.params, n)
		case syntax.Uses:
			fn.effects = append(fn.effects, n.Text)
		case syntax.Any:
			fn.anys = append(fn.anys, n)
		case syntax.Fallible:
			fn.fallible = true
		case syntax.Requires:
			fn.requires = append(fn.requires, n)
		case syntax.Ensures:
			fn.ensures = append(fn.ensures, n)
		case syntax.Block:
			fn.body = n
		default:
			fn.result = n
		}
	}
	slices.Sort(fn.effects)
	fn.effects = slices.Compact(fn.effects)
	if decl.Node.Kind == syntax.Lambda {
		fn.outside = freeNames(fn)
	}
	return fn
}

// parts returns the clauses and the body of fn.
func (fn *function) parts() []*syntax.Node {
	return slices.Concat(fn.requires, fn.ensures, []*syntax.Node{fn.body})
}

// builtinTypes holds the names that no record or type variable may take. One
// that maps to nil cannot be written as a type of its own.
var builtinTypes = map[string]*types.Type{
	"Int": types.Int, "Float": types.Float, "Bool": types.Bool, "Text": types.Text,
	"Handle": types.Handle, "Unit": nil,
}

func isBuiltinType(name string) bool {
	_, ok := builtinTypes[name]
	return ok
}

func (c *checker) declareRecords() {
	for _, decl := range c.program.Records {
		record := types.Declare(types.KindRecord, decl.Name)
		if m, bad := c.recordFault(record, decl.Node); bad {
			c.report(decl.File, decl.Node.Line, m)
		} else {
			c.records[decl.Name] = record
		}
	}
	for _, decl := range c.program.Records {
		record := c.records[decl.Name]
		if record == nil {
			continue
		}
		for _, n := range decl.Node.Kids {
			t, valid := c.resolveType(n.Last(), nil)
			if !valid {
				c.report(decl.File, decl.Node.Line, invalidType(lang.Field(decl.Name, n.Text), n.Last(), nil))
			}
			record.Fields = append(record.Fields, types.Field{Name: n.Text, Type: t})
			c.funcInRecord = c.funcInRecord || t.Mentions(types.KindFunc)
		}
	}
	c.findGuardedRecords()
}

// findGuardedRecords marks each record from which fields lead to a secret.
func (c *checker) findGuardedRecords() {
	var secrets []*types.Type
	holders := map[*types.Type][]*types.Type{}
	for _, record := range c.records {
		for _, field := range record.Fields {
			core := field.Type.Core()
			if core.Kind == types.KindSecret && holders[core] == nil {
				secrets = append(secrets, core)
			}
			holders[core] = append(holders[core], record)
		}
	}
	for i := 0; i < len(secrets); i++ {
		for _, record := range holders[secrets[i]] {
			if !record.Guarded {
				record.Guarded = true
				secrets = append(secrets, record)
			}
		}
	}
}

// recordFault numbers the fields of a record, and says why it cannot be declared.
func (c *checker) recordFault(record *types.Type, decl *syntax.Node) (m lang.Message, bad bool) {
	switch {
	case isBuiltinType(record.Name):
		return lang.RecordNamedAsType(record.Name), true
	case c.byName[record.Name] != nil:
		return lang.RecordNamedAsFunction(record.Name), true
	}
	for i, n := range decl.Kids {
		if _, repeated := c.fields[field{record, n.Text}]; repeated {
			return lang.FieldDeclaredTwice(record.Name, n.Text), true
		}
		c.fields[field{record, n.Text}] = i
	}
	return m, false
}

// declareSignature gives fn its type, and reports whether that could be done.
func (c *checker) declareSignature(fn *function) bool {
	if len(fn.anys) > 0 {
		c.declareVariables(fn)
	}
	signature := make([]*types.Type, 0, len(fn.params)+1)
	add := func(written *syntax.Node, owner func() lang.Place) bool {
		t, valid := c.resolveType(written, fn.variables)
		if !valid {
			c.report(fn.file, fn.Line, invalidType(owner(), written, fn.variables))
		}
		signature = append(signature, t)
		return valid
	}
	for _, param := range fn.params {
		if !add(param.Last(), func() lang.Place { return lang.Parameter(fn.Name, param.Text) }) {
			return false
		}
	}
	if fn.result == nil {
		signature = append(signature, types.Unit)
	} else if !add(fn.result, func() lang.Place { return lang.Result(fn.Name) }) {
		return false
	}
	fn.Type = c.types.Func(signature...)
	return true
}

func (c *checker) declareVariables(fn *function) {
	mentioned, priced := map[string]bool{}, map[string]bool{}
	for _, param := range fn.params {
		param.Last().Walk(func(n *syntax.Node) bool {
			switch n.Kind {
			case syntax.NamedType:
				mentioned[n.Text] = true
			case syntax.MoneyType:
				priced[n.Last().Text] = true
			}
			return true
		})
	}
	fn.variables = map[string]*types.Type{}
	for _, n := range fn.anys {
		switch name := n.Text; {
		case isBuiltinType(name) || c.records[name] != nil:
			c.report(fn.file, fn.Line, lang.TypeVariableTaken(fn.Name, name))
		case fn.variables[name] == nil:
			fn.variables[name] = types.Declare(types.KindVar, name)
			fn.variables[name].Currency = priced[name]
			if !mentioned[name] {
				c.report(fn.file, fn.Line, lang.TypeVariableUnused(fn.Name, name))
			}
		}
	}
}

// resolveType returns the type that n spells, even if it is not valid.
func (c *checker) resolveType(n *syntax.Node, variables map[string]*types.Type) (t *types.Type, valid bool) {
	if n.Kind == syntax.NamedType {
		for _, names := range [...]map[string]*types.Type{builtinTypes, variables, c.records} {
			if t := names[n.Text]; t != nil && !t.Currency {
				return t, true
			}
		}
		return c.types.Compound(types.KindOpaque, n.Text), false
	}
	if n.Kind == syntax.MoneyType {
		code := n.Last().Text
		if v := variables[code]; v != nil && v.Currency {
			return c.types.Money(v), true
		}
		return c.types.Money(c.types.Currency(code)), isCurrency(code, nil)
	}
	args := make([]*types.Type, len(n.Kids))
	valid = true
	for i, kid := range n.Kids {
		arg, ok := types.Unit, true
		if isResult := n.Kind == syntax.FuncType && i == len(args)-1; !isResult || !kid.IsUnit() {
			arg, ok = c.resolveType(kid, variables)
		}
		args[i] = arg
		valid = valid && ok
	}
	switch n.Kind {
	case syntax.ListType:
		return c.types.List(args[0]), valid
	case syntax.MapType:
		return c.types.Map(args[0], args[1]), valid && isKey(args[0])
	case syntax.FuncType:
		return c.types.Func(args...), valid
	}
	return c.types.Secret(args[0]), valid
}

func isCurrency(code string, variables map[string]*types.Type) bool {
	_, known := currency.Lookup(code)
	return known || variables[code] != nil && variables[code].Currency
}

// invalidType says what is wrong with a written type.
func invalidType(owner lang.Place, written *syntax.Node, variables map[string]*types.Type) lang.Message {
	unknown := ""
	written.Walk(func(n *syntax.Node) bool {
		if unknown == "" && n.Kind == syntax.MoneyType && !isCurrency(n.Last().Text, variables) {
			unknown = n.Last().Text
		}
		return true
	})
	if unknown != "" {
		return lang.UnknownCurrency(unknown)
	}
	return lang.InvalidType(owner, written.Spelling())
}

func isKey(t *types.Type) bool { return t == types.Text || t == types.Int }
