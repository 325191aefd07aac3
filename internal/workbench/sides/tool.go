package sides

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/cmdline"
	"lockstep/internal/sys/scratch"
	"lockstep/internal/workbench/runner"
	"lockstep/plain"
)

// A Tool is a command that is given what a side wrote or what a fuzzer made, and
// so runs within the same bounds as a side. It is safe for concurrent use.
type Tool struct {
	Command []string
	// Timeout bounds each run; 0 means [gate.DefaultTimeout].
	Timeout time.Duration
	Options runner.Options
}

// Filter returns what the tool writes when text is its input. It is a [gate.Filter].
// The tool refuses the text if it fails, but status 1 with no message is how grep
// says that no line matched.
func (t Tool) Filter(ctx context.Context, text []byte) ([]byte, error) {
	out, err := t.run(ctx, nil, plain.Request{Stdin: text})
	if err == nil && out.Status != 0 && (out.Status != 1 || len(out.Stderr) > 0) {
		return nil, gate.ErrUnfiltered
	}
	if err != nil {
		return nil, fmt.Errorf("running the filter %s: %w", cmdline.Join(t.Command...), err)
	}
	return out.Stdout, nil
}

// Accepts reports whether the tool exits with status 0 among the files of c, with
// c's input and with {} for its file. To crash or pass a limit is to refuse. An
// error means that the tool could not be asked.
func (t Tool) Accepts(ctx context.Context, c plain.Case) (bool, error) {
	out, err := t.run(ctx, c.Files, c.Trials[0].Request)
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case err != nil && !runner.Misbehaved(err):
		return false, fmt.Errorf("running %s: %w", cmdline.Join(t.Command...), err)
	}
	return err == nil && out.Status == 0, nil
}

func (t Tool) run(ctx context.Context, files []gate.File, request plain.Request) (runner.Output, error) {
	path, err := runner.Find(t.Command)
	if err != nil {
		return runner.Output{}, err
	}
	temp, err := scratch.New()
	if err != nil {
		return runner.Output{}, err
	}
	defer temp.Remove()
	dir := filepath.Join(temp.Path, "case")
	if err := os.CopyFS(dir, fileSystemOf(files)); err != nil {
		return runner.Output{}, err
	}
	r, err := runner.New(t.Options)
	if err != nil {
		return runner.Output{}, err
	}
	defer r.Close()

	program := programIn(dir, request)
	program.Path = path
	program.Args = t.Command
	if request.File != "" {
		program.Args = runner.Fill(t.Command, request.File, "")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(t.Timeout, gate.DefaultTimeout), gate.ErrTimedOut)
	defer cancel()
	return r.Run(ctx, program, request.Stdin)
}

func fileSystemOf(files []gate.File) fs.FS {
	system := fstest.MapFS{}
	for _, f := range files {
		system[f.Name] = &fstest.MapFile{Data: f.Data, Mode: f.Type}
		if f.Executable {
			system[f.Name].Mode |= 0o111
		}
	}
	return system
}
