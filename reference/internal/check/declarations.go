package check

import (
	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

// A record is a record type that counts as declared.
type record struct {
	order  []string
	fields map[string]types.Type
	secret bool // some field carries one
}

// basicTypes holds the types that a program can write with one word.
var basicTypes = map[string]types.Type{
	"Int": types.Int, "Float": types.Float, "Bool": types.Bool, "Text": types.Text, "Handle": types.Handle,
}

// isBuiltInType reports whether name is closed to records and type variables.
func isBuiltInType(name string) bool {
	_, basic := basicTypes[name]
	return basic || name == "Unit"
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
			t, valid := c.resolve(field.Type, variables{})
			if !valid {
				c.report(atRecord(decl, variables{}.invalid(lang.Field(decl.Name, field.Name), field.Type)))
			}
			r.fields[field.Name] = t
		}
	}
	c.markSecretRecords()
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
		r.order = append(r.order, field.Name)
		r.fields[field.Name] = types.Unit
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
		f.params = append(f.params, f.written(f.decl, lang.Parameter(f.decl.Name, param.Name), param.Type))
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
	mentioned, afterMoney := map[string]bool{}, map[string]bool{}
	for _, param := range f.decl.Params {
		param.Type.Walk(func(t *syntax.Type) {
			mentioned[t.Name] = true
			afterMoney[t.Name] = afterMoney[t.Name] || t.Form == syntax.MoneyType
		})
	}
	f.typeVars = variables{map[string]types.Type{}, map[string]types.Type{}}
	for _, name := range f.decl.TypeVars {
		if isBuiltInType(name) || f.records[name] != nil {
			f.report(atFunc(f.decl, lang.TypeVariableTaken(f.decl.Name, name)))
			continue
		}
		if !mentioned[name] {
			f.report(atFunc(f.decl, lang.TypeVariableUnused(f.decl.Name, name)))
		}
		if afterMoney[name] {
			f.typeVars.currencies[name] = types.Variable(f.number, name)
		} else {
			f.typeVars.types[name] = types.Variable(f.number, name)
		}
	}
}

// variables holds the type variables of a function, by what they stand for.
type variables struct {
	types, currencies map[string]types.Type
}

func (v variables) any() bool { return len(v.types)+len(v.currencies) > 0 }

// currency returns what name means after "Money of", and whether it exists.
func (v variables) currency(name string) (t types.Type, valid bool) {
	if t, ok := v.currencies[name]; ok {
		return t, true
	}
	return types.Named(name), value.IsCurrency(name)
}

// invalid words a written type that does not exist: by its first unknown
// currency, if it has one.
func (v variables) invalid(owner lang.Place, written *syntax.Type) lang.Message {
	var unknown []string
	written.Walk(func(t *syntax.Type) {
		if _, valid := v.currency(t.Name); t.Form == syntax.MoneyType && !valid {
			unknown = append(unknown, t.Name)
		}
	})
	if unknown != nil {
		return lang.UnknownCurrency(unknown[0])
	}
	return lang.InvalidType(owner, written.String())
}

// written returns the type that f writes for owner, which must be valid.
func (f *function) written(at syntax.Node, owner lang.Place, written *syntax.Type) types.Type {
	t, valid := f.resolve(written, f.typeVars)
	if !valid {
		panic(f.problem(at, f.typeVars.invalid(owner, written)))
	}
	return t
}

// resolve returns the type that is written, and whether it exists. In one that
// does not, whatever is unknown becomes a type equal only to itself.
func (c *checker) resolve(written *syntax.Type, v variables) (t types.Type, valid bool) {
	switch written.Form {
	case syntax.MoneyType:
		currency, valid := v.currency(written.Name)
		return types.Money(currency), valid
	case syntax.SecretType:
		hidden, valid := c.resolve(written.Elem, v)
		return types.Secret(hidden), valid
	case syntax.ListType:
		item, valid := c.resolve(written.Elem, v)
		return types.List(item), valid
	case syntax.MapType:
		key, _ := c.resolveName(written.Name, v)
		value, valid := c.resolve(written.Elem, v)
		return types.Map(key, value), valid && isKey(key)
	case syntax.FuncType:
		result := types.Unit
		valid := true
		if written.Elem != nil {
			result, valid = c.resolve(written.Elem, v)
		}
		params := make([]types.Type, len(written.Params))
		for i, param := range written.Params {
			t, ok := c.resolve(param, v)
			params[i] = t
			valid = valid && ok
		}
		return types.Func(params, result), valid
	}
	return c.resolveName(written.Name, v)
}

func (c *checker) resolveName(name string, v variables) (t types.Type, valid bool) {
	if t, ok := basicTypes[name]; ok {
		return t, true
	}
	if t, ok := v.types[name]; ok {
		return t, true
	}
	return types.Named(name), c.records[name] != nil
}

func isKey(t types.Type) bool { return t == types.Text || t == types.Int }
