package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/vel/receipt"
)

// records are the files that a run's receipt and audit stream go to. Both are
// opened before the run. A failure after that is kept for the end, so that it
// cannot stop a program half way.
type records struct {
	receipt, stream       *os.File // nil if not wanted
	receiptErr, streamErr error
	receiptIsNew          bool
	line                  []byte
}

// openRecords opens the files whose paths are not empty. An old receipt stays
// whole until there is a new one.
func openRecords(receiptPath, streamPath string) (*records, error) {
	if receiptPath != "" || streamPath != "" {
		outliveReaders()
	}
	r := new(records)
	if streamPath != "" {
		var err error
		if r.stream, err = os.OpenFile(streamPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666); err != nil {
			return nil, fmt.Errorf("cannot write the audit stream: %w", err)
		}
	}
	if receiptPath != "" {
		_, err := os.Lstat(receiptPath)
		r.receiptIsNew = errors.Is(err, fs.ErrNotExist)
		r.receipt, r.receiptErr = os.OpenFile(receiptPath, os.O_WRONLY|os.O_CREATE, 0o666)
	}
	return r, nil
}

// outliveReaders makes a closed pipe on standard output or error a failed write.
// Otherwise it ends the process there and then, before any record is finished.
func outliveReaders() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// An output is a file that a flag asks for, or none if its path is empty.
type output struct{ flag, path string }

// checkOutputs demands that outputs are distinct, and that none is an input.
func checkOutputs(inputs []string, outputs ...output) error {
	for i, out := range outputs {
		for _, other := range outputs[:i] {
			if sameFile(out.path, other.path) {
				return fmt.Errorf("%s and %s must be different files", other.flag, out.flag)
			}
		}
		for _, input := range inputs {
			if sameFile(out.path, input) {
				return fmt.Errorf("%s would overwrite %s, which the run needs", out.flag, input)
			}
		}
	}
	return nil
}

// sameFile reports whether writing to one path would destroy what is at the other.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil {
		return a != "" && a == b
	}
	return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
}

// writeEvent writes one line of the stream: compact, and UTF-8 where the
// protocol has escapes.
func (r *records) writeEvent(event []byte) {
	if r.streamErr == nil {
		r.line, r.streamErr = jsontext.AppendFormat(r.line[:0], event)
	}
	if r.streamErr == nil {
		_, r.streamErr = r.stream.Write(append(r.line, '\n'))
	}
}

// finish writes the receipt, closes both files and reports what went wrong.
func (r *records) finish(statement []byte) error {
	if r.receipt != nil {
		r.receiptErr = cmp.Or(overwrite(r.receipt, receipt.Indent(statement)), r.receipt.Close())
	}
	if r.stream != nil {
		r.streamErr = cmp.Or(r.streamErr, r.stream.Close())
	}
	var errs []error
	if r.receiptErr != nil {
		errs = append(errs, fmt.Errorf("cannot write the receipt: %w", r.receiptErr))
	}
	if r.streamErr != nil {
		errs = append(errs, fmt.Errorf("cannot write the audit stream: %w", r.streamErr))
	}
	return errors.Join(errs...)
}

func overwrite(f *os.File, text []byte) error {
	n, err := f.Write(text)
	if info, statErr := f.Stat(); err == nil && statErr == nil && info.Mode().IsRegular() {
		err = f.Truncate(int64(n))
	}
	return err
}

// abandon closes the files of a run that gave no receipt, and leaves no empty one.
func (r *records) abandon() {
	if r.stream != nil {
		r.stream.Close()
	}
	if r.receipt != nil {
		r.receipt.Close()
		if r.receiptIsNew {
			os.Remove(r.receipt.Name())
		}
	}
}
