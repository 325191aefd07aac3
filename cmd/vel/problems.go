package main

import (
	"fmt"
	"io"
	"strings"

	"lockstep/host"
	"lockstep/internal/sys/printable"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/vel/advice"
	"lockstep/lang"
	"lockstep/protocol"
)

// How much is shown to a person. JSON has the rest.
const (
	maxProblems   = 20
	maxLineBytes  = 200
	maxValueBytes = 1000
)

// showProblems writes each problem with its line of source and its advice. An error
// at run time comes alone, and has the chain of calls that led to it.
func showProblems(w io.Writer, program host.Program, problems []protocol.Problem, chain ...protocol.CallSite) {
	source := newSource(program)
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
		if userfile.IsUTF16(source.files.Source(p.File).Data) {
			fmt.Fprintf(w, "  help: %v\n", userfile.ErrUTF16)
			return
		}
		source.show(w, p.File, p.Line)
		source.showChain(w, chain)
		for _, fix := range source.adviceFor(p) {
			fmt.Fprintf(w, "  help: %s\n", printable.Line(fix))
		}
	}
}

// A source shows lines of a program's files, counted as a runtime counts them.
type source struct {
	files protocol.Request
	read  map[string][]string
}

func newSource(program host.Program) source {
	return source{protocol.Request{Dir: program.Dir, Sources: []protocol.File{program.Entry}}, map[string][]string{}}
}

// show writes a line with its number, unless it is blank or does not exist.
func (s source) show(w io.Writer, file string, line int) {
	if file == "" || line < 1 {
		return
	}
	if lines := s.lines(file); line <= len(lines) {
		if text := printable.Clip(lines[line-1], maxLineBytes); strings.TrimSpace(text) != "" {
			fmt.Fprintf(w, "%5d | %s\n", line, printable.Line(text))
		}
	}
}

func (s source) adviceFor(p protocol.Problem) []string {
	if p.File == "" || p.Line < 1 {
		return p.Fixes
	}
	return advice.For(p, s.lines(p.File))
}

func (s source) lines(file string) []string {
	if s.read[file] == nil {
		var data []byte
		if name, inLibrary := strings.CutPrefix(file, lang.StdlibDir); inLibrary {
			data, _ = lang.Stdlib(name)
		} else {
			data = s.files.Source(file).Data
		}
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\uFEFF"))
		s.read[file] = strings.Split(text, "\n")
	}
	return s.read[file]
}

// writeProblemJSON writes a problem as one object.
func writeProblemJSON(w io.Writer, p protocol.Problem, chain []protocol.CallSite) error {
	return writeJSON(w, struct {
		protocol.Problem
		Calls     []protocol.CallSite `json:"calls,omitempty"`
		Reference string              `json:"reference"`
	}{p, chain, "docs/sabline/errors.md"})
}

// writeJSON writes v as one line of canonical JSON.
func writeJSON(w io.Writer, v any) error {
	line, err := protocol.Marshal(v)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}
