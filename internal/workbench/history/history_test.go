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
	if err := r.CheckWhole(ctx, must(r.Resolve(ctx, good)), must(r.Resolve(ctx, "HEAD"))); err != nil {
		return "", err
	}
	c := must(r.Clone(ctx, t.TempDir()))
	found, err := c.Bisect(ctx, must(r.Resolve(ctx, good)), must(r.Resolve(ctx, "HEAD")), func(commit Commit) (Mark, error) {
		if err := c.CheckOut(ctx, commit); err != nil {
			return "", err
		}
		return map[string]Mark{"g": Good, "b": Bad, "s": Skip}[string(must(os.ReadFile(filepath.Join(c.Dir(), "state"))))], nil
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

// cloneOf clones r as CI would, with git's options, and fetches the tag c1.
func cloneOf(t *testing.T, r *Repository, options string) *Repository {
	r.do(t, "config uploadpack.allowFilter true")
	clone := &Repository{Root: t.TempDir(), Prefix: "."}
	clone.do(t, "clone "+options+" file://"+r.Root+" .")
	clone.do(t, "fetch "+options+" origin tag c1")
	return clone
}

func TestBisectInAClone(t *testing.T) {
	r := repository(t, "gggbbb")
	for _, options := range []string{"--depth=5", "--filter=blob:none", "--filter=tree:0"} {
		if got, err := bisect(t, cloneOf(t, r, options), "c1"); got != "c3" {
			t.Errorf("%s: got %q, %v", options, got, err)
		}
	}
	if got, err := bisect(t, cloneOf(t, r, "--depth=1"), "c1"); err == nil || !strings.Contains(err.Error(), "git fetch --unshallow") {
		t.Errorf("with commits missing: got %q, %v", got, err)
	}
	stranded := cloneOf(t, r, "--filter=blob:none")
	stranded.do(t, "remote set-url origin "+t.TempDir())
	if got, err := bisect(t, stranded, "c1"); err == nil || !strings.Contains(err.Error(), "partial clone") {
		t.Errorf("with nowhere to fetch from: got %q, %v", got, err)
	}
}

func TestABuildCanDescribeItsCommit(t *testing.T) {
	ctx := t.Context()
	r := repository(t, "ggb")
	r.do(t, "worktree add --detach linked c1")
	c := must(must(Open(ctx, filepath.Join(r.Root, "linked"))).Clone(ctx, t.TempDir()))
	if err := c.CheckOut(ctx, must(r.Resolve(ctx, "c1"))); err != nil {
		t.Fatal(err)
	}
	if got, err := git(ctx, c.Root, "describe"); got != "c1" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnotherOwnersCheckoutNeedsToBeCalledSafeOnce(t *testing.T) {
	testenv.Need(t, "root's right to give files away", os.Geteuid() == 0)
	r := repository(t, "ggb")
	for _, dir := range []string{r.Root, filepath.Join(r.Root, ".git")} {
		if err := os.Chown(dir, 65534, 65534); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	if _, err := Open(t.Context(), r.Root); err == nil || !strings.Contains(err.Error(), "safe.directory") {
		t.Fatalf("before it is called safe: %v", err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config"))
	r.do(t, "config --global safe.directory "+r.Root)
	if got, err := bisect(t, r, "c0"); got != "c2" {
		t.Errorf("got %q, %v", got, err)
	}
}
