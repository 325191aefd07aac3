package main

import (
	"bytes"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"lockstep/gate"
	"lockstep/reports"
)

// conforms is the command "conforms REPORT...", which fails unless each JSON
// report is valid by the published schema.
func conforms() {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(reports.JSONSchema))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("schema.json", document) != nil || len(os.Args) < 2 {
		log.Fatal("no schema, or no report: ", err)
	}
	schema := compiler.MustCompile("schema.json")
	for _, path := range os.Args[1:] {
		var report any
		data, err := os.ReadFile(path)
		if err == nil {
			report, err = jsonschema.UnmarshalJSON(bytes.NewReader(data))
		}
		if err == nil {
			err = schema.Validate(report)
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
