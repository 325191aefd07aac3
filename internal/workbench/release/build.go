package release

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/internal/pairs"
	"lockstep/internal/sys/scratch"
	"lockstep/internal/workbench/history"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

// The scratch clones of a workshop, by what they hold.
const (
	formerClone  = "former"
	currentClone = "current"
)

// A workshop builds a project's sides as they were at any commit, in scratch clones.
type workshop struct {
	today        *project.Project // in the user's checkout
	repository   *history.Repository
	head, former history.Commit
	scratch      *scratch.Dir
	clones       map[string]*history.Clone
}

// openWorkshop returns a workshop for the commits from ref to HEAD. Close it.
func openWorkshop(ctx context.Context, p *project.Project, ref string) (w *workshop, err error) {
	w = &workshop{today: p, clones: map[string]*history.Clone{}}
	if w.repository, err = history.Open(ctx, p.Dir); err != nil {
		return nil, err
	}
	if w.head, err = w.repository.Resolve(ctx, "HEAD"); err != nil {
		return nil, fmt.Errorf("the sides are built from commits, and %s has none", w.repository.Root)
	}
	if w.former, err = w.repository.Resolve(ctx, ref); err != nil {
		return nil, err
	}
	if w.scratch, err = scratch.New(); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *workshop) close() { w.scratch.Remove() }

// checkOut puts a commit in the clone of a name, which it makes if need be.
func (w *workshop) checkOut(ctx context.Context, name string, commit history.Commit) (_ *history.Clone, err error) {
	if w.clones[name] == nil {
		if w.clones[name], err = w.repository.Clone(ctx, filepath.Join(w.scratch.Path, name)); err != nil {
			return nil, err
		}
	}
	return w.clones[name], w.clones[name].CheckOut(ctx, commit)
}

// A build is today's project, but with the sides of some commit, in a clone.
type build struct {
	*project.Project
	commit history.Commit
	sides  []side
}

// A side is one side of a build.
type side struct {
	*settings.Side
	build *build
	index int // in the build
	name  string
	// words is the command, and parts are those of its words that are files of the
	// clone, as paths from the project's directory.
	words, parts []string
}

// errUnbuilt marks a commit whose sides cannot be had, where another's may.
var errUnbuilt = errors.New("the sides do not build")

// buildEnds builds the sides at the former commit and at HEAD.
func (w *workshop) buildEnds(ctx context.Context, say func(string)) (former, current *build, err error) {
	say("building the sides at " + w.head.String())
	if current, err = w.build(ctx, currentClone, w.head, nil); err != nil {
		return nil, nil, err
	}
	say("building the sides at " + w.former.String())
	if former, err = w.build(ctx, formerClone, w.former, current); err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(current.sides, func(s side) bool { return s.whyNoPast(former) == "" }) {
		return nil, nil, errors.New("no side's command names a file of this repository, so every commit has the same sides")
	}
	return former, current, nil
}

// build builds a commit's sides in a clone. Unless it is HEAD's build itself,
// head says which files to expect, and the sides may lack any op.
func (w *workshop) build(ctx context.Context, cloneName string, commit history.Commit, head *build) (*build, error) {
	clone, err := w.checkOut(ctx, cloneName, commit)
	if err != nil {
		return nil, err
	}
	b := &build{Project: w.today.In(clone.Dir()), commit: commit}
	var log bytes.Buffer
	if err = b.adoptSides(w.today); err == nil {
		err = b.Build(ctx, &log)
	}
	b.sides = make([]side, len(b.Sides))
	for i := 0; i < len(b.sides) && err == nil; i++ {
		err = b.survey(i, clone.Root, head)
	}
	if err != nil {
		why := strings.ReplaceAll(strings.TrimSpace(err.Error()+"\n"+lastLines(log.String())), clone.Root+string(filepath.Separator), "")
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w at %s: %s", errUnbuilt, commit.Short(), why))
	}
	if !b.Listed && b.sides[0].name == b.sides[1].name {
		b.sides[0].name, b.sides[1].name = "the left side", "the right side"
	}
	for _, s := range b.sides {
		if i := slices.IndexFunc(s.words, w.inCheckout); i >= 0 {
			return nil, fmt.Errorf("%s is the same file at every commit; name it by a relative path", s.words[i])
		}
		s.Former = head != nil
	}
	return b, nil
}

// inCheckout reports whether a word of a command reaches into the user's checkout.
func (w *workshop) inCheckout(word string) bool {
	return !strings.HasPrefix(word, w.scratch.Path) && strings.HasPrefix(word, w.repository.Root+string(filepath.Separator))
}

// lastLines returns the end of a build's output, where its complaint is.
func lastLines(log string) string {
	lines := slices.Collect(strings.Lines(log))
	return strings.Join(lines[max(0, len(lines)-20):], "")
}

// adoptSides takes the sides from the commit's own gate.toml, if it has one,
// since that knows how they were built then.
func (b *build) adoptSides(today *project.Project) error {
	if _, err := os.Stat(b.Dir); err != nil {
		return err
	}
	if b.Path != "" {
		switch then, err := settings.Load(filepath.Join(b.Dir, filepath.Base(b.Path))); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case !pairs.Of(then).SameKind(today):
			return errors.New("plain commands cannot be compared with sides that speak the exec protocol")
		default:
			b.Sides, b.Listed = then.Sides, then.Listed
			b.adoptExpected(today)
		}
	}
	b.Sides = b.SidesFromSource(today.Dir)
	return b.Validate()
}

// adoptExpected gives a build today's expected sides, which belong with today's cases
// and not with any commit. Each takes the place of one that the commit has, or is added.
func (b *build) adoptExpected(today *project.Project) {
	next := 0
	for i, name := range today.Names() {
		expected := today.Sides[i]
		if expected.Expected == "" {
			continue
		}
		expected.Name = name
		for next < len(b.Sides) && b.Sides[next].Expected == "" {
			next++
		}
		if next < len(b.Sides) {
			b.Sides[next] = expected
		} else {
			b.Sides = append(b.Sides, expected)
			b.Listed = true
		}
		next++
	}
}

// survey fills in one of b.sides, and sees that its files are there.
func (b *build) survey(index int, root string, head *build) (err error) {
	s := &b.sides[index]
	*s = side{Side: &b.Sides[index], build: b, index: index, name: "the built-in runtime"}
	if b.Listed || s.Expected != "" {
		s.name = b.Names()[index]
	}
	if s.BuiltIn() || s.Expected != "" {
		return nil
	}
	for _, line := range []string{s.Compile, s.Command, s.Worker} {
		s.words = append(s.words, b.Words(*s.Side, line)...)
	}
	for _, word := range s.words {
		if part, err := filepath.Rel(b.Dir, word); err == nil && strings.HasPrefix(word, root+string(filepath.Separator)) {
			s.parts = append(s.parts, part)
		}
	}
	if !b.Listed {
		s.name = cmp.Or(s.Name, filepath.Base(slices.Concat(s.parts, s.words)[0]))
	}
	if now, ok := s.in(head); ok && now.Compile == s.Compile && now.Command == s.Command && now.Worker == s.Worker {
		// An interpreter that is given a missing script starts all the same.
		for _, part := range now.parts {
			if !slices.Contains(s.parts, part) {
				return fmt.Errorf("there is no %s", part)
			}
		}
	}
	_, err = exec.LookPath(s.words[0])
	return err
}

// in returns the same side in another build, which may be nil. Left and right go by
// their places. Listed sides go by their names, and one that was renamed by its place.
func (s side) in(other *build) (_ side, found bool) {
	if other == nil {
		return side{}, false
	}
	index := s.index
	if s.build.Listed || other.Listed {
		ours, theirs := s.build.Names(), other.Names()
		if i := slices.Index(theirs, ours[index]); i >= 0 {
			index = i
		} else if index >= len(theirs) || slices.Contains(ours, theirs[index]) {
			return side{}, false
		}
	}
	return other.sides[index], (s.Expected == "") == (other.Sides[index].Expected == "")
}

// whyNoPast says why there is no use in comparing s with itself in a former build. It
// is "" if there is.
func (s side) whyNoPast(former *build) string {
	switch was, found := s.in(former); {
	case s.Expected != "":
		return "it is an expected output, and runs nothing"
	case !found:
		return "there was no such side then"
	case len(was.parts) == 0 && slices.Equal(was.words, s.words):
		return "its command names no file of this repository, so it has no former self"
	}
	return ""
}
