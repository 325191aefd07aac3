// Package builtin is the table of builtins: for each, the types that the
// checker demands and the work that a run does. There is a file for each subject.
package builtin

import (
	"cmp"
	"slices"

	"lockstep/protocol"
	"lockstep/reference/internal/guard"
	"lockstep/reference/internal/meter"
	"lockstep/reference/internal/receipt"
	"lockstep/reference/internal/twister"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

// A Builtin is one row of the table.
type Builtin struct {
	Name    string
	Effect  string // "" if it is pure
	CanFail bool
	Yields  bool // it gives way to a function of the program

	Rule  Rule
	Forms []Form // one, unless the first argument picks among them
	Wants string // the words for what the first argument may be, if it picks the form

	// Unmetered is set if the size of the result is not simply added to the run's.
	Unmetered bool

	// Run does the work, given arguments that fit a form. Its error is a
	// *Failure, an Exit, a problem or stop with no place yet, or the host's.
	Run func(c Call, args Args) (value.Value, error)
}

// A Rule is how a call of a builtin is checked.
type Rule uint8

// The rules.
const (
	Fixed      Rule = iota // as a call of a function
	Container              // the first argument picks the form and fixes its variables
	Template               // a Text, then a value for each of its holes
	Quantifier             // as Container, with a plain list and a predicate
	Monetary               // an amount or a literal fixes the currency
	Declassify             // a Secret, and a literal reason
	Signature              // a secret key, and a message that is not secret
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
	anyC = types.Variable(-1, "C")
)

// IsSink reports whether b could let an argument out of the program, by its
// effect or in the reason for a failure, and so may be given no secret.
func (b *Builtin) IsSink() bool {
	return (b.Effect != "" || b.CanFail) && b.Rule != Declassify && b.Rule != Signature
}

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

var table = index(
	console, surroundings, numbers, texts, lists, maps, json, files, network, python,
	overridable(money, encodings, secrets, tools),
)

func index(subjects ...[]*Builtin) map[string]*Builtin {
	byName := map[string]*Builtin{}
	for _, b := range slices.Concat(subjects...) {
		byName[b.Name] = b
	}
	return byName
}

// overridable returns the builtins of some subjects, marked as giving way.
func overridable(subjects ...[]*Builtin) (marked []*Builtin) {
	for _, b := range slices.Concat(subjects...) {
		row := *b
		row.Yields = true
		marked = append(marked, &row)
	}
	return marked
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
	Request  *protocol.Request
	Host     *protocol.Conn
	Meter    *meter.Meter
	Guard    *guard.Guard
	Recorder *receipt.Recorder
	// Apply calls a function value, as if the call were written at site.
	Apply func(site protocol.CallSite, f *value.Function, args ...value.Value) (value.Value, error)

	seeded *twister.Twister // made at the first draw
}

// A Call is one call of a builtin, whose effect the guard has permitted.
type Call struct {
	*World
	guard.Site
	Secret bool              // its errors may not show what they would of the arguments
	Here   protocol.CallSite // where it is written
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
func (a Args) money(i int) value.Money   { return a[i].(value.Money) }
func (a Args) items(i int) []value.Value { return a[i].(*value.List).Items }
func (a Args) entries(i int) *value.Map  { return a[i].(*value.Map) }
