package loader

import (
	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
)

// A Program is the declarations of all its files, in program order: a file's
// imports come before the file.
type Program struct {
	Entry   *syntax.File
	Funcs   []*syntax.Func
	Records []*syntax.Record

	funcs   map[string]*syntax.Func
	records map[string]*syntax.Record
	aliases map[string]bool
}

func newProgram() *Program {
	return &Program{
		funcs:   map[string]*syntax.Func{},
		records: map[string]*syntax.Record{},
		aliases: map[string]bool{},
	}
}

// Func returns the function with the given full name, or nil.
func (p *Program) Func(name string) *syntax.Func { return p.funcs[name] }

// FuncSeenFrom returns the function that name spells in file, or nil. A file
// that was imported with a name sees its own functions without that name.
func (p *Program) FuncSeenFrom(file *syntax.File, name string) *syntax.Func {
	if file.Alias != "" {
		if own := p.funcs[file.Alias+"."+name]; own != nil && own.File == file {
			return own
		}
	}
	return p.funcs[name]
}

// IsAlias reports whether name is the prefix of some function.
func (p *Program) IsAlias(name string) bool { return p.aliases[name] }

// add adds the functions of file, under its alias, and then its records.
func (p *Program) add(file *syntax.File) *problem.Problem {
	for _, fn := range file.Funcs {
		if file.Alias != "" {
			fn.Name = file.Alias + "." + fn.Name
			p.aliases[file.Alias] = true
		}
		if first := p.funcs[fn.Name]; first != nil {
			return problem.At(file.Path, fn.Line(), lang.DeclaredTwice("fn", fn.Name, first.File.Path, file.Path))
		}
		p.funcs[fn.Name] = fn
	}
	for _, record := range file.Records {
		if first := p.records[record.Name]; first != nil {
			return problem.At(file.Path, record.Line(), lang.DeclaredTwice("record", record.Name, first.File.Path, file.Path))
		}
		p.records[record.Name] = record
	}
	p.Funcs = append(p.Funcs, file.Funcs...)
	p.Records = append(p.Records, file.Records...)
	return nil
}
