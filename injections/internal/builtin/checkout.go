// Package builtin builds Lockstep's own runtimes from patched copies of a checkout,
// and finds out which cases run a given place in them. Start with [ReadCheckout].
package builtin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"lockstep/internal/sys/cmdline"
	"lockstep/internal/sys/proc"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/internal/workbench/worktree"
)

// Runtimes names the left runtime and the right. Each name is also that of its
// directory, and of the command under cmd that serves it bare.
var Runtimes = [2]string{"reference", "fastrt"}

// A Checkout is Lockstep's own source, as it was when it was read.
type Checkout struct {
	// Files are all that the commands are built from.
	Files worktree.Patch
	// needs has, for each command under cmd, the names of its files.
	needs map[string][]string
}

// ReadCheckout reads what the named commands under dir/cmd are built from, with
// what they use of a vendor directory.
func ReadCheckout(ctx context.Context, dir string, commands ...string) (*Checkout, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("the patched source is built with Go, and there is no go command on the PATH")
	}
	// A line for each file of a module's package: whether the module is ours, and the
	// file's import path.
	eachFile := `{{if .Module}}`
	for _, list := range []string{"GoFiles", "SFiles", "HFiles", "SysoFiles", "EmbedFiles"} {
		eachFile += `{{range .` + list + `}}{{$.Module.Main}} {{$.ImportPath}}/{{.}}{{"\n"}}{{end}}`
	}
	eachFile += `{{end}}`
	vendored := isVendored(dir)
	c := &Checkout{Files: worktree.Patch{}, needs: map[string][]string{}}
	for _, command := range commands {
		listing, err := output(goCommand(ctx, dir, "list", modFlag(dir), "-deps", "-f", eachFile, "./cmd/"+command))
		if err != nil {
			return nil, fmt.Errorf("listing the source of cmd/%s: %w", command, err)
		}
		names := []string{"go.mod", "go.sum"}
		if vendored {
			names = append(names, vendorList)
		}
		for line := range strings.Lines(string(listing)) {
			ours, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			if ours == "true" {
				_, name, _ = strings.Cut(name, "/") // without the module's name
				names = append(names, name)
			} else if ours == "false" && vendored {
				names = append(names, "vendor/"+name)
			}
		}
		for _, name := range names {
			if c.Files[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
				return nil, err
			}
		}
		c.needs[command] = names
	}
	return c, nil
}

// Needs reports whether a command is built from a file.
func (c *Checkout) Needs(command, file string) bool { return slices.Contains(c.needs[command], file) }

// A Bench is a copy of a checkout for each job, and its runtimes built unchanged.
type Bench struct {
	*Checkout
	Trees []*Tree
	Clean [2]string // the binaries
}

// Bench returns a new Bench for some number of jobs.
func (c *Checkout) Bench(ctx context.Context, jobs int) (_ *Bench, err error) {
	b := &Bench{Checkout: c}
	defer func() {
		if err != nil {
			b.Remove()
		}
	}()
	for range jobs {
		tree, err := c.copy()
		if err != nil {
			return nil, err
		}
		b.Trees = append(b.Trees, tree)
	}
	if b.Clean, err = b.Trees[0].buildRuntimes(ctx, "clean"); err != nil {
		return nil, fmt.Errorf("before any change: %w", err)
	}
	return b, nil
}

// Remove deletes the copies and the binaries.
func (b *Bench) Remove() {
	for _, tree := range b.Trees {
		tree.Remove()
	}
}

// A Tree is a copy of a checkout. Beside it is a directory for its commands to work in.
type Tree struct{ *worktree.Tree }

func (c *Checkout) copy() (*Tree, error) {
	tree, err := worktree.New(c.Files)
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(tree.Path("work"), 0o777); err != nil {
		tree.Remove()
		return nil, err
	}
	return &Tree{tree}, nil
}

// vendorList is the file that makes Go take a module's dependencies from vendor.
const vendorList = "vendor/modules.txt"

func isVendored(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, vendorList))
	return err == nil
}

// modFlag returns the flag by which Go uses dir's vendor directory if it has one, and
// writes to no go.mod, whatever GOFLAGS says.
func modFlag(dir string) string {
	if isVendored(dir) {
		return "-mod=vendor"
	}
	return "-mod=readonly"
}

func goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	// The compiler and linker spend a third of a short life collecting garbage.
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "CGO_ENABLED=0", "GOGC=400")
	return cmd
}

// Build builds a command under cmd of a checkout's copy. It returns the path of
// the binary, which has the given name.
func (t *Tree) Build(ctx context.Context, command, name string) (string, error) {
	binary := t.Path(name + ".exe")
	// With -trimpath the build cache serves every copy alike.
	cmd := goCommand(ctx, t.Source(), "build", modFlag(t.Source()), "-trimpath", "-buildvcs=false",
		"-gcflags=./...=-dwarf=false", "-ldflags=-s", "-o", binary, "./cmd/"+command)
	cmd.Env = append(cmd.Env, "GOTMPDIR="+t.Path("."))
	switch _, err := output(cmd); {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil:
		return binary, nil
	case strings.Contains(err.Error(), ".go:"): // a position in the source
		return "", fmt.Errorf("%w: %w", worktree.ErrUnbuilt, err)
	default:
		return "", fmt.Errorf("building cmd/%s: %w", command, err)
	}
}

// buildRuntimes builds both bare runtimes, under names that start alike.
func (t *Tree) buildRuntimes(ctx context.Context, name string) (binaries [2]string, err error) {
	for side, command := range Runtimes {
		if binaries[side], err = t.Build(ctx, command, name+"-"+command); err != nil {
			break
		}
	}
	return binaries, err
}

// confine is a script that caps a command's memory at 2 GiB, by RLIMIT_DATA,
// and runs it in the directory $0. Unpatched runtimes pass the same way, which
// shows that the cap is enough. Where the cap cannot be set, because a lower one
// holds already or because macOS refuses it, the command runs all the same.
const confine = `ulimit -d 2097152 2>/dev/null; cd "$0" && exec "$@"`

// Confined returns a command that, except on Windows, can neither take all
// memory nor leave a stray file where the gate was started.
func (t *Tree) Confined(command []string) []string {
	if runtime.GOOS == "windows" {
		return command
	}
	return append([]string{"/bin/sh", "-c", confine, t.Path("work")}, command...)
}

// Side returns the side that a bare runtime serves, confined.
func (t *Tree) Side(command ...string) settings.Side {
	return settings.Side{Command: cmdline.Join(t.Confined(command)...), Label: "built from the checkout"}
}

// Pair returns p with the sides that two bare runtimes serve. Both are given the
// same arguments.
func (t *Tree) Pair(p *project.Project, binaries [2]string, args ...string) *project.Project {
	p = p.In(p.Dir)
	for i, binary := range binaries {
		p.Sides[i] = t.Side(append([]string{binary}, args...)...)
	}
	return p
}

// Run runs a program, confined, beside the copy. Its temporary files go there too.
func (t *Tree) Run(ctx context.Context, words ...string) error {
	words = t.Confined(words)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = t.Path("work")
	cmd.Env = append(cmd.Environ(), "TMPDIR="+t.Path("."))
	_, err := output(cmd)
	return err
}

// output is cmd.Output, with what the command said in the error. It leaves no
// process behind.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := proc.Run(cmd); err != nil {
		return nil, fmt.Errorf("%w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.Bytes(), nil
}
