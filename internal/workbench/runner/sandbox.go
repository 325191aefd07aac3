package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"

	"lockstep/internal/sys/sandbox"
	"lockstep/internal/sys/scratch"
)

// prepareSandbox makes the writable paths that are absent, and makes sure that a
// sandbox can be had with them.
func prepareSandbox(writable []string) error {
	for _, path := range writable {
		_, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = os.MkdirAll(path, 0o777)
		}
		if err != nil {
			return fmt.Errorf("a writable path cannot be used: %w", err)
		}
	}
	s, err := sandbox.New(writable...)
	s.Close()
	return err
}

// A directory is what a path led to when a sandbox was made. The sandbox's rights
// are to that, and not to another that is later made in its place.
type directory struct {
	path string
	info fs.FileInfo
}

// grant makes the next program start in a sandbox that has p's directories. The
// supervisor's own process is confined, so one sandbox serves while they stay the same.
func (r *Runner) grant(p Program) error {
	if err := scratch.Empty(p.Temp); err != nil {
		return err
	}
	var wanted []directory
	for _, path := range append([]string{p.Temp}, p.Own...) {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		wanted = append(wanted, directory{path, info})
	}
	if !slices.EqualFunc(r.granted, wanted, func(a, b directory) bool { return os.SameFile(a.info, b.info) }) {
		r.granted = wanted
		r.supervisor.Reset()
	}
	return nil
}

// start is the supervisor's way to start a process.
func (r *Runner) start(cmd *exec.Cmd) error {
	if !r.options.Sandbox {
		return cmd.Start()
	}
	writable := slices.Clone(r.options.Writable)
	for _, dir := range r.granted {
		writable = append(writable, dir.path)
	}
	s, err := sandbox.New(writable...)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Start(cmd)
}
