package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"lockstep/gate"
	"lockstep/internal/workbench/history"
	"lockstep/internal/workbench/project"
)

// A Culprit is what a bisection found.
type Culprit struct {
	// Commits holds the first commit at which the case differs. If commits that
	// could not be judged hide which that is, it holds all it may be, oldest first.
	Commits []history.Commit
	// Finding is the difference at the last of them.
	Finding gate.Finding
	// Shared says that the sides agree at HEAD, and that the difference is from
	// what they did at the good commit.
	Shared bool
}

// Bisect finds the first commit after good at which a case differs. The case is
// the file of that name, or else today's case of that id. A difference that o
// accepts does not count. say is told of each commit.
func Bisect(ctx context.Context, p *project.Project, name, good string, o project.Options, say func(string)) (*Culprit, error) {
	w, err := openWorkshop(ctx, p, good)
	if err != nil {
		return nil, err
	}
	defer w.close()
	if w.former == w.head {
		return nil, fmt.Errorf("%s is HEAD; --good must name an earlier commit", good)
	}
	if err := w.repository.CheckWhole(ctx, w.former, w.head); err != nil {
		return nil, err
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		o.Paths = []string{name}
	} else {
		o.Only = name
	}
	o.NoOptionalTrials = true // or no commit from before a side offered one could be called good
	b := &bisection{workshop: w, options: o, findings: map[history.Commit]gate.Finding{}}
	if b.suite, err = p.Suite(o); err != nil {
		return nil, err
	}
	if ids := b.suite.IDs(); o.Paths == nil && len(ids) > 1 {
		return nil, fmt.Errorf("%d cases have %q in their id, such as %s and %s; name one", len(ids), name, ids[0], ids[1])
	}
	if b.good, b.bad, err = w.buildEnds(ctx, say); err != nil {
		return nil, err
	}
	if err := b.judgeEnds(ctx, good); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s %w", name, err))
	}
	commits, err := w.clones[formerClone].Bisect(ctx, w.former, w.head, func(commit history.Commit) (history.Mark, error) {
		mark, why, err := b.try(ctx, commit)
		if err = cmp.Or(ctx.Err(), err); err == nil {
			say(fmt.Sprintf("%-4s %s%s", mark, commit, why))
		}
		return mark, err
	})
	if err != nil {
		return nil, err
	}
	return &Culprit{commits, b.findings[commits[len(commits)-1]], b.shared}, nil
}

type bisection struct {
	*workshop
	suite   project.Suite
	options project.Options
	// good stays in its clone. bad is HEAD's build, which other commits displace.
	good, bad *build
	shared    bool
	// waived is the most comparisons that a good commit may leave out.
	waived   int
	findings map[history.Commit]gate.Finding
}

// judgeEnds settles what is looked for, and sees that HEAD has it and the good
// commit has not. Its error follows the name of the case.
func (b *bisection) judgeEnds(ctx context.Context, good string) error {
	b.waived = b.bad.agree(ctx, b.suite, b.options).Totals.NotCompared
	atHead, why := b.judge(ctx, b.bad)
	if atHead == history.Skip {
		return fmt.Errorf("cannot be judged at HEAD: %s", why)
	}
	switch atGood, why := b.judge(ctx, b.good); {
	case atGood == history.Skip:
		return fmt.Errorf("cannot be judged at %s: %s", good, why)
	case atGood == history.Bad && atHead == history.Bad:
		return fmt.Errorf("already differs at %s; give an earlier commit as --good", good)
	case atHead == history.Bad:
		return nil
	case atGood == history.Bad:
		return fmt.Errorf("differs at %s, and does not differ at HEAD", good)
	}
	b.shared = true
	b.options.Accepted = nil
	if mark, _ := b.judge(ctx, b.bad); mark != history.Bad {
		return fmt.Errorf("does not differ at HEAD, between the sides or from %s; changes that are not committed do not count", good)
	}
	return nil
}

// try builds a commit and judges it. why is a remark for the log.
func (b *bisection) try(ctx context.Context, commit history.Commit) (mark history.Mark, why string, err error) {
	built, err := b.build(ctx, currentClone, commit, b.bad)
	if errors.Is(err, errUnbuilt) {
		return history.Skip, " (" + errUnbuilt.Error() + ")", nil
	} else if err != nil {
		return "", "", err
	}
	if mark, why = b.judge(ctx, built); why != "" {
		why = " (" + why + ")"
	}
	return mark, why, nil
}

// judge marks a build, and says why if the mark is Skip.
func (b *bisection) judge(ctx context.Context, at *build) (mark history.Mark, why string) {
	for result := range b.results(ctx, at) {
		differs := func(f gate.Finding) bool { return f.Kind != gate.Stale && f.Kind != gate.Inconclusive }
		switch i := slices.IndexFunc(result.Findings, differs); {
		case i >= 0:
			b.findings[at.commit] = result.Findings[i]
			return history.Bad, ""
		case result.Verdict == gate.Broken:
			why = result.Reason
		case result.Totals.Inconclusive > 0:
			why = "no side answered"
		case result.Totals.NotCompared > b.waived:
			why = "a side lacks an op that the case needs"
		}
	}
	if why != "" {
		return history.Skip, why
	}
	return history.Good, ""
}

// results yields how a build's sides compare with each other, or if the search is for
// a change that they share, how each compares with itself at the good commit.
func (b *bisection) results(ctx context.Context, at *build) iter.Seq[*gate.Result] {
	return func(yield func(*gate.Result) bool) {
		if !b.shared {
			yield(at.agree(ctx, b.suite, b.options))
			return
		}
		for _, now := range at.sides {
			was, found := now.in(b.good)
			if found && now.Expected == "" && !yield(b.compare(ctx, b.suite, was, now, "", b.options)) {
				return
			}
		}
	}
}
