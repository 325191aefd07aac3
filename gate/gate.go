// Package gate compares two or more implementations: cases in, verdict out.
//
// Start with [Check]. It puts each [Trial] of each [Case] to every [Side] and
// judges their [Observation]s by three oracles: the bytes must agree, after
// the [Mask]s; they must meet what the case expects; and they must keep the
// laws. The last two are both written as a [Law]. Whatever fails is run again
// on fresh processes and becomes a [Finding] in the [Result].
//
// The package knows nothing of any language or protocol. The type parameter R
// is the request that a side understands, which the gate only passes along.
package gate

import (
	"context"
	"errors"
	"io/fs"
)

// A Stage is one kind of observation, or the name under which a kind of law is
// counted. It is a plural noun, such as "receipts".
type Stage string

// An Observation is what one side wrote in one trial, by stage: lines of text,
// which masks and findings treat as JSON where they are.
type Observation map[Stage][]byte

// A Case is a program with what it is given.
type Case[R any] struct {
	// ID names the case, and is the same from one check to the next.
	ID string
	// Program is the text that a finding shows. It is nil for a case with no
	// program. Two cases are the same program if this and Files are equal.
	Program []byte
	// Input is what the program is given to read, for a finding to show.
	Input []byte
	// Location is FILE:LINE, for a case that is one of many in a file.
	Location string
	// Skip, if set, says why the case is not to be run.
	Skip string
	// Terms, if set, are this case's own.
	Terms *Terms
	// Files are laid out afresh in the directory where each side runs each trial.
	Files []File
	// OwnBudget says that the case chooses what its program may do.
	OwnBudget bool
	// Trials are put to the sides in order.
	Trials []Trial[R]
	// Make, if set, gives the case in full, and nothing else is set but ID. A
	// check calls it when it reaches the case, and then lets the case go.
	Make func() Case[R]
}

// Made returns c in full.
func (c Case[R]) Made() Case[R] {
	if c.Make != nil {
		return c.Make()
	}
	return c
}

// A File is a file of a case. Its name is relative and slash-separated.
type File struct {
	Name string
	Data []byte
	// Type is 0, fs.ModeDir, or fs.ModeSymlink for a link whose target is Data.
	Type fs.FileMode
	// Executable says that a regular file may be run.
	Executable bool
	// Support says that the file is no part of the program, and that other cases
	// may have it too. It is left in place between them, if nothing has touched it.
	Support bool
}

// A Trial is one request, and how to judge what the sides make of it.
type Trial[R any] struct {
	// Name tells the trial from the others of its case.
	Name    string
	Request R
	// Stages are the parts of the observation to compare.
	Stages []Stage
	// Laws must hold of each side's observation.
	Laws []Law
	// Ending, if set, makes this the trial that says how the program ended.
	Ending func(Observation) Ending
	// Then, if set, gives the trials that follow from what was observed. It is
	// called only if this trial gave no finding. They may use only stages that
	// this trial or its laws use.
	Then func(Observation) []Trial[R]
	// Optional marks a trial that a sound side may answer with [ErrWaived]. It is
	// then counted as not compared, but an acceptance of its case can still be found
	// stale. A bisection leaves it out.
	Optional bool
}

// A Preparer is a pointer to a request that has work to do for either side alike,
// such as encoding itself. The gate has its own copy prepared, once for both.
type Preparer interface {
	Prepare(dir string)
}

// A Marker is a pointer to a request whose reply has things that depend on the
// directory without spelling it, such as the digest of a path.
type Marker interface {
	// Mark makes them the same in any directory, for laws and findings; what is
	// compared is not changed. seen already has RootMark for dir. Mark may replace
	// its texts, but not write in them.
	Mark(seen Observation, dir string)
}

// A Law is something that must be true of one side's observation, whatever the
// other side did. It catches a mistake that the two share.
type Law struct {
	Stage Stage
	// Name says what must be true.
	Name string
	// Check returns nil if the law holds. It is given the observation masked,
	// and with RootMark for the directory.
	Check func(Observation) *Breach
}

// A Breach is the first point at which an observation breaks a law.
type Breach struct {
	At, Want, Got string
}

// An Ending is how a program's run ended.
type Ending int

// The endings that a [Result] counts.
const (
	Unsettled Ending = iota // the sides gave no agreed answer
	Finished                // it ran to its end
	Failed                  // it stopped with an error
	Limited                 // it stopped at a limit that the case set
	Refused                 // it was not allowed to start, or to go on
)

// A Side is one of the implementations.
type Side[R any] interface {
	// Start readies the side for trials. ctx bounds only the start.
	Start(ctx context.Context) (Session[R], error)
}

// A Session is a started side. The gate uses it for one trial at a time.
type Session[R any] interface {
	// Identity says what is running.
	Identity() Identity
	// Observe puts a request to the side, with dir as its directory. It must
	// return promptly once ctx is done. Any error but [ErrWaived] is the side's
	// breakdown, and the session is then closed; the error wraps [ErrGarbled] or
	// [ErrGreedy] if that is the cause. With a crash it may return what the side had
	// written so far, which an acceptance of the crash then pins.
	Observe(ctx context.Context, dir string, request R) (Observation, error)
	// Close ends the session and every process of it. An error means that the
	// side misbehaved outside any trial.
	Close() error
}

// ErrTimedOut is the [context.Cause] of a trial's context once its time is up.
var ErrTimedOut = errors.New("timed out")

// ErrGarbled marks the breakdown of a side that wrote something unreadable, as
// opposed to one that crashed.
var ErrGarbled = errors.New("wrote something unreadable")

// ErrGreedy marks the breakdown of a side that was stopped for the memory it held.
var ErrGreedy = errors.New("took too much memory")

// ErrWaived is what a [Session] returns for a request that its side has been
// excused from. The other sides are compared without it, if there are two; if not,
// the trial is counted as not compared. The session goes on.
var ErrWaived = errors.New("waived")

// An Identity describes a side in a report.
type Identity struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Command string `json:"command"`
}
