package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *Repository) do(t *testing.T, line string) {
	must(git(t.Context(), r.Root, strings.Fields("-c user.name=n -c user.email=e "+line)...))
}

func (r *Repository) write(t *testing.T, name, text string) {
	if err := os.WriteFile(filepath.Join(r.Root, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// repository has a commit for each letter, tagged c0, c1 and so on, in which
// the file "state" holds that letter.
func repository(t *testing.T, states string) *Repository {
	testenv.Program(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	must(git(t.Context(), dir, "init"))
	r := must(Open(t.Context(), dir))
	for i, state := range states {
		r.write(t, "state", string(state))
		r.do(t, "add state")
		r.do(t, fmt.Sprint("commit --allow-empty -m c", i))
		r.do(t, fmt.Sprint("tag -m annotated c", i))
	}
	return r
}

func bisect(t *testing.T, r *Repository, good string) (string, error) {
	ctx := t.Context()
	c := must(r.Clone(ctx, t.TempDir()))
	found, err := c.Bisect(ctx, must(r.Resolve(ctx, good)), must(r.Resolve(ctx, "HEAD")), func(commit Commit) (Mark, error) {
		err := c.CheckOut(ctx, commit)
		return map[string]Mark{"g": Good, "b": Bad, "s": Skip}[string(must(os.ReadFile(filepath.Join(c.Dir(), "state"))))], err
	})
	var subjects []string
	for _, commit := range found {
		subjects = append(subjects, commit.Subject)
	}
	return strings.Join(subjects, " "), err
}

func TestBisect(t *testing.T) {
	for states, want := range map[string]string{"gb": "c1", "gggbbb": "c3", "gssgbsb": "c4", "ggssbb": "c2 c3 c4"} {
		if got, err := bisect(t, repository(t, states), "c0"); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", states, got, err, want)
		}
	}
}

func TestBisectFromAnotherBranch(t *testing.T) {
	for states, want := range map[string]string{"ggbb": "c2", "bbb": ""} {
		r := repository(t, states)
		r.do(t, "checkout -b side c0")
		r.write(t, "state", "g")
		r.do(t, "commit -a --allow-empty -m side")
		r.do(t, "checkout -")
		// A fault that the branches were born with has no first commit between them.
		if got, err := bisect(t, r, "side"); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", states, got, err, want)
		}
	}
}

func TestResolve(t *testing.T) {
	r := repository(t, "gb")
	for ref, want := range map[string]string{
		"c0": "c0", "HEAD~": "c0", ":/c1": "c1",
		"": "", "nothing": "", "--all": "", "c0..c1": "", "^c0": "", "HEAD:state": "",
	} {
		if got, err := r.Resolve(t.Context(), ref); got.Subject != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %+v, %v; want %q", ref, got, err, want)
		}
	}
}

func TestUncommitted(t *testing.T) {
	r := repository(t, "g")
	for name, text := range map[string]string{"state": "changed", "a é": "", ".gitignore": "built", "built": ""} {
		r.write(t, name, text)
	}
	if got, want := must(r.Uncommitted(t.Context())), []string{"state", ".gitignore", "a é"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHooksEnvironmentDoesNotTurnGitToTheCheckout(t *testing.T) {
	r := repository(t, "ggbb")
	t.Setenv("GIT_DIR", filepath.Join(r.Root, ".git"))
	t.Setenv("GIT_WORK_TREE", r.Root)
	r.write(t, "state", "work in progress")
	got, err := bisect(t, r, "c0")
	if state := string(must(os.ReadFile(filepath.Join(r.Root, "state")))); got != "c2" || state != "work in progress" {
		t.Errorf("got %q, %v, and the checkout holds %q", got, err, state)
	}
}

func TestCheckOutFromAShallowClone(t *testing.T) {
	ctx, r, dir := t.Context(), repository(t, "ggb"), t.TempDir()
	must(git(ctx, dir, "clone", "--depth=1", "--no-tags", "file://"+r.Root, "."))
	must(git(ctx, dir, "fetch", "--depth=1", "origin", must(r.Resolve(ctx, "c0")).Hash))
	shallow := must(Open(ctx, dir))
	c := must(shallow.Clone(ctx, t.TempDir()))
	c.write(t, "left-over", "")
	if err := c.CheckOut(ctx, must(shallow.Resolve(ctx, "FETCH_HEAD"))); err != nil {
		t.Fatal(err)
	}
	if at, stray := must(c.Resolve(ctx, "HEAD")), must(c.Uncommitted(ctx)); at.Subject != "c0" || stray != nil {
		t.Errorf("the clone is at %s, with %q", at, stray)
	}
}
