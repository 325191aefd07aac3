// Package builtin is the table of builtins: for each, the types that the
// checker demands and the work that a run does. There is a file for each subject.
package builtin

import (
	"cmp"
	"slices"

	"lockstep/protocol"
	"lockstep/reference/internal/meter"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

// A Builtin is one row of the table.
type Builtin struct {
	Name    string
	Effect  string // "" if it is pure
	CanFail bool

	Rule  Rule
	Forms []Form // one, unless the rule is Container
	Wants string // for the Container rule: the words for what the first argument may be

	// Unmetered is set if the size of the result is not simply added to the run's.
	Unmetered bool

	// Run does the work, given arguments that fit a form. Its error is a
	// *Failure, an Exit, a problem or stop with no place yet, or the host's.
	Run func(w *World, args Args) (value.Value, error)
}

// A Rule is how a call of a builtin is checked.
type Rule uint8

// The rules.
const (
	Fixed     Rule = iota // as a call of a function
	Container             // the first argument picks the form and fixes its variables
	Template              // a Text, then a value for each of its holes
)

// A Form is one signature of a builtin.
type Form struct {
	Params  []types.Type
	Result  types.Type
	CanFail bool // this form can fail, though the builtin as a whole is not marked so
}

// The type variables of the table, which belong to no function.
var (
	anyT = types.Variable(-1, "T")
	anyK = types.Variable(-1, "K")
	anyV = types.Variable(-1, "V")
)

// takes starts a form with no result.
func takes(params ...types.Type) Form { return Form{Params: params, Result: types.Unit} }

func (f Form) gives(result types.Type) Form {
	f.Result = result
	return f
}

func (f Form) orFail() Form {
	f.CanFail = true
	return f
}

var table = index(console, numbers, texts, lists, maps)

func index(subjects ...[]*Builtin) map[string]*Builtin {
	byName := map[string]*Builtin{}
	for _, b := range slices.Concat(subjects...) {
		byName[b.Name] = b
	}
	return byName
}

// Named returns the builtin with the given name, or nil.
func Named(name string) *Builtin { return table[name] }

// Table lists the builtins, sorted by name.
func Table() []protocol.Builtin {
	rows := make([]protocol.Builtin, 0, len(table))
	for _, b := range table {
		rows = append(rows, protocol.Builtin{Name: b.Name, Effect: b.Effect, CanFail: b.CanFail})
	}
	slices.SortFunc(rows, func(a, b protocol.Builtin) int { return cmp.Compare(a.Name, b.Name) })
	return rows
}

// A World is what a builtin may use of the run that calls it.
type World struct {
	Request *protocol.Request
	Host    *protocol.Conn
	Meter   *meter.Meter
	// Apply calls a function value.
	Apply func(f *value.Function, args ...value.Value) (value.Value, error)
}

// A Failure ends a call in a way that check can handle and try can pass on.
type Failure struct {
	Reason value.Text
}

func (f *Failure) Error() string { return f.Reason.String() }

func failure(reason string) error { return &Failure{value.NewText(reason)} }

// An Exit ends the run with a status.
type Exit int

func (Exit) Error() string { return "the program called exit_with" }

// Args holds the arguments of a call, whose types the checker has vouched for.
type Args []value.Value

func (a Args) int(i int) int64           { return int64(a[i].(value.Int)) }
func (a Args) float(i int) float64       { return float64(a[i].(value.Float)) }
func (a Args) text(i int) string         { return a[i].(value.Text).String() }
func (a Args) items(i int) []value.Value { return a[i].(*value.List).Items }
func (a Args) entries(i int) *value.Map  { return a[i].(*value.Map) }
