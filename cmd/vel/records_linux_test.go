package main

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/testing/testenv"
)

func TestARecordThatDoesNotFitIsNotCut(t *testing.T) {
	p := newPlace(t, "hello.vel", hello)
	p.run("run", "hello.vel", "--receipt", "old.json")
	old := p.read("old.json")
	p.vel = testenv.Program(t, "prlimit")
	for _, name := range []string{"old.json", "new.json"} {
		status, _, stderr := p.run("--fsize=700", "vel", "run", "hello.vel", "--receipt", name, "--audit-stream", "stream.jsonl")
		if status != 2 || !strings.Contains(stderr, "cannot write the receipt") || !strings.Contains(stderr, "cannot write the audit stream") {
			t.Errorf("status %d, and %s", status, stderr)
		}
	}
	if entries, _ := os.ReadDir(p.dir); len(entries) != 3 || len(old) < 700 || p.read("old.json") != old {
		t.Errorf("the directory has %v, and the old receipt is %s", entries, p.read("old.json"))
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(p.read("stream.jsonl"), "\n"), "\n") {
		if !jsontext.Value(line).IsValid() {
			t.Errorf("the stream has the line %q", line)
		}
	}
}

func TestAKilledVelLeavesNoEmptyReceipt(t *testing.T) {
	p, cmd := spinning(t, "run")
	p.must(cmd.Process.Kill())
	cmd.Wait()
	if entries, _ := os.ReadDir(p.dir); len(entries) != 1 {
		t.Errorf("the directory has %v", entries)
	}
}

func TestRecordsOutliveAReaderThatLeftBeforeTheRun(t *testing.T) {
	for _, flag := range []string{"--receipt", "--audit-stream", "--record-responses"} {
		p := newPlace(t, "hello.vel", hello)
		reader, writer, err := os.Pipe()
		p.must(err)
		reader.Close()
		cmd := p.command("run", "hello.vel", "--no-confine", flag, "record.json") // which begins with a note
		cmd.Stdout, cmd.Stderr = writer, writer
		cmd.Run()
		writer.Close()
		if cmd.ProcessState.ExitCode() != 2 || !strings.HasSuffix(p.read("record.json"), "}\n") {
			t.Errorf("%s: %v, and the record is %q", flag, cmd.ProcessState, p.read("record.json"))
		}
	}
}

func TestAReceiptNeverReplacesStandardInput(t *testing.T) {
	p := newPlace(t, "hello.vel", hello, "rows.json", "[1]")
	p.vel = "sh"
	if status, _, stderr := p.run("-c", "vel run hello.vel --receipt rows.json < rows.json"); status != 2 || p.read("rows.json") != "[1]" {
		t.Errorf("status %d, and %s", status, stderr)
	}
}

func TestNoReadIsEndless(t *testing.T) {
	p := newPlace(t, "hello.vel", hello, "imports.vel", `import "/dev/zero" fn main() { }`,
		"reads.vel", `fn main() uses io { print(read_line()) }`)
	p.run("run", "hello.vel", "--receipt", "receipt.json")
	p.vel = "sh"
	for command, want := range map[string]string{
		"vel run /dev/zero":                                     "larger than",
		"vel run imports.vel":                                   "E512",
		"vel run hello.vel --profile /dev/zero":                 "larger than",
		"vel run hello.vel --tools /dev/zero":                   "larger than",
		"SABLINE_CEILING=/dev/zero vel run hello.vel":           "not a regular file",
		"vel replay /dev/zero":                                  "a device",
		"vel replay receipt.json --expect-output /dev/zero":     "a device",
		"vel replay receipt.json --responses /dev/zero":         "a device",
		"vel serve --listen 127.0.0.1:0 --token-file /dev/zero": "a device",
		"vel run reads.vel < /dev/zero":                         "longer than the limit",
		"vel mcp < /dev/zero":                                   "longer than the limit",
	} {
		if status, _, stderr := p.run("-c", command); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, and %.300s", command, status, stderr)
		}
	}
}
