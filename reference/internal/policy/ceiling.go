package policy

import (
	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/problem"
)

// A Ceiling is an organisation's bound on every budget.
type Ceiling struct {
	protocol.Ceiling
	bound *budget.Budget // nil if it is broken
}

func readCeiling(file protocol.File, dir string) Ceiling {
	var c Ceiling
	c.Path = file.Path
	if file.Fault == "" {
		c.SHA256 = new(digest(file))
	}
	bound, err := readBound(file, dir)
	if err != nil {
		c.Broken = new(err.Error())
		return c
	}
	c.bound = bound
	c.Allow = new(bound.String())
	return c
}

// readBound returns the budget in a ceiling's file. The error says why it is broken.
func readBound(file protocol.File, dir string) (*budget.Budget, error) {
	top, err := open(file, []string{"sabline.ceiling/1"}, "allow")
	if err != nil {
		return nil, err
	}
	return top.allow(dir)
}

// Refusal returns the problem of the first ceiling that is broken or does not
// cover the budget, or nil. effect is what the budget has too much of, if that
// is the trouble.
func (p *Policy) Refusal() (refusal *problem.Problem, effect string) {
	for _, c := range p.Ceilings {
		if c.bound == nil {
			return problem.At(c.Path, 0, lang.CeilingBroken(c.Path, *c.Broken)), ""
		}
		if excess := p.Budget.Excess(c.bound); excess != nil {
			message := lang.PastCeiling(c.Path, *c.Allow, *excess, p.underCeilings().String())
			return problem.At(c.Path, 0, message), excess.Effect
		}
	}
	return nil, ""
}

// underCeilings returns as much of the budget as fits every ceiling that is not broken.
func (p *Policy) underCeilings() *budget.Budget {
	left := p.Budget
	for _, c := range p.Ceilings {
		if c.bound != nil {
			left = budget.Meet(left, c.bound)
		}
	}
	return left
}
