package host

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"lockstep/internal/sabline/client"
	"lockstep/protocol"
)

// maxLine is the length in bytes of the longest line of standard input. Even
// if every byte needs an escape, the line fits in a frame.
const maxLine = 64 << 20

// A console serves a running program's input and output.
type console struct {
	ctx    context.Context
	stdin  *bufio.Scanner
	stdout *bufio.Writer
	stderr io.Writer
	idle   func() bool // whether no more frames are waiting
	text   []byte
}

func newConsole(ctx context.Context, opts *Options, idle func() bool) *console {
	stdin := bufio.NewScanner(cmp.Or[io.Reader](opts.Stdin, strings.NewReader("")))
	stdin.Buffer(nil, maxLine)
	stdin.Split(scanWholeLines)
	return &console{
		ctx:    ctx,
		stdin:  stdin,
		stdout: bufio.NewWriterSize(cmp.Or(opts.Stdout, io.Discard), 64<<10),
		stderr: cmp.Or(opts.Stderr, io.Discard),
		idle:   idle,
	}
}

// scanWholeLines is bufio.ScanLines, but each line keeps its ending.
func scanWholeLines(data []byte, atEOF bool) (int, []byte, error) {
	n, line, err := bufio.ScanLines(data, atEOF)
	if n > 0 {
		line = data[:n]
	}
	return n, line, err
}

// handle takes one frame. Output is buffered only while more frames are waiting.
func (c *console) handle(f client.Frame) (none protocol.Response, err error) {
	switch f.Kind {
	case client.Out:
		c.text = f.Text(c.text[:0])
		if _, err := c.stdout.Write(c.text); err != nil {
			return none, c.flush()
		}
	case client.Err:
		if err := c.flush(); err != nil {
			return none, err
		}
		c.text = f.Text(c.text[:0])
		if _, err := c.stderr.Write(c.text); err != nil {
			return none, fmt.Errorf("writing standard error: %w", err)
		}
	case client.Ask:
		c.stdout.Write(append(f.Text(nil), ' ')) // readLine flushes, and reports a failure
		return c.readLine(f.Kind)
	case client.Read:
		return c.readLine(f.Kind)
	}
	if c.idle() {
		return none, c.flush()
	}
	return none, nil
}

func (c *console) flush() error {
	if err := c.stdout.Flush(); err != nil {
		return fmt.Errorf("writing standard output: %w", err)
	}
	return nil
}

// readLine reads a line. Nothing can interrupt a Reader, so if the context ends
// first the read is left to finish by itself.
func (c *console) readLine(kind client.Kind) (none protocol.Response, err error) {
	if err := c.flush(); err != nil {
		return none, err
	}
	scanned := make(chan bool, 1)
	go func() { scanned <- c.stdin.Scan() }()
	select {
	case <-c.ctx.Done():
		return none, context.Cause(c.ctx)
	case ok := <-scanned:
		switch err := c.stdin.Err(); {
		case ok:
			return client.Line(kind, c.stdin.Text()), nil
		case err == bufio.ErrTooLong:
			return none, fmt.Errorf("a line of standard input is longer than the limit of %d MiB", maxLine>>20)
		case err != nil:
			return none, fmt.Errorf("reading standard input: %w", err)
		}
		return none, nil
	}
}
