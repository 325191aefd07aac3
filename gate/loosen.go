package gate

import (
	"bytes"
	"fmt"
	"slices"
)

// The names under which loosenings are counted.

func filterName(stage Stage) string                { return fmt.Sprintf("the filter of %s", stage) }
func policyName(stage Stage, policy Policy) string { return fmt.Sprintf("%s = %q", stage, policy) }
func toleranceName(tolerance float64) string       { return fmt.Sprintf("tolerance = %g", tolerance) }

// loosenings returns the names of those that hold for every case, so that even
// one which is never needed is reported.
func (cfg *Config[R]) loosenings() (names []string) {
	for _, stage := range cfg.Stages {
		if cfg.Filters[stage] != nil {
			names = append(names, filterName(stage))
		}
		if policy := cfg.Policies[stage]; !slices.Contains([]Policy{"", Exact, Ignored}, policy) {
			names = append(names, policyName(stage, policy))
		}
	}
	if cfg.Tolerance > 0 {
		names = append(names, toleranceName(cfg.Tolerance))
	}
	return names
}

// loosenings names, for each stage in which the sides agree only thanks to a
// loosening, the first that was enough. A stage that the usual policies ignore is
// no part of the check, and so is not loosened.
func (r *rules) loosenings(attempts round, usual map[Stage]Policy) (names []string) {
	if len(r.terms.Policies)+len(r.terms.Filters) == 0 && r.terms.Tolerance == 0 {
		return nil
	}
	stages := slices.Clone(r.judged)
	for stage, policy := range r.terms.Policies {
		if policy == Ignored && usual[stage] != Ignored {
			stages = append(stages, stage)
		}
	}
	answered := attempts.where((*attempt).answered)
	for _, stage := range stages {
		if name := r.loosening(stage, attempts, r.having(stage, attempts, answered)); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (r *rules) loosening(stage Stage, attempts round, sides []int) string {
	all := func(alike func(a, b *attempt) bool) bool {
		return len(dissenting(sides, func(a, b int) bool { return alike(&attempts[a], &attempts[b]) })) == 0
	}
	agreeBy := func(terms Terms) bool {
		return all(func(a, b *attempt) bool {
			return bytes.Equal(a.seen[stage], terms.align(stage, a.seen[stage], b.seen[stage]))
		})
	}
	switch {
	case all(func(a, b *attempt) bool { return bytes.Equal(a.whole[stage], b.whole[stage]) }):
		return ""
	case all(func(a, b *attempt) bool { return bytes.Equal(a.filtered[stage], b.filtered[stage]) }):
		return filterName(stage)
	case agreeBy(Terms{Policies: r.terms.Policies}):
		return policyName(stage, r.terms.Policies[stage])
	case agreeBy(r.terms):
		return toleranceName(r.terms.Tolerance)
	}
	return ""
}
