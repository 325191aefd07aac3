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
	budget *budget.Budget // nil if it is broken
}

func readCeiling(file protocol.File, dir string) Ceiling {
	c := Ceiling{Ceiling: protocol.Ceiling{Path: file.Path}}
	if file.Fault == "" {
		c.SHA256 = new(digest(file))
	}
	top, err := open(file, []string{"sabline.ceiling/1"}, "allow")
	if err == nil {
		c.budget, err = top.allow(dir)
	}
	if err != nil {
		c.Broken = new(err.Error())
	} else {
		c.Allow = new(c.budget.String())
	}
	return c
}

// Refusal returns the problem of the first ceiling that is broken or does not
// cover the budget, or nil. effect is what the budget has too much of, if that
// is the trouble.
func (p *Policy) Refusal() (refusal *problem.Problem, effect string) {
	for _, c := range p.Ceilings {
		if c.budget == nil {
			return problem.At(c.Path, 0, lang.CeilingBroken(c.Path, *c.Broken)), ""
		}
		if excess := p.Budget.Excess(c.budget); excess != nil {
			return problem.At(c.Path, 0, lang.PastCeiling(c.Path, *c.Allow, *excess, p.fitting().String())), excess.Effect
		}
	}
	return nil, ""
}

// fitting returns the budget's meet with each ceiling that is not broken.
func (p *Policy) fitting() *budget.Budget {
	fitting := p.Budget
	for _, c := range p.Ceilings {
		if c.budget != nil {
			fitting = budget.Meet(fitting, c.budget)
		}
	}
	return fitting
}
