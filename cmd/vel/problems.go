package main

import (
	"fmt"
	"io"
	"strings"

	"lockstep/host"
	"lockstep/internal/printable"
	"lockstep/lang"
	"lockstep/protocol"
)

// How much is shown to a person. JSON has the rest.
const (
	maxProblems  = 20
	maxLineBytes = 200
)

// showProblems writes each problem with its line of source and its advice.
func showProblems(w io.Writer, program host.Program, problems []protocol.Problem) {
	for i, p := range problems {
		if i > 0 {
			fmt.Fprintln(w)
		}
		if i == maxProblems {
			fmt.Fprintf(w, "... and %d more problems\n", len(problems)-i)
			return
		}
		fmt.Fprintf(w, "error[%s] %s\n", p.Code, printable.Line(p.Message))
		if p.File != "" && p.Line > 0 {
			fmt.Fprintf(w, "  --> %s, line %d\n", printable.Line(p.File), p.Line)
		}
		if text := sourceLine(program, p.File, p.Line); strings.TrimSpace(text) != "" {
			fmt.Fprintf(w, "%5d | %s\n", p.Line, printable.Line(printable.Clip(text, maxLineBytes)))
		}
		for _, fix := range p.Fixes {
			fmt.Fprintf(w, "  help: %s\n", printable.Line(fix))
		}
	}
}

// sourceLine returns a line of one of the program's files, counted as a
// runtime counts them, or "" if there is no such line.
func sourceLine(program host.Program, file string, line int) string {
	files := protocol.Request{Dir: program.Dir, Sources: []protocol.File{program.Entry}}
	var source []byte
	if name, inLibrary := strings.CutPrefix(file, lang.StdlibDir); inLibrary {
		source, _ = lang.Stdlib(name)
	} else if file != "" && line > 0 {
		source = files.Source(file).Data
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(source), "\uFEFF"))
	for text := range strings.SplitSeq(text, "\n") {
		if line--; line == 0 {
			return text
		}
	}
	return ""
}

// writeProblemJSON writes a problem as one object.
func writeProblemJSON(w io.Writer, p protocol.Problem) error {
	return writeJSON(w, struct {
		protocol.Problem
		Reference string `json:"reference"`
	}{p, "docs/errors.md"})
}

// writeJSON writes v as one line of canonical JSON.
func writeJSON(w io.Writer, v any) error {
	line, err := protocol.Marshal(v)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}
