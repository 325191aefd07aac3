package target

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"lockstep/fastrt"
	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
	"lockstep/reference"
)

// A side is a runtime, served in this process.
type side struct {
	name  string
	serve func(io.Reader, io.Writer) error
}

// A trial is a request, with the files that it finds and the answers that it gets.
type trial struct {
	request protocol.Request
	files   []gen.File
	answers []gen.Answer
}

// An observation is all that a side did in a trial.
type observation struct {
	frames [][]byte // after the greeting; the last is the end frame
	files  string   // a listing of what it left
}

// agreed puts t to both runtimes and returns the end frame, or panics.
func agreed(t trial) []byte {
	end, err := t.compare(side{"reference", reference.Serve}, side{"fastrt", fastrt.Serve})
	if err != nil {
		panic(err)
	}
	return end
}

// compare returns the left side's end frame, if the sides agree.
func (t trial) compare(left, right side) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "lockstep-fuzz-")
	if err != nil {
		return nil, scratchError(err)
	}
	defer os.RemoveAll(scratch)
	t.request.Dir = filepath.Join(scratch, "case")
	t.request.Home = filepath.Join(t.request.Dir, "home")

	var seen [2]observation
	for i, s := range []side{left, right} {
		if seen[i], err = t.observe(s); err != nil {
			return nil, err
		}
	}
	if d := firstDifference(seen[0], seen[1]); d != nil {
		return nil, fmt.Errorf("the %s replies differ at %s\n%s: %.2000s\n%s: %.2000s", t.request.Op, d.place, left.name, d.left, right.name, d.right)
	}
	return seen[0].frames[len(seen[0].frames)-1], nil
}

func scratchError(err error) error { return fmt.Errorf("the scratch directory is unusable\n%w", err) }

// observe puts t to one side, in a directory that it makes and removes.
func (t trial) observe(s side) (seen observation, err error) {
	dir := t.request.Dir
	defer os.RemoveAll(dir)
	if err := layOut(dir, t.files); err != nil {
		return seen, scratchError(err)
	}
	host := &cannedHost{answers: t.answers}
	if err := host.send(t.request); err != nil {
		return seen, err
	}
	if err := s.talkTo(host); err != nil {
		return seen, err
	}
	// Two sides that both refuse a request have compared nothing.
	if last := host.lastFrame(); bytes.HasPrefix(last, []byte(`{"end":{"rejected":`)) {
		return seen, fmt.Errorf("%s rejected the %s request\n%s", s.name, t.request.Op, last)
	}
	seen.frames = host.frames()[1:]
	if seen.files, err = listFiles(dir); err != nil {
		return seen, scratchError(err)
	}
	return seen, nil
}

// talkTo serves host. It turns a panic into an error, because a panic's own first line
// may have values in it.
func (s side) talkTo(host *cannedHost) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s panicked in %s\n%v\n%s", s.name, panicSite(), value, debug.Stack())
		}
	}()
	if err := s.serve(host, host); err != nil {
		return fmt.Errorf("%s stopped serving\n%w", s.name, err)
	}
	return nil
}

// panicSite returns the project's function in which the current panic began. A panic
// that was recovered and raised again is still on the stack, below the second.
func panicSite() (site string) {
	callers := make([]uintptr, 128)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if frame.Function == "runtime.gopanic" {
			site = ""
		} else if site == "" && strings.HasPrefix(frame.Function, "lockstep/") {
			site = frame.Function
		}
	}
	return site
}

func layOut(dir string, files []gen.File) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		switch {
		case err != nil:
		case f.Link:
			err = os.Symlink(f.Text, path)
		case strings.HasSuffix(f.Name, "/"):
			err = os.MkdirAll(path, 0o777)
		default:
			err = os.WriteFile(path, []byte(f.Text), 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// listFiles returns a line for each thing in dir, with a regular file's contents.
func listFiles(dir string) (string, error) {
	var listing []byte
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		var data []byte
		if entry.Type().IsRegular() {
			data, err = os.ReadFile(path)
		}
		listing = fmt.Appendf(listing, "%c %q %q\n", entry.Type().String()[0], strings.TrimPrefix(path, dir), data)
		return err
	})
	return string(listing), err
}
