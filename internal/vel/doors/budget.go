package doors

import (
	"context"
	"fmt"

	"lockstep/host"
	"lockstep/internal/vel/profile"
)

// settleOwn settles what the door allows, once and for all.
func (s *Service) settleOwn(ctx context.Context) error {
	flag, own := "--max-allow", host.Budget{Allow: &s.MaxAllow}
	if s.Profile != "" || s.ProfileFile != nil {
		flag, own = "--profile", host.Budget{Profile: s.Profile, ProfileFile: s.ProfileFile}
	}
	settled, err := s.pool.Settle(ctx, host.Query{Dir: s.dir, Budget: own})
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	s.Own, s.MaxAllow = settled, *settled.Canonical
	return nil
}

// budget returns that of a run. A request that names no profile has the door's, if any.
func (s *Service) budget(ctx context.Context, req *RunRequest) (host.Budget, error) {
	budget := host.Budget{Allow: req.Allow, Deny: req.Deny, Executor: s.Executor != nil}
	own := s.Own.Profile
	switch {
	case req.Profile == "" && own == nil:
		return budget, nil
	case req.Profile == "" || own != nil && req.Profile == *own:
		budget.Profile, budget.ProfileFile = s.Profile, s.ProfileFile
		if req.Allow == nil {
			return budget, nil
		}
		return budget, s.mustCover(ctx, "the budget", host.Budget{Allow: req.Allow})
	case !profile.IsBuiltIn(req.Profile): // nor is it ever taken for a file
		return budget, Refuse(BadRequest, `"profile" must be locked-down, default, trusted or the server's own`)
	}
	// The door covers the profile, so their meet is the profile.
	budget.Profile = req.Profile
	return budget, s.mustCover(ctx, "the profile "+req.Profile, host.Budget{Profile: req.Profile})
}

// mustCover refuses a budget that would loosen the door's.
func (s *Service) mustCover(ctx context.Context, what string, budget host.Budget) error {
	settled, err := s.pool.Settle(ctx, host.Query{Dir: s.dir, Budget: budget, Within: &s.MaxAllow})
	if err == nil && settled.Outside != "" {
		return Refuse(PastMaxAllow, "%s would loosen this server's '%s': %s", what, s.MaxAllow, settled.Outside)
	}
	return err
}
