package guided

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lockstep/internal/sys/proc"
	"lockstep/internal/sys/scratch"
)

const (
	goFuzz        = "github.com/dvyukov/go-fuzz"
	targetPackage = "lockstep/fuzz/target"
)

// tools is a temporary directory that holds go-fuzz, the instrumented targets, and all
// the temporary files of either, which they leave behind when they crash or are killed.
type tools struct {
	checkout string
	dir      *scratch.Dir
}

func newTools(checkout string) (*tools, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("guided fuzzing needs Go; install it, or fuzz without guidance: %w", err)
	}
	if _, err := os.Stat(filepath.Join(checkout, "fuzz", "target")); err != nil {
		return nil, fmt.Errorf("guided fuzzing needs a checkout of Lockstep: %w", err)
	}
	dir, err := scratch.New()
	return &tools{checkout, dir}, err
}

// remove tries more than once, since a process that was killed may yet finish making a file.
func (t *tools) remove() {
	for tries := 1; os.RemoveAll(t.dir.Path) != nil && tries < 20; tries++ {
		time.Sleep(50 * time.Millisecond)
	}
	t.dir.Remove()
}

func (t *tools) fuzzer() string  { return filepath.Join(t.dir.Path, "go-fuzz") }
func (t *tools) archive() string { return filepath.Join(t.dir.Path, "targets.zip") }

func (t *tools) build(ctx context.Context) error {
	if _, err := t.run(ctx, "go", "build", "-o", t.dir.Path, goFuzz+"/go-fuzz", goFuzz+"/go-fuzz-build"); err != nil {
		return err
	}
	// go-fuzz-build builds outside the module, where "go" would not switch to go.mod's toolchain.
	goroot, err := t.run(ctx, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	packages, err := t.run(ctx, "go", "list", "-deps", targetPackage)
	if err != nil {
		return err
	}
	_, err = t.run(ctx, filepath.Join(t.dir.Path, "go-fuzz-build"),
		"-go", filepath.Join(strings.TrimSpace(goroot), "bin", "go"),
		"-preserve", strings.Join(slices.DeleteFunc(strings.Fields(packages), guides), ","),
		"-o", t.archive(), targetPackage)
	return err
}

// guides reports whether new coverage in a package makes an input worth keeping. That of
// the gate and the protocol depends on timers and on the names of scratch directories.
func guides(path string) bool {
	guiding := []string{"reference", "fastrt", "lang", "internal/sabline/gen", "internal/sabline/toolschema"}
	return slices.ContainsFunc(guiding, func(dir string) bool { return strings.HasPrefix(path, "lockstep/"+dir) })
}

// run runs a program in the checkout and returns its output. Nothing that the
// program started outlives it.
func (t *tools) run(ctx context.Context, name string, args ...string) (string, error) {
	var stdout bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir = t.checkout
	cmd.Stdout = &stdout
	// The user's GOFLAGS could allow changes to go.mod.
	cmd.Env = append(cmd.Environ(), "TMPDIR="+t.dir.Path, "GOTMPDIR="+t.dir.Path, "CGO_ENABLED=0", "GOFLAGS=-buildvcs=false")
	proc.Isolate(cmd)
	// Should this process be killed, the worker dies of writing to this pipe that its coordinator is gone.
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}
	release := context.AfterFunc(ctx, func() { proc.Kill(cmd.Process) })
	said, _ := io.ReadAll(stderr) // it ends as the program does, however that is
	interrupted := !release()
	proc.Kill(cmd.Process)
	switch err := cmd.Wait(); {
	case interrupted:
		return "", context.Cause(ctx)
	case err != nil:
		return "", fmt.Errorf("%s failed (%w)\n%.4000s", filepath.Base(name), err, bytes.TrimSpace(said))
	}
	return stdout.String(), nil
}
