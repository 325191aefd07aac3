package main

import (
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
)

// Each row rewrites a receipt as somebody else might have written it.
func TestReplayingAReceiptFromElsewhere(t *testing.T) {
	p := newPlace(t, "hello.vel", hello)
	if status, _, stderr := p.run("run", "hello.vel", "--profile", "trusted", "--allow", "io,env", "--timeout", "600", "--receipt", "receipt.json"); status != 0 {
		t.Fatal(stderr)
	}
	const formerType, formerSchema = "velaris-lang.dev/receipt", "velaris.receipt/1"
	tests := []struct {
		name  string
		edits []string // old and new texts in turn
		want  string
	}{
		{"the former type", []string{"sabline.dev/receipt", formerType}, "same"},
		{"the former type and schema", []string{"sabline.dev/receipt", formerType, "sabline.receipt/1", formerSchema}, "same"},
		{"no read limit", []string{`"max_read_bytes": 67108864,`, ""}, "same"},
		{"tools with no manifest", []string{`"complete":`, `"tool_ceiling": {"manifest_sha256": null}, "complete":`}, "same"},
		{"another type", []string{"sabline.dev/receipt", "sabline.dev/audit"}, "not an in-toto Statement of a"},
		{"more than a built-in profile", []string{`"trusted"`, `"locked-down"`}, "names the profile locked-down, and its run would not fit"},
		{"more than eval grants", []string{`"trusted"`, `"eval"`}, "eval never grants env"},
		{"eval with no memory cap", []string{`"trusted"`, `"eval"`, `"env,io"`, `"io"`}, "--max-memory-mb may be at most"},
	}
	for _, tt := range tests {
		edited := p.read("receipt.json")
		for i := 0; i < len(tt.edits); i += 2 {
			if !strings.Contains(edited, tt.edits[i]) {
				t.Fatalf("%s: the receipt has no %s", tt.name, tt.edits[i])
			}
			edited = strings.Replace(edited, tt.edits[i], tt.edits[i+1], 1)
		}
		p.write("edited.json", edited)
		if _, stdout, stderr := p.run("replay", "edited.json", "--max-allow", "all"); !strings.Contains(stdout+stderr, tt.want) {
			t.Errorf("%s: got %s%s, want %s", tt.name, stdout, stderr, tt.want)
		}
	}
}

func TestALevelThatLeftPythonOutIsNotCompared(t *testing.T) {
	testenv.Landlock(t)
	p := newPlace(t, "hello.vel", hello)
	p.run("run", "hello.vel", "--allow", "io,ffi:os", "--receipt", "receipt.json")
	raised := strings.Replace(p.read("receipt.json"), `"confinement": "none"`, `"confinement": "partial"`, 1)
	older := strings.Replace(raised, "; python: not confined, because of ffi:os", "", 1)
	for want, text := range []string{older, raised} {
		p.write("edited.json", text)
		if status, stdout, stderr := p.run("replay", "edited.json", "--max-allow", "all"); status != want {
			t.Errorf("status %d, want %d: %s%s", status, want, stdout, stderr)
		}
	}
}
