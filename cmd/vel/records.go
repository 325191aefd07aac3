package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json/jsontext"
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
// whole until there is a new one. Neither may be one of the run's inputs.
func openRecords(receiptPath, streamPath string, inputs []string) (*records, error) {
	if sameFile(receiptPath, streamPath) {
		return nil, errors.New("--receipt and --audit-stream must be different files")
	}
	for _, input := range inputs {
		if sameFile(receiptPath, input) || sameFile(streamPath, input) {
			return nil, fmt.Errorf("--receipt or --audit-stream would overwrite %s, which the run needs", input)
		}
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
func (r *records) finish(receipt []byte) error {
	if r.receipt != nil {
		r.receiptErr = cmp.Or(overwrite(r.receipt, receipt), r.receipt.Close())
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

func overwrite(f *os.File, receipt []byte) error {
	text, err := jsontext.AppendFormat(nil, receipt, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	n, err := f.Write(append(text, '\n'))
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
