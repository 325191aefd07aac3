package protocol

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

// ErrFrameTooLong reports a line longer than [MaxFrame].
var ErrFrameTooLong = fmt.Errorf("a frame is longer than the limit of %d MiB", MaxFrame>>20)

// bufferSize matches the capacity of a Linux pipe.
const bufferSize = 64 << 10

// A Reader splits a stream into frames.
type Reader struct {
	in *bufio.Reader
}

// NewReader returns a Reader of the frames in r.
func NewReader(r io.Reader) *Reader {
	return &Reader{bufio.NewReaderSize(r, bufferSize)}
}

// Next returns the next line without its line feed. The bytes are good until
// the next call. The error is io.EOF if the stream ends between lines. If it
// ends inside one, Next returns that much with io.ErrUnexpectedEOF.
func (r *Reader) Next() ([]byte, error) {
	var parts [][]byte // joined only at the end, since growing one buffer takes three times the memory
	size := 0
	for {
		part, err := r.in.ReadSlice('\n')
		if parts == nil && err == nil {
			return part[:len(part)-1], nil
		}
		parts = append(parts, slices.Clone(part))
		size += len(part)
		switch {
		case size > MaxFrame+1:
			return nil, ErrFrameTooLong
		case err == nil:
			return slices.Concat(parts...)[:size-1], nil
		case err == io.EOF && size > 0:
			return slices.Concat(parts...), io.ErrUnexpectedEOF
		case err != bufio.ErrBufferFull:
			return nil, err
		}
	}
}

// Buffered reports whether bytes have arrived that Next has yet to return.
func (r *Reader) Buffered() bool { return r.in.Buffered() > 0 }

// flushDelay is the longest that a frame waits for others to share its write.
// It keeps a million prints from being a million system calls, while a program
// that prints and then computes is still heard at once.
const flushDelay = 10 * time.Millisecond

// A writer batches frames. After its first error it writes nothing more.
type writer struct {
	mu    sync.Mutex
	out   *bufio.Writer
	timed bool // a flush is on its way
	eager bool // the process may die at any allocation, so nothing waits
}

func newWriter(w io.Writer) *writer {
	return &writer{out: bufio.NewWriterSize(w, bufferSize)}
}

// write queues the frame {"kind":value}.
func (w *writer) write(kind string, value []byte) error {
	if len(`{"":}`)+len(kind)+len(value) > MaxFrame {
		return ErrFrameTooLong
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.timed && !w.eager {
		// It is left to run out even if the frames go sooner, since setting a timer
		// wakes a thread and costs more than a small request.
		w.timed = true
		time.AfterFunc(flushDelay, w.timeUp)
	}
	frame := append(w.out.AvailableBuffer(), `{"`...)
	frame = append(frame, kind...)
	frame = append(frame, `":`...)
	if len(value) < w.out.Available() {
		frame = append(frame, value...)
	} else { // it may be far too long to copy
		w.out.Write(frame)
		w.out.Write(value)
		frame = w.out.AvailableBuffer()
	}
	_, err := w.out.Write(append(frame, "}\n"...))
	if w.eager {
		return w.out.Flush()
	}
	return err
}

// flush sends the frames that are waiting.
func (w *writer) flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Flush()
}

func (w *writer) timeUp() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timed = false
	w.out.Flush() // which keeps any error for the next write
}
