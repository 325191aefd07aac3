package main

import (
	"log"
	"os"
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/testing/schematest"
	"lockstep/reports"
)

// conforms is the command "conforms REPORT...", which fails unless each JSON
// report is valid by the published schema.
func conforms() {
	for _, path := range os.Args[1:] {
		report, err := os.ReadFile(path)
		if err == nil {
			err = schematest.Validate(reports.JSONSchema, string(report))
		}
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func TestColourIsOnlyForATerminalThatWantsIt(t *testing.T) {
	for _, c := range []struct {
		terminal      bool
		noColor, term string
		want          string
	}{
		{true, "", "xterm", "\x1b[1;32mgreen\x1b[0m\n"},
		{false, "", "xterm", "green\n"},
		{true, "1", "xterm", "green\n"},
		{true, "", "dumb", "green\n"},
	} {
		t.Setenv("NO_COLOR", c.noColor)
		t.Setenv("TERM", c.term)
		var got strings.Builder
		if err := terminalFormat(c.terminal)(&got, &gate.Result{Verdict: gate.Green, Complete: true}); err != nil || got.String() != c.want {
			t.Errorf("%+v: got %q, %v", c, &got, err)
		}
	}
}
