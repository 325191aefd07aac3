// Package compile turns a checked program into code for package vm. Call
// [Program] or [Tests]. Each uses up the statements that it compiles, to save memory.
package compile

import (
	"cmp"
	"slices"

	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/currency"
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/types"
	"lockstep/fastrt/internal/vm"
)

// Options say what a run needs of its code.
type Options struct {
	// Steps and Size say what is counted. What is not costs nothing.
	Steps, Size bool
	// Off are the optimisations to do without, here and in the machine.
	Off optimisation.Set
	// Bind gives the code of a native builtin.
	Bind func(*builtin.Builtin) vm.Native
}

// Program compiles main and whatever it can reach.
func Program(main *ir.Func, options Options) *vm.Program {
	program := withEntryPoints([]*ir.Func{main}, options)
	program.ResultOptional = true
	return program
}

// Tests compiles tests, of which there is at least one, and whatever they can
// reach. [vm.Machine.Restart] finds each by its position.
func Tests(tests []*ir.Func, options Options) *vm.Program {
	return withEntryPoints(tests, options)
}

// withEntryPoints returns a program whose first functions each call one of roots,
// and halt with its result in their first register.
func withEntryPoints(roots []*ir.Func, options Options) *vm.Program {
	c := newCompiler(roots, options)
	for _, root := range roots {
		c.function(&ir.Func{Name: root.Name, File: root.File})
	}
	for i, root := range roots {
		start := c.funcs[i]
		start.Entry = start.pc()
		start.into(start.temp(), &ir.Call{Head: ir.At(root.Line, root.Type.Last()), Func: root})
		start.emit(vm.Instr{Op: vm.OpHalt})
		start.finish()
	}
	return c.complete(len(roots))
}

func newCompiler(roots []*ir.Func, options Options) *compiler {
	outlines := outlines(roots)
	size := 0 // which is near the number of instructions
	for _, o := range outlines {
		size += o.size
	}
	return &compiler{
		Options:  options,
		out:      vm.Program{Code: make([]vm.Instr, 0, size), Sites: make([]vm.Site, 0, size), Off: options.Off},
		outlines: outlines,
		byIR:     map[*ir.Func]*function{},
		texts:    map[string]int64{},
		natives:  map[*builtin.Builtin]int64{},
		layouts:  map[*types.Type]*layout{},
		memos:    map[*ir.Source]reg{},
	}
}

// complete compiles the functions after the first done, and links them all.
func (c *compiler) complete(done int) *vm.Program {
	for i := done; i < len(c.funcs); i++ { // compiling one may add others
		c.funcs[i].compile()
	}
	c.inferOwners()
	var shares []share
	for _, f := range c.funcs {
		shares = append(shares, f.markShared()...)
		f.accesses = nil
		f.link()
	}
	slices.SortFunc(shares, func(a, b share) int { return cmp.Or(a.pc-b.pc, int(a.reg-b.reg)) })
	insertShares(&c.out, slices.Compact(shares))
	return &c.out
}

type compiler struct {
	Options
	out     vm.Program
	funcs   []*function // in the order of their code
	byIR    map[*ir.Func]*function
	texts   map[string]int64 // indexes in out.Consts
	natives map[*builtin.Builtin]int64
	layouts map[*types.Type]*layout

	memos    map[*ir.Source]reg
	outlines map[*ir.Func]*outline
	inlined  int // what inlining has added to the program's size
}

// function returns what fn compiles to, adding it to the program if it is new.
func (c *compiler) function(fn *ir.Func) *function {
	f := c.byIR[fn]
	if f == nil {
		f = &function{compiler: c, body: newBody(fn), Func: vm.Func{Name: fn.Name, File: fn.File}}
		if fn.Type != nil {
			f.owns = make([]ownership, len(fn.Type.Params()))
		}
		c.byIR[fn] = f
		c.funcs = append(c.funcs, f)
		c.out.Funcs = append(c.out.Funcs, &f.Func)
	}
	return f
}

// add appends item to one of the program's tables, and returns its index.
func add[T any](table *[]T, item T) int64 {
	*table = append(*table, item)
	return int64(len(*table) - 1)
}

func (c *compiler) text(s string) int64 {
	index, ok := c.texts[s]
	if !ok {
		index = add(&c.out.Consts, vm.NewText(s).Ref)
		c.texts[s] = index
	}
	return index
}

func (c *compiler) native(b *builtin.Builtin) int64 {
	index, ok := c.natives[b]
	if !ok {
		index = add(&c.out.Natives, c.Bind(b))
		c.natives[b] = index
	}
	return index
}

// A layout gives each field of a record its place.
type layout struct {
	fields     []vm.Field
	nums, refs int32 // how many fields each bank has
}

func (c *compiler) layout(record *types.Type) *layout {
	l := c.layouts[record]
	if l == nil {
		l = new(layout)
		for _, field := range record.Fields {
			kind := kindOf(field.Type)
			count := &l.refs
			if kind.Scalar() {
				count = &l.nums
			}
			l.fields = append(l.fields, vm.Field{Name: field.Name, Kind: kind, Index: *count})
			*count++
		}
		c.layouts[record] = l
	}
	return l
}

var kinds = [...]vm.Kind{
	types.KindUnit:   vm.KindInt, // a number that nothing reads
	types.KindInt:    vm.KindInt,
	types.KindFloat:  vm.KindFloat,
	types.KindBool:   vm.KindBool,
	types.KindHandle: vm.KindHandle,
	types.KindText:   vm.KindText,
	types.KindList:   vm.KindList,
	types.KindMap:    vm.KindMap,
	types.KindFunc:   vm.KindFunc,
	types.KindRecord: vm.KindRecord,
	types.KindVar:    vm.KindAny,
}

// kindOf returns how a value of type t is held. A Secret is just its value, and
// an amount in a variable currency has a tag, like the value of a type variable.
func kindOf(t *types.Type) vm.Kind {
	if t = t.Bare(); t.Kind != types.KindMoney {
		return kinds[t.Kind]
	}
	if t.Last().Kind == types.KindVar {
		return vm.KindAny
	}
	c, _ := currency.Lookup(t.Last().Name)
	return vm.MoneyKind(c)
}

func isScalar(t *types.Type) bool { return kindOf(t).Scalar() }
func isMoney(t *types.Type) bool  { return t.Bare().Kind == types.KindMoney }

// isWhole reports whether values of type t compare as the integers that hold them.
func isWhole(t *types.Type) bool { return isScalar(t) && kindOf(t) != vm.KindFloat || isMoney(t) }
