package python

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"sync"
)

// A console carries Python's standard output and error to their writers.
//
// It keeps the writing end of each pipe too. A mark that it writes there comes
// out after all that Python wrote before, so it can tell when it has caught up
// without a timer, and whoever else holds the pipe open.
type console struct {
	stdout, stderr stream
	mark           []byte     // a NUL, then text that no module can guess
	writing        sync.Mutex // the two writers may be one
}

// A stream is a pipe, and the writer for what comes out of it.
type stream struct {
	r, w   *os.File
	unread *bufio.Reader
	to     io.Writer
}

func newConsole(stdout, stderr io.Writer) (*console, error) {
	c := &console{stdout: stream{to: stdout}, stderr: stream{to: stderr}, mark: []byte("\x00" + rand.Text())}
	for _, s := range c.streams() {
		var err error
		if s.r, s.w, err = os.Pipe(); err != nil {
			c.close()
			return nil, err
		}
		s.unread = bufio.NewReaderSize(s.r, 32<<10)
	}
	return c, nil
}

func (c *console) streams() []*stream { return []*stream{&c.stdout, &c.stderr} }

// relay copies output until finish is called, which returns once all that was
// printed before it has been written. At other times output waits in the pipes.
func (c *console) relay() (finish func()) {
	var copies sync.WaitGroup
	for _, s := range c.streams() {
		copies.Go(func() { c.copyToMark(s) })
	}
	return func() {
		for _, s := range c.streams() {
			s.w.Write(c.mark) // short enough to be atomic, and its reader is open
		}
		copies.Wait()
	}
}

func (c *console) copyToMark(s *stream) {
	for {
		first, err := s.unread.Peek(1)
		if err != nil {
			return
		}
		if first[0] == c.mark[0] {
			// This cannot wait for ever, since a whole mark is still to come.
			if head, _ := s.unread.Peek(len(c.mark)); bytes.Equal(head, c.mark) {
				s.unread.Discard(len(c.mark))
				return
			}
		}
		text, _ := s.unread.Peek(s.unread.Buffered())
		text = text[:1+c.beforeMark(text[1:])]
		if s.to != nil {
			c.writing.Lock()
			s.to.Write(text) // a writer that fails must not stall Python
			c.writing.Unlock()
		}
		s.unread.Discard(len(text))
	}
}

// beforeMark returns how much of text comes before a mark, or the start of one.
func (c *console) beforeMark(text []byte) int {
	if i := bytes.Index(text, c.mark); i >= 0 {
		return i
	}
	if i := bytes.LastIndexByte(text, c.mark[0]); i >= 0 && bytes.HasPrefix(c.mark, text[i:]) {
		return i
	}
	return len(text)
}

func (c *console) close() {
	for _, s := range c.streams() {
		s.r.Close()
		s.w.Close()
	}
}
