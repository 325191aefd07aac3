//go:build unix

package sides

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lockstep/gate"
	"lockstep/plain"
)

func TestAToolFilters(t *testing.T) {
	for script, want := range map[string]string{
		"sort; echo {}":       "a\nb\n{}\n<nil>",
		"echo no >&2; exit 1": "the filter refused the text",
		"grep c":              "<nil>",
	} {
		out, err := Tool{Command: []string{"sh", "-c", script}}.Filter(t.Context(), []byte("b\na\n"))
		if got := fmt.Sprint(string(out), err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAToolAccepts(t *testing.T) {
	accepts := func(tool Tool, program string) (bool, error) {
		c := plain.NewCase("p", []byte(program), []byte("input"))
		c.Files = append(c.Files, gate.File{Name: "lib/helper", Data: []byte("#!/bin/sh\ngrep input"), Executable: true})
		return tool.Accepts(t.Context(), c)
	}
	shell := Tool{Command: []string{"sh", "{}"}}
	for program, want := range map[string]bool{"lib/helper": true, "exit 1": false, "kill -KILL $$": false} {
		if got, err := accepts(shell, program); got != want || err != nil {
			t.Errorf("%s: got %t and %v", program, got, err)
		}
	}
	shell.Timeout = 50 * time.Millisecond
	if got, err := accepts(shell, "sleep 60"); got || err != nil {
		t.Errorf("a hang gave %t and %v", got, err)
	}
	if _, err := accepts(Tool{Command: []string{"no-such-program"}}, ""); !strings.Contains(fmt.Sprint(err), "not found") {
		t.Errorf("a program that is absent gave %v", err)
	}
}
