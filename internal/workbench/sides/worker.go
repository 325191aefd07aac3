package sides

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/capped"
	"lockstep/internal/sys/scratch"
	"lockstep/internal/workbench/runner"
	"lockstep/plain"
)

// A Worker is a side whose program is started once, and is asked for case after
// case in the protocol of workerprotocol.go. It runs in an empty directory of its
// own, and is started again for a case whose environment differs from the last.
type Worker struct {
	Identity gate.Identity
	Command  []string
	// Args are sent with each case that has none of its own. {} stands for its file.
	Args    []string
	Options runner.Options
}

// Start finds the program, from the caller's directory and PATH. The first case
// starts it, since that gives the environment.
func (w Worker) Start(context.Context) (gate.Session[plain.Request], error) {
	program, err := runner.Find(w.Command)
	if err != nil {
		return nil, err
	}
	r, err := runner.New(w.Options)
	if err != nil {
		return nil, err
	}
	return &workerSession{side: w, program: program, runner: r}, nil
}

type workerSession struct {
	side    Worker
	program string
	runner  *runner.Runner
	process *workerProcess // nil until it is needed, and after a breakdown
}

func (s *workerSession) Identity() gate.Identity { return s.side.Identity }

func (s *workerSession) Close() error {
	s.stop()
	s.runner.Close()
	return nil
}

func (s *workerSession) stop() {
	if s.process != nil {
		s.process.stop()
		s.process = nil
	}
}

func (s *workerSession) Observe(ctx context.Context, dir string, request plain.Request) (gate.Observation, error) {
	if s.process == nil || s.process.trialDir != dir || !slices.Equal(s.process.env, request.Env) {
		s.stop()
		if err := s.start(dir, request.Env); err != nil {
			return nil, fmt.Errorf("starting the worker: %w", err)
		}
	}
	args := runner.Fill(argsOf(request, s.side.Args), request.File, "")
	out, err := s.process.ask(ctx, newWorkerRequest(filepath.Join(dir, request.Dir), request.File, args, request.Stdin))
	if err != nil {
		s.process.kill(err)
		s.stop()
		return nil, err
	}
	return runner.Observation(out, nil)
}

// A workerProcess is a worker that has been started.
type workerProcess struct {
	trialDir  string
	env       []string
	home      string // its working directory
	maxOutput int
	lastID    int

	pipes   *runner.Pipes
	replies *bufio.Reader
	kill    context.CancelCauseFunc
	ended   chan struct{} // closed once it has gone, and fate is set
	fate    error         // why it gives no more answers
}

// maxWorkerMessage is how many of the last bytes of its own standard error
// explain why a worker died.
const maxWorkerMessage = 1 << 10

func (s *workerSession) start(trialDir string, env []string) error {
	if err := os.MkdirAll(outDir(trialDir), 0o777); err != nil {
		return err
	}
	home, err := os.MkdirTemp(outDir(trialDir), "worker-")
	if err != nil {
		return err
	}
	pipes, err := runner.OpenPipes()
	if err != nil {
		return err
	}
	ctx, kill := context.WithCancelCause(context.Background())
	p := &workerProcess{
		trialDir: trialDir, env: env, home: home, maxOutput: s.runner.MaxOutput(),
		pipes: pipes, replies: bufio.NewReaderSize(pipes.Stdout, 64<<10), kill: kill, ended: make(chan struct{}),
	}
	program := runner.Program{
		Path: s.program, Args: s.side.Command, Env: env, Dir: home, Own: []string{trialDir}, Temp: home,
		// Python would leave __pycache__ beside the modules that a worker imports.
		DefaultEnv: []string{"PYTHONDONTWRITEBYTECODE=1"},
	}
	message := make(chan string)
	go func() {
		tail := capped.NewTail(maxWorkerMessage)
		io.Copy(tail, pipes.Stderr)
		message <- tail.String()
	}()
	go func() {
		defer close(p.ended)
		exit, err := s.runner.Attach(ctx, program, pipes)
		saying := runner.Saying([]byte(<-message))
		if err == nil {
			err = fmt.Errorf("the worker ended without answering (%v)%s", exit, saying)
		}
		p.fate = err
	}()
	s.process = p
	return nil
}

// ask puts one request to the worker. After an error it can only be stopped.
func (p *workerProcess) ask(ctx context.Context, request workerRequest) (runner.Output, error) {
	p.lastID++
	request.ID = p.lastID
	line, err := request.encode()
	if err != nil {
		return runner.Output{}, err
	}
	// Once it has gone, the write and the read both return.
	defer context.AfterFunc(ctx, func() { p.kill(context.Cause(ctx)) })()
	p.pipes.Stdin.Write(line) // if it fails, the read does too
	reply, err := readLine(p.replies, maxReply(p.maxOutput))
	if errors.Is(err, gate.ErrGarbled) {
		return runner.Output{}, err
	}
	if err != nil {
		<-p.ended
		return runner.Output{}, p.fate
	}
	return decodeReply(reply, request.ID, p.maxOutput)
}

// readLine returns the next line, which is valid until the next read.
func readLine(r *bufio.Reader, limit int) ([]byte, error) {
	var start []byte
	for {
		part, err := r.ReadSlice('\n')
		switch {
		case len(start)+len(part) > limit:
			return nil, fmt.Errorf("%w: a line of more than %d bytes", gate.ErrGarbled, limit)
		case err == bufio.ErrBufferFull:
			start = append(start, part...)
		case start == nil:
			return part, err
		default:
			return append(start, part...), err
		}
	}
}

// exitTimeout is how long a worker has to exit once its input has ended. It may
// have something to save, such as coverage.
const exitTimeout = time.Second

// stop returns once the worker and all that it started have gone.
func (p *workerProcess) stop() {
	p.pipes.Stdin.Close()
	select {
	case <-p.ended:
	case <-time.After(exitTimeout):
	}
	p.kill(nil)
	<-p.ended
	p.pipes.Close()
	scratch.RemoveAll(p.home)
}
