package check

import (
	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
)

// A record is a record type that counts as declared.
type record struct {
	order  []string
	fields map[string]types.Type
}

// basicTypes holds the types that a program can write with one word.
var basicTypes = map[string]types.Type{"Int": types.Int, "Float": types.Float, "Bool": types.Bool, "Text": types.Text}

// isBuiltInType reports whether name is closed to records and type variables.
func isBuiltInType(name string) bool {
	_, basic := basicTypes[name]
	return basic || name == "Handle" || name == "Unit"
}

// declareRecords checks the name of every record, and then the types of their fields.
func (c *checker) declareRecords() {
	for _, decl := range c.program.Records {
		c.report(problem.Catch(func() { c.records[decl.Name] = c.newRecord(decl) }))
	}
	for _, decl := range c.program.Records {
		r := c.records[decl.Name]
		if r == nil {
			continue
		}
		for _, field := range decl.Fields {
			t, valid := c.resolve(field.Type, nil)
			if !valid {
				c.report(atRecord(decl, lang.InvalidType(lang.Field(decl.Name, field.Name), field.Type.String())))
			}
			r.fields[field.Name] = t
		}
	}
}

// newRecord returns a record whose fields have no types yet.
func (c *checker) newRecord(decl *syntax.Record) *record {
	if isBuiltInType(decl.Name) {
		panic(atRecord(decl, lang.RecordNamedAsType(decl.Name)))
	}
	if c.program.Func(decl.Name) != nil {
		panic(atRecord(decl, lang.RecordNamedAsFunction(decl.Name)))
	}
	r := &record{fields: make(map[string]types.Type, len(decl.Fields))}
	for _, field := range decl.Fields {
		if _, repeated := r.fields[field.Name]; repeated {
			panic(atRecord(decl, lang.FieldDeclaredTwice(decl.Name, field.Name)))
		}
		r.order, r.fields[field.Name] = append(r.order, field.Name), types.Unit
	}
	return r
}

func atRecord(decl *syntax.Record, m lang.Message) *problem.Problem {
	return problem.At(decl.File.Path, decl.Line(), m)
}

// declare works out the signature of f.
func (f *function) declare() {
	f.declareTypeVariables()
	for _, param := range f.decl.Params {
		t, valid := f.resolve(param.Type, f.typeVars)
		if !valid {
			panic(atFunc(f.decl, lang.InvalidType(lang.Parameter(f.decl.Name, param.Name), param.Type.String())))
		}
		f.params = append(f.params, t)
	}
	f.result = types.Unit
	if f.decl.Result != nil {
		f.result = f.written(f.decl, lang.Result(f.decl.Name), f.decl.Result)
	}
}

func (f *function) declareTypeVariables() {
	if len(f.decl.TypeVars) == 0 {
		return
	}
	mentioned := map[string]bool{}
	for _, param := range f.decl.Params {
		param.Type.AddNames(mentioned)
	}
	f.typeVars = map[string]types.Type{}
	for _, name := range f.decl.TypeVars {
		if isBuiltInType(name) || f.records[name] != nil {
			f.report(atFunc(f.decl, lang.TypeVariableTaken(f.decl.Name, name)))
			continue
		}
		if !mentioned[name] {
			f.report(atFunc(f.decl, lang.TypeVariableUnused(f.decl.Name, name)))
		}
		f.typeVars[name] = types.Variable(f.number, name)
	}
}

// written returns the type that f writes for owner, which must be valid.
func (f *function) written(at syntax.Node, owner lang.Place, written *syntax.Type) types.Type {
	t, valid := f.resolve(written, f.typeVars)
	if !valid {
		panic(f.problem(at, lang.InvalidType(owner, written.String())))
	}
	return t
}

// resolve returns the type that is written, and whether it exists. In one that
// does not, whatever is unknown becomes a type equal only to itself.
func (c *checker) resolve(written *syntax.Type, variables map[string]types.Type) (t types.Type, valid bool) {
	switch written.Form {
	case syntax.NamedType:
		return c.resolveName(written.Name, variables)
	case syntax.ListType:
		item, valid := c.resolve(written.Elem, variables)
		return types.List(item), valid
	case syntax.MapType:
		key, _ := c.resolveName(written.Name, variables)
		value, valid := c.resolve(written.Elem, variables)
		return types.Map(key, value), valid && isKey(key)
	case syntax.FuncType:
		result, valid := types.Unit, true
		if written.Elem != nil {
			result, valid = c.resolve(written.Elem, variables)
		}
		params := make([]types.Type, len(written.Params))
		for i, param := range written.Params {
			t, ok := c.resolve(param, variables)
			params[i], valid = t, valid && ok
		}
		return types.Func(params, result), valid
	}
	return types.Named(written.String()), false
}

func (c *checker) resolveName(name string, variables map[string]types.Type) (t types.Type, valid bool) {
	if t, ok := basicTypes[name]; ok {
		return t, true
	}
	if t, ok := variables[name]; ok {
		return t, true
	}
	return types.Named(name), c.records[name] != nil
}

func isKey(t types.Type) bool { return t == types.Text || t == types.Int }
