package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"lockstep/host"
	"lockstep/internal/vel/eval"
	"lockstep/internal/vel/profile"
	"lockstep/internal/vel/python"
	"lockstep/internal/vel/receipt"
	"lockstep/protocol"
)

// options returns what the recorded run was given, with the request's own.
func (req *Request) options(recorded *receipt.Predicate) (opts host.Options, err error) {
	given := recorded.Parameters
	opts = req.Options
	opts.Seed = given.Seed
	if python.WasStrict(given.Confinement) && !opts.NoConfine {
		opts.StrictConfinement = true
	}
	if given.FreezeTime != nil {
		frozen, err := time.Parse(time.RFC3339, *given.FreezeTime)
		if err != nil {
			return opts, fmt.Errorf("the receipt's freeze_time: %w", err)
		}
		opts.FreezeTime = &frozen
	}
	if given.Timeout != nil {
		timeout, err := time.ParseDuration(fmt.Sprintf("%.9fs", *given.Timeout))
		if err != nil {
			return opts, fmt.Errorf("the receipt's timeout of %g seconds is out of range", *given.Timeout)
		}
		opts.Timeout = tighter(timeout, req.Timeout)
	}
	if given.MaxMemoryMB != nil {
		opts.MaxMemoryMB = tighter(*given.MaxMemoryMB, req.MaxMemoryMB)
	}
	if req.MaxRead == nil || *req.MaxRead > given.MaxReadBytes {
		opts.MaxRead = &given.MaxReadBytes
	}
	if given.Profile == nil {
		opts.Budget.Allow = &recorded.Budget
	} else {
		opts.Budget.ProfileFile, err = profile.File(*given.Profile, recorded.Budget)
	}
	return opts, err
}

// tighter returns the lower of two limits, either of which is 0 if there is none.
func tighter[T int | time.Duration](a, b T) T { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// forgetOwnLimits gives the new run's parameters the recorded limits, where the
// request set one. That they differ then says nothing of the run.
func (req *Request) forgetOwnLimits(recorded receipt.Given, replayed *receipt.Given) {
	if req.Timeout != 0 {
		replayed.Timeout = recorded.Timeout
	}
	if req.MaxMemoryMB != 0 {
		replayed.MaxMemoryMB = recorded.MaxMemoryMB
	}
	if req.MaxRead != nil {
		replayed.MaxReadBytes = recorded.MaxReadBytes
	}
}

// holdToProfile holds opts to all that the name of the recorded profile promises,
// since the new receipt will have that name too.
func holdToProfile(ctx context.Context, runtime *host.Runtime, root string, recorded *receipt.Predicate, opts *host.Options) error {
	// A receipt does not say where its run was, so a profile's "." may be any directory.
	query := host.Query{Dir: filepath.VolumeName(root) + string(filepath.Separator), Budget: host.Budget{Allow: &recorded.Budget}}
	name := *cmp.Or(recorded.Parameters.Profile, new(""))
	switch {
	case profile.IsBuiltIn(name):
		query.Budget.Profile = name
		_, err := runtime.Settle(ctx, query)
		return err
	case name != profile.Eval:
		return nil
	case opts.NoConfine:
		return errors.New("eval is always confined, and so is its replay")
	}
	settled, err := runtime.Settle(ctx, query)
	if err != nil {
		return err
	}
	opts.RequireConfinement = cmp.Or(opts.RequireConfinement, protocol.LevelPartial)
	return cmp.Or(eval.CheckGrants(settled.Grants), eval.CheckLimits(opts))
}
