package release

import (
	"context"
	"regexp"

	"lockstep/gate"
	"lockstep/internal/workbench/project"
)

// agree judges the sides of one build by agreement alone.
func (b *build) agree(ctx context.Context, suite project.Suite, o project.Options) *gate.Result {
	result, err := suite.Agree(ctx, b.Project, o)
	if err != nil {
		return project.Broken(err)
	}
	return result
}

// compare judges sides of two builds by agreement alone. Each trial's name gains a prefix.
func (w *workshop) compare(ctx context.Context, suite project.Suite, left, right side, prefix string, o project.Options) *gate.Result {
	c := project.Comparison{
		Left:   project.SideOf{Project: left.build.Project, Index: left.index},
		Right:  project.SideOf{Project: right.build.Project, Index: right.index},
		Prefix: prefix,
	}
	// The sides of two commits run from different clones.
	clone := regexp.MustCompile(regexp.QuoteMeta(w.scratch.Path) + `[/\\](` + formerClone + `|` + currentClone + `)`)
	for _, stage := range w.today.Stages() {
		c.Masks = append(c.Masks, gate.Mask{Name: "checkout", Stage: stage, Pattern: clone})
	}
	result, err := suite.Compare(ctx, c, o)
	if err != nil {
		return project.Broken(err)
	}
	return result
}
