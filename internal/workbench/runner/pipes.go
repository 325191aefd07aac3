package runner

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"lockstep/gate"
)

// Pipes are the three streams of one run of a program.
type Pipes struct {
	// Stdin, Stdout and Stderr are the caller's ends.
	Stdin, Stdout, Stderr *os.File

	theirs [3]*os.File
	drain  *time.Timer
}

// OpenPipes returns Pipes, which must be closed once the program has ended.
func OpenPipes() (*Pipes, error) {
	p := new(Pipes)
	var errs [3]error
	p.theirs[0], p.Stdin, errs[0] = os.Pipe()
	p.Stdout, p.theirs[1], errs[1] = os.Pipe()
	p.Stderr, p.theirs[2], errs[2] = os.Pipe()
	if err := errors.Join(errs[:]...); err != nil {
		p.hangUp()
		p.Close()
		return nil, err
	}
	return p, nil
}

// drainTimeout is how long the streams are read after the program has ended. Only
// a process that its supervisor could not end can keep them open so long.
const drainTimeout = time.Second

// hangUp closes the program's ends, so that the caller's reads and writes return.
func (p *Pipes) hangUp() {
	for _, end := range p.theirs {
		end.Close()
	}
	p.drain = time.AfterFunc(drainTimeout, p.closeOurs)
}

// Close closes the caller's ends.
func (p *Pipes) Close() {
	p.drain.Stop()
	p.closeOurs()
}

func (p *Pipes) closeOurs() {
	p.Stdin.Close()
	p.Stdout.Close()
	p.Stderr.Close()
}

// feed begins to write a program's input, which it need not read.
func feed(stdin *os.File, text []byte) {
	if len(text) == 0 {
		stdin.Close()
		return
	}
	go func() {
		stdin.Write(text)
		stdin.Close()
	}()
}

// capture begins to read a stream, and calls overflow if it has more than limit.
func capture(stream io.Reader, name string, limit int, overflow func(error)) <-chan []byte {
	captured := make(chan []byte, 1)
	go func() {
		text, _ := io.ReadAll(io.LimitReader(stream, int64(limit)+1)) // fails only after drainTimeout
		if len(text) > limit {
			overflow(TooLong(name, limit))
		}
		captured <- text
	}()
	return captured
}

// TooLong returns the breakdown of a side that wrote more than limit to a stream.
func TooLong(stream string, limit int) error {
	return fmt.Errorf("%w: more than %d bytes of %s", gate.ErrGarbled, limit, stream)
}
