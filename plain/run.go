package plain

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/proc"
)

// drainTimeout is how long a stream is read after the command's process group has
// gone. Only a process that left the group can keep it open so long.
const drainTimeout = time.Second

// run runs cmd to its end, and returns what it wrote. It fails if cmd does not
// start, passes one of the side's limits, or outlasts ctx.
func (s session) run(ctx context.Context, cmd *exec.Cmd, stdin []byte) (gate.Observation, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout, err := newCapture(Stdout, s.side.MaxOutput, stop)
	if err != nil {
		return nil, err
	}
	stderr, err := newCapture(Stderr, s.side.MaxOutput, stop)
	if err != nil {
		stdout.finish()
		return nil, err
	}
	// With an *os.File for each stream, Wait returns when the process exits. With
	// any other writer it would also wait for each child that inherited the stream.
	cmd.Stdout = stdout.writer
	cmd.Stderr = stderr.writer
	err = s.supervise(ctx, stop, cmd, stdin)
	seen := gate.Observation{Stdout: stdout.finish(), Stderr: stderr.finish()}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return seen, err
}

// supervise starts cmd, and ends its process group when it exits or ctx is done.
func (s session) supervise(ctx context.Context, stop func(error), cmd *exec.Cmd, stdin []byte) error {
	proc.Isolate(cmd)
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer s.guard.Watch(cmd.Process)()
	go watchMemory(ctx, cmd.Process.Pid, s.side.MaxMemory, stop)
	go func() {
		in.Write(stdin) // a command need not read it all; Wait then closes the pipe
		in.Close()
	}()
	release := context.AfterFunc(ctx, func() { proc.Kill(cmd.Process) })
	defer release()
	// The group's number is not given out again while anything is left in it.
	defer proc.Kill(cmd.Process)
	err = cmd.Wait()
	if cmd.ProcessState == nil { // otherwise err only repeats how it ended
		return err
	}
	return nil
}

// A capture collects one stream of a command.
type capture struct {
	reader *os.File
	writer *os.File // the command's end of the pipe
	text   chan []byte
}

// newCapture begins to read, and calls overflow if there is more than limit.
func newCapture(stream gate.Stage, limit int, overflow func(error)) (*capture, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &capture{reader, writer, make(chan []byte)}
	go func() {
		text, _ := io.ReadAll(io.LimitReader(reader, int64(limit))) // fails only when finish gives up
		if n, _ := reader.Read(make([]byte, 1)); n > 0 {
			overflow(fmt.Errorf("%w: more than %d bytes of %s", gate.ErrGarbled, limit, stream))
		}
		c.text <- text
	}()
	return c, nil
}

// finish returns all that was written. The command has ended.
func (c *capture) finish() []byte {
	c.writer.Close()
	defer c.reader.Close()
	defer time.AfterFunc(drainTimeout, func() { c.reader.Close() }).Stop()
	return <-c.text
}
