package python

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/go-json-experiment/json"

	"lockstep/internal/sys/confine"
	"lockstep/internal/sys/proc"
)

// The two halves of the script that Python runs.
var (
	//go:embed confine.py
	confineScript string
	//go:embed serve.py
	serveScript string
)

const (
	// maxResult is the most bytes in the text of a result.
	maxResult = 64 << 20
	// maxAnswer bounds an answer's line, in which a byte may be escaped as six.
	maxAnswer = 6*maxResult + 1<<10
	// grace is how long Python has to exit by itself.
	grace = 2 * time.Second
)

var errNoAnswer = errors.New("python3 gave no answer")

// A process is a python3 that runs the script. Calls go to its standard input
// and answers come back on a pipe of their own, each as a line of JSON.
type process struct {
	cmd     *exec.Cmd
	kill    func()        // ends it and its group; safe at any time
	ended   chan struct{} // closed once they are gone
	calls   io.WriteCloser
	answers *os.File
	console *console
}

// start starts a Python, which first waits to be confined if there is a guest.
func start(config Config, guest *confine.Guest) (*process, error) {
	path, err := exec.LookPath("python3")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("no Python is available: python3 is not on the PATH")
	}
	var p *process
	if err == nil {
		p, err = startAt(path, config, guest)
	}
	if err != nil {
		return nil, fmt.Errorf("starting python3: %w", err)
	}
	return p, nil
}

func startAt(path string, config Config, guest *confine.Guest) (_ *process, err error) {
	ctx, kill := context.WithCancel(context.Background())
	p := &process{kill: kill, ended: make(chan struct{})}
	defer func() {
		if err != nil {
			p.release()
		}
	}()
	if p.console, err = newConsole(config.Stdout, config.Stderr); err != nil {
		return nil, err
	}
	var answering *os.File
	if p.answers, answering, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer answering.Close()

	// -I keeps the working directory off the import path, -B writes no
	// bytecode, and -u holds no output back.
	p.cmd = exec.CommandContext(ctx, path, "-I", "-B", "-u", "-X", "utf8", "-c", confineScript+serveScript)
	p.cmd.Dir = config.Dir
	p.cmd.Env = append([]string{}, config.Env...) // nil would inherit
	p.cmd.Stdout, p.cmd.Stderr = p.console.stdout.w, p.console.stderr.w
	p.cmd.Cancel = func() error {
		proc.Kill(p.cmd.Process)
		return nil
	}
	proc.Isolate(p.cmd)
	descriptor, err := inherit(p.cmd, answering)
	if err != nil {
		return nil, err
	}
	p.cmd.Args = append(p.cmd.Args, fmt.Sprint(descriptor), fmt.Sprint(maxResult), fmt.Sprint(config.MemoryCap))
	if guest != nil {
		p.cmd.Args = append(p.cmd.Args, "confine")
		if ruleset := guest.Ruleset(); ruleset != nil {
			p.cmd.ExtraFiles = append(p.cmd.ExtraFiles, ruleset)
		}
	}
	if p.calls, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	guard := proc.NewGuard()
	if err := p.cmd.Start(); err != nil {
		guard.Close()
		return nil, err
	}
	unwatch := guard.Watch(p.cmd.Process)
	go func() {
		p.cmd.Wait()             // closes p.calls
		proc.Kill(p.cmd.Process) // the group's number is not given out again while anything is left in it
		p.answers.Close()        // a fork that left the group may hold the other end
		unwatch()
		guard.Close()
		close(p.ended)
	}()
	return p, nil
}

// errUnsendable is the one error of an exchange that leaves Python as it was.
var errUnsendable = errors.New("the call cannot be sent")

// exchange sends one line, and decodes the next into answer. After an error other
// than errUnsendable, p is good only to be closed.
func (p *process) exchange(question, answer any) error {
	line, err := json.Marshal(question)
	if err != nil {
		return fmt.Errorf("%w: %v", errUnsendable, err)
	}
	finishOutput := p.console.relay()
	defer finishOutput()
	if _, err := p.calls.Write(append(line, '\n')); err != nil {
		return errNoAnswer
	}
	// Nothing follows an answer, so the reader need not outlive it.
	if line, err = bufio.NewReader(io.LimitReader(p.answers, maxAnswer)).ReadBytes('\n'); err != nil {
		return errNoAnswer
	}
	if err := json.Unmarshal(line, answer); err != nil {
		return fmt.Errorf("reading python3's answer: %w", err)
	}
	return nil
}

// close ends p, writes the last of its output and says how it ended.
func (p *process) close() *os.ProcessState {
	defer p.release()
	finishOutput := p.console.relay()
	defer finishOutput()
	killer := time.AfterFunc(grace, p.kill)
	defer killer.Stop()
	p.calls.Close()
	<-p.ended
	return p.cmd.ProcessState
}

// release frees what p holds, even if it never started.
func (p *process) release() {
	p.kill()
	p.answers.Close()
	if p.console != nil {
		p.console.close()
	}
}
