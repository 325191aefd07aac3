package commands

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/workbench/settings"
	"lockstep/plain"
)

// This file tells the gate what it needs to look at plain cases as a whole.

// nonsense is a program in no language. It does nothing if it is run.
const nonsense = ")]} ?= \"'\n"

// controls returns cases that any side which reads its case tells from like.
func controls(like plain.Case) []plain.Case {
	return []plain.Case{
		plain.Derive(like, like.ID, []byte(nonsense), like.Input),
		plain.Derive(like, like.ID, nil, nil),
	}
}

// complaint returns the first line of standard error that says anything, or else
// the last of standard output, if the program failed.
func complaint(seen gate.Observation) string {
	status, ran := seen[plain.Status]
	if string(status) == "0\n" || !ran && len(seen[plain.Stderr]) == 0 {
		return ""
	}
	if line := tellingLine(string(seen[plain.Stderr])); line != "" {
		return line
	}
	if lines := strings.Split(strings.TrimSpace(string(seen[plain.Stdout])), "\n"); lines[0] != "" {
		return lines[len(lines)-1]
	}
	return "exit status " + strings.TrimSpace(string(status))
}

// tellingLine returns the line of a complaint that names the problem: the first
// that is neither indented nor a heading, as "In function 'main':" and
// "Traceback (most recent call last):" are. Failing that, it is the first.
func tellingLine(text string) string {
	text = strings.TrimSpace(text)
	first, _, _ := strings.Cut(text, "\n")
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		heading := strings.HasSuffix(trimmed, ":") && (strings.Contains(line, ": In ") || strings.HasPrefix(line, "Traceback"))
		if trimmed != "" && strings.HasPrefix(line, trimmed) && !heading {
			return trimmed
		}
	}
	return strings.TrimSpace(first)
}

// shellSignals are the signals of a crash, by the status that a shell exits with
// when one ends its child: 128 and the signal's number, which is the same on every
// Unix for these.
var shellSignals = map[string]string{
	"132": "SIGILL", "133": "SIGTRAP", "134": "SIGABRT", "135": "SIGBUS on Linux",
	"136": "SIGFPE", "137": "SIGKILL", "139": "SIGSEGV",
}

// notice returns a [gate.Suite.Notice].
func notice(s *settings.Settings) func([]gate.Observation) []string {
	return func(seen []gate.Observation) (remarks []string) {
		var files [][]byte
		for _, side := range seen {
			status := strings.TrimSpace(string(side[plain.Status]))
			if signal := shellSignals[status]; signal != "" {
				remarks = append(remarks, fmt.Sprintf("a side exited with status %s, which is how a shell reports a crash (%s); run it without the shell, or with exec, and a crash is a finding", status, signal))
			}
			if left, ran := side[plain.Files]; ran {
				files = append(files, left)
			}
		}
		unset := s.Policies[plain.Files] == "" && !s.ComparesFiles()
		if unset && len(slices.CompactFunc(files, bytes.Equal)) > 1 {
			remarks = append(remarks, `the sides left different files, which are not compared; to compare them, set files = "exact" under [streams]`)
		}
		return remarks
	}
}
