package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"syscall"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/host"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/vel/receipt"
	"lockstep/internal/vel/responses"
)

// records are the files that a run leaves. A path is empty if its file is not wanted.
//
// Once the run has begun, a failure to write one is kept for the end, so that it
// cannot stop a program half way. The receipt and the responses are written then,
// whole or not at all.
type records struct {
	receiptPath, streamPath, responsesPath string

	responses responses.Recorder
	stream    *os.File
	streamErr error
	line      []byte
}

// check demands that no record would destroy an input or a source file.
func (r *records) check(inputs []string) error {
	if !r.wanted() {
		return nil
	}
	output := func(flag, path, earlier string) userfile.Output {
		return userfile.Output{Flag: flag, Path: path, Extensions: []string{".json", ".jsonl"}, Earlier: regexp.MustCompile(earlier)}
	}
	return userfile.CheckOutputs(inputs,
		output("--receipt", r.receiptPath, `"_type": *"https://in-toto\.io/Statement/`),
		output("--audit-stream", r.streamPath, `^\{"budget":"`),
		output("--record-responses", r.responsesPath, `"schema": *"sabline\.responses/`),
	)
}

// open opens the stream, and sees that the responses can be written.
func (r *records) open() (err error) {
	if r.responsesPath != "" {
		if err := atomicfile.Probe(r.responsesPath); err != nil {
			return err
		}
	}
	if r.streamPath != "" {
		if r.stream, err = os.OpenFile(r.streamPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666); err != nil {
			return fmt.Errorf("cannot write the audit stream: %w", err)
		}
	}
	return nil
}

func (r *records) wanted() bool {
	return r.receiptPath != "" || r.streamPath != "" || r.responsesPath != ""
}

// outliveReaders makes a closed pipe on standard output or error a failed write.
// Otherwise it ends the process there and then, before any record is finished.
func outliveReaders() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// writeEvent writes one line of the stream: compact, and UTF-8 where the
// protocol has escapes. It takes back a line that did not fit.
func (r *records) writeEvent(event []byte) {
	if r.streamErr == nil {
		r.line, r.streamErr = jsontext.AppendFormat(r.line[:0], event)
	}
	if r.streamErr != nil {
		return
	}
	var written int
	if written, r.streamErr = r.stream.Write(append(r.line, '\n')); r.streamErr == nil {
		return
	}
	if start, err := r.stream.Seek(-int64(written), io.SeekCurrent); err == nil && written > 0 {
		r.stream.Truncate(start) // the write's error is the one to report
	}
}

// finish closes the stream, writes the other files if the run gave a result, and
// reports all that went wrong.
func (r *records) finish(result *host.Result) error {
	var errs []error
	note := func(what string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("cannot write the %s: %w", what, err))
		}
	}
	if result != nil && r.receiptPath != "" {
		note("receipt", atomicfile.Write(r.receiptPath, receipt.Indent(result.Receipt)))
	}
	if r.stream != nil {
		note("audit stream", cmp.Or(r.streamErr, r.stream.Close()))
	}
	if result != nil && r.responsesPath != "" {
		text, err := r.responses.Marshal()
		if err == nil {
			err = atomicfile.Write(r.responsesPath, text)
		}
		note("responses", err)
	}
	return errors.Join(errs...)
}
