// Package builtin is the table of Sabline's builtins: their signatures, for the
// checker, and the Go code of those that have no instruction of their own. Each
// subject has a file, with its rows beside its code.
package builtin

import (
	"cmp"
	"slices"

	"lockstep/fastrt/internal/types"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

// A Builtin is one row of the table.
type Builtin struct {
	Name   string
	Params []Role
	Result Role
	Effect string // "" if it is pure

	Fallible      bool
	FallibleOnMap bool // whether it can fail only if its first argument is a map
	Templated     bool // whether it takes a template and any values, in place of Params
	Cheap         bool // whether it takes constant time and builds nothing
	Yields        bool // whether it gives way to a program's function of its name

	// A builtin is the instruction Op, with its arguments as the operands from B
	// on, or else is the function run. The compiler expands one with neither.
	Op  vm.Op
	run func(c *call) (vm.Value, error)
}

// Native reports whether b is called through [World.Bind].
func (b *Builtin) Native() bool { return b.run != nil }

// IsSink reports whether no argument of b may carry a secret.
func (b *Builtin) IsSink() bool { return b.Fallible || b.Effect != "" && b.Effect != "declassify" }

// OnMoney reports whether b is one of the Money builtins.
func (b *Builtin) OnMoney() bool {
	return b.Result == Priced || len(b.Params) > 0 && b.Params[0].IsAmount()
}

// yielding marks each of rows as one that Yields.
func yielding(rows []*Builtin) []*Builtin {
	for _, b := range rows {
		b.Yields = true
	}
	return rows
}

// table is sorted by name.
var table = slices.SortedFunc(
	slices.Values(slices.Concat(console, surroundings, numbers, texts, collections, amounts, documents,
		encodings, secrets, files, network, python, tools)),
	func(a, b *Builtin) int { return cmp.Compare(a.Name, b.Name) })

var byName = func() map[string]*Builtin {
	byName := map[string]*Builtin{}
	for _, b := range table {
		byName[b.Name] = b
	}
	return byName
}()

// All returns the builtins, sorted by name.
func All() []*Builtin { return slices.Clone(table) }

// Lookup returns the builtin with the given name, or nil.
func Lookup(name string) *Builtin { return byName[name] }

// A Role stands for the type of a parameter or a result.
type Role uint8

// The roles.
const (
	Unit Role = iota
	Int
	Float
	Bool
	Text
	Handle
	TextList
	SecretText
	Any // any type but Unit

	// These are for Money.
	Amount   // as a result, the type of the first argument
	Amounts  // an amount, or a list of them
	Currency // a literal that names one
	Priced   // Money of that currency
	Rounding // a literal that names a mode

	// These are for declassify.
	AnySecret
	Reason   // a literal that is not blank
	Revealed // what is inside the secret

	// These follow from the container that is the first argument.
	Same      // the container's own type
	Key       // a map's key, or a list's position
	Item      // a list's item, or a map's value
	KeyList   // a list of a map's keys
	Predicate // fn(Item) -> Bool

	// These are containers, and come only first.
	List
	Map
	ListOrMap
	Sized // a Text too
)

var containers = [...]struct {
	wanted string
	kinds  []types.Kind
}{
	List:      {lang.AnyList, []types.Kind{types.KindList}},
	Map:       {lang.AnyMap, []types.Kind{types.KindMap}},
	ListOrMap: {lang.ListOrMap, []types.Kind{types.KindList, types.KindMap}},
	Sized:     {lang.AnySized, []types.Kind{types.KindList, types.KindMap, types.KindText}},
}

// IsAmount reports whether r takes Money.
func (r Role) IsAmount() bool { return r == Amount || r == Amounts }

// Varies reports whether an argument for r must come with its tag, if it is a scalar.
func (r Role) Varies() bool { return r == Any || r == AnySecret || r.IsAmount() }

// IsContainer reports whether r is a container.
func (r Role) IsContainer() bool { return r >= List }

// Admits reports whether t will do for the container r.
func (r Role) Admits(t *types.Type) bool { return slices.Contains(containers[r].kinds, t.Kind) }

// Wanted describes the container r.
func (r Role) Wanted() string { return containers[r].wanted }

// Type returns the one type that r stands for, given the type of the call's
// container if it has one.
func (r Role) Type(table *types.Table, container *types.Type) *types.Type {
	switch r {
	case TextList:
		return table.List(types.Text)
	case SecretText:
		return table.Secret(types.Text)
	case Same:
		return container
	case Key:
		if container.Kind == types.KindList {
			return types.Int
		}
		return container.Args[0]
	case Item:
		return container.Last()
	case KeyList:
		return table.List(container.Args[0])
	case Predicate:
		return table.Func(container.Last(), types.Bool)
	}
	return [...]*types.Type{Unit: types.Unit, Int: types.Int, Float: types.Float, Bool: types.Bool, Text: types.Text, Handle: types.Handle}[r]
}
