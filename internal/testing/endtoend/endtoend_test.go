// Package endtoend tests what every command of gate and vel promises about files:
// when it is killed, when it runs beside others, and however a file was saved.
package endtoend

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lockstep/internal/sys/cmdline"
	"lockstep/internal/testing/testenv"
)

// The programs are built once, so every test is a part of this one.
func Test(t *testing.T) {
	for _, name := range []string{"gate", "vel"} {
		dir := filepath.Dir(testenv.Build(t, "./cmd/"+name))
		t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Run("killed", testKilled)
	t.Run("saved", testSaved)
	t.Run("scripts", testenv.Scripts)
}

// files are the texts of files, by slash-separated path.
type files map[string]string

// with returns f and more, which wins where they overlap.
func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

// A place is a directory to run commands in, and the others that they need.
type place struct {
	t    *testing.T
	root string
	work string
}

func newPlace(t *testing.T, initial files) place {
	// Not t.TempDir, which fails the test if a killed command's children are still leaving.
	root, err := os.MkdirTemp("", "lockstep-test-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(root) })
	p := place{t: t, root: root, work: filepath.Join(root, "work")}
	p.check(os.Mkdir(p.work, 0o777))
	p.check(os.Mkdir(filepath.Join(root, "tmp"), 0o777))
	for name, text := range initial {
		path := filepath.Join(p.work, name)
		p.check(os.MkdirAll(filepath.Dir(path), 0o777))
		p.check(os.WriteFile(path, []byte(text), 0o666))
	}
	return p
}

func (p place) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// command returns a command line to run in the place. PATH is the one variable
// that reaches a side, so it begins with the root, for a side to leave a mark in.
func (p place) command(line string) *exec.Cmd {
	words, err := cmdline.Split(line)
	p.check(err)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = p.work
	cmd.Env = append(cmd.Environ(),
		"PATH="+p.root+string(os.PathListSeparator)+os.Getenv("PATH"),
		"TMPDIR="+filepath.Join(p.root, "tmp"),
		"XDG_CACHE_HOME="+filepath.Join(p.root, "cache"))
	return cmd
}

// run runs a command line, and returns its exit status and all that it wrote.
func (p place) run(line string) (status int, output string) {
	cmd := p.command(line)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), strings.ReplaceAll(string(out), p.root, "ROOT")
}

// files returns all that is in the working directory.
func (p place) files() files {
	all := files{}
	work := os.DirFS(p.work)
	p.check(fs.WalkDir(work, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(work, name)
		all[name] = string(text)
		return err
	}))
	return all
}
