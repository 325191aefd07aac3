package policy

import (
	"slices"

	"lockstep/fastrt/internal/budget"
	"lockstep/lang"
	"lockstep/protocol"
)

var ceilingFormat = format{[]string{"sabline.ceiling/1"}, []string{"allow"}}

// A Ceiling is an organisation's bound on every budget.
type Ceiling struct {
	protocol.Ceiling
	budget *budget.Budget // nil if it is broken
}

func (p *Policy) readCeiling(file *protocol.File) (c Ceiling) {
	c.Path = file.Path
	if file.Fault == "" {
		c.SHA256 = new(digest(file))
	}
	doc, err := ceilingFormat.read(file)
	if err == nil {
		c.budget, err = p.allowOf(doc)
	}
	if err != nil {
		c.Broken = new(err.Error())
	} else {
		c.Allow = new(c.budget.String())
	}
	return c
}

// AskCeilings returns the refusal of the first ceiling that is broken or does
// not cover the budget, and in the second case the effect at fault.
func (p *Policy) AskCeilings() (refusal *protocol.Problem, effect string) {
	for _, c := range p.Ceilings {
		var m lang.Message
		if c.Broken != nil {
			m = lang.CeilingBroken(c.Path, *c.Broken)
		} else if excess := p.Budget.Excess(c.budget); excess != nil {
			m = lang.PastCeiling(c.Path, *c.Allow, *excess, p.fitting().String())
			effect = excess.Effect
		} else {
			continue
		}
		return &protocol.Problem{Code: m.Code, Message: m.Text, Fixes: m.Fixes, File: c.Path}, effect
	}
	return nil, ""
}

// fitting returns the most of the budget that every sound ceiling covers.
func (p *Policy) fitting() *budget.Budget {
	fitting := p.Budget
	for _, c := range p.Ceilings {
		if c.budget != nil {
			fitting = fitting.Meet(c.budget)
		}
	}
	return fitting
}

// IsCeiling reports whether a ceiling was read from the resolved path.
func (p *Policy) IsCeiling(resolved string) bool {
	return slices.ContainsFunc(p.Ceilings, func(c Ceiling) bool { return p.Dir.Resolve(c.Path) == resolved })
}
