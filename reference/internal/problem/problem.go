// Package problem gives a message of the catalogue its place in the program.
package problem

import (
	"cmp"
	"fmt"
	"slices"

	"lockstep/lang"
	"lockstep/protocol"
)

// A Problem is a coded error, found before a run or during one.
type Problem struct {
	lang.Message
	File string
	Line int // 0 until the problem is placed

	// Calls are those that it has ended on its way out of a run, innermost first.
	Calls []protocol.CallSite
}

// At returns the problem m on a line of a file.
func At(file string, line int, m lang.Message) *Problem {
	return &Problem{Message: m, File: file, Line: line}
}

// New returns a problem without a place, for an operation that does not know
// where in the program it is used.
func New(m lang.Message) *Problem { return &Problem{Message: m} }

// Place puts p on a line of a file, unless it already has a place.
func (p *Problem) Place(file string, line int) {
	if p.Line == 0 {
		p.File, p.Line = file, line
	}
}

func (p *Problem) Error() string {
	return fmt.Sprintf("%s:%d: %s %s", p.File, p.Line, p.Code, p.Text)
}

// Sort orders problems by file and line, and otherwise leaves them as found.
func Sort(problems []*Problem) {
	slices.SortStableFunc(problems, func(a, b *Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
}

// Catch calls f and returns the *Problem with which it panics, if any. The
// parser and the checker give up in that way, so that each of their rules reads
// as a list of tests. No such panic leaves either package.
func Catch(f func()) (p *Problem) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Problem:
			p = r
		default:
			panic(r)
		}
	}()
	f()
	return nil
}
