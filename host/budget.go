package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"

	"lockstep/internal/sys/userfile"
	"lockstep/internal/vel/profile"
	"lockstep/protocol"
)

// A Budget is what a run may do. The zero Budget grants io alone.
type Budget struct {
	// Allow is the grants, comma-separated, or "all". Nil means the profile's,
	// or else "io". With a profile it may only narrow it.
	Allow *string
	// Deny is the effects to take away.
	Deny string
	// Profile names a built-in profile, and ProfileFile holds another. That may not
	// be named "eval", nor as a built-in one that does not cover the budget.
	Profile     string
	ProfileFile *protocol.File
	// Manifest says which tools are offered, and bounds their use.
	Manifest *protocol.File
	// Executor offers files.read and files.open as well, for [Options.Tool] to
	// serve. Their every answer taints the run.
	Executor bool
}

// ReadPolicy reads a profile or a manifest. A file that cannot be read is no
// error here: using it gives a [*BudgetError].
func ReadPolicy(path string) *protocol.File {
	return new(refuseUTF16(protocol.ReadFile(path, protocol.MaxPolicy)))
}

// refuseUTF16 names the cause for a file that a runtime would only call bad JSON.
func refuseUTF16(file protocol.File) protocol.File {
	if userfile.IsUTF16(file.Data) {
		return protocol.File{Path: file.Path, Fault: userfile.ErrUTF16.Error()}
	}
	return file
}

// A BudgetError says why a [Budget] cannot be used.
type BudgetError struct {
	Reason string
	// Outside is set if the budget is sound, and [Options.MaxAllow] does not cover it.
	Outside bool
}

func (e *BudgetError) Error() string { return e.Reason }

// bind puts a budget in req, with the installed ceilings and the home directory.
func (r *Runtime) bind(req *protocol.Request, b Budget) {
	req.Allow, req.Deny = b.Allow, b.Deny
	req.Profile, req.ProfileFile = b.Profile, b.ProfileFile
	req.Manifest, req.Executor = b.Manifest, b.Executor
	req.Ceilings = installedCeilings(r.systemCeiling)
	req.Home = home()
}

// home returns the directory whose credentials are guarded. A service often
// has no HOME, and its account's keys must be guarded all the same.
func home() string {
	dir, err := os.UserHomeDir()
	if err != nil {
		if account, err := user.Current(); err == nil {
			return account.HomeDir
		}
	}
	return dir
}

// A Query is a question about a budget.
type Query struct {
	Dir    string // absolute; where relative paths start
	Budget Budget
	// Meet, if set, narrows the budget to its meet with this one.
	Meet *string
	// Within, if set, asks whether this budget covers the result.
	Within *string
}

// Settle returns the budget that a run would get, and what the installed
// ceilings make of it, or a [*BudgetError].
func (r *Runtime) Settle(ctx context.Context, q Query) (*protocol.BudgetReply, error) {
	req := &protocol.Request{Op: protocol.OpBudget, Dir: q.Dir, Meet: q.Meet, Within: q.Within}
	r.bind(req, q.Budget)
	return r.settle(ctx, req)
}

func (r *Runtime) settle(ctx context.Context, req *protocol.Request) (*protocol.BudgetReply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, errNoAnswer)
	defer cancel()
	reply := new(protocol.BudgetReply)
	if err := r.ask(ctx, req, reply); err != nil {
		return nil, err
	}
	if reply.Canonical == nil || reply.Grants == nil {
		return nil, &BudgetError{Reason: reply.Invalid}
	}
	if req.ProfileFile != nil && reply.Profile != nil && !profile.IsVouched(ctx) {
		if err := r.checkProfileName(ctx, req, reply); err != nil {
			return nil, err
		}
	}
	return reply, nil
}

// checkProfileName refuses a profile's file whose name would mislead the reader
// of a receipt.
func (r *Runtime) checkProfileName(ctx context.Context, req *protocol.Request, settled *protocol.BudgetReply) error {
	refuse := func(why string) error {
		return &BudgetError{Reason: fmt.Sprintf("cannot use the profile %s: %s; give it another name", req.ProfileFile.Path, why)}
	}
	name := *settled.Profile
	if name == profile.Eval {
		return refuse("the name eval is reserved for 'vel eval'")
	}
	if !profile.IsBuiltIn(name) {
		return nil
	}
	_, err := r.settle(ctx, &protocol.Request{Op: protocol.OpBudget, Dir: req.Dir, Home: req.Home, Profile: name, Allow: settled.Canonical})
	if errors.As(err, new(*BudgetError)) {
		return refuse(fmt.Sprintf("it grants more than the built-in profile %s", name))
	}
	return err
}
