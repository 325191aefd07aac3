package host_test

import (
	"context"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"lockstep/host"
	"lockstep/internal/sys/jsonspan"
	"lockstep/internal/vel/receipt"
	"lockstep/protocol"
	"lockstep/runtimes"
)

// A witness keeps a run's audit stream.
type witness struct {
	kinds []string
	first string
	last  string
}

func (w *witness) event(event []byte) {
	w.last = string(event)
	if w.kinds == nil {
		w.first = w.last
	}
	w.kinds = append(w.kinds, strings.Trim(string(jsonspan.Value(event, "event")), `"`))
}

// predicate returns the receipt of result, having checked that the stream starts
// once, and ends once with that receipt.
func (w *witness) predicate(t *testing.T, result *host.Result) *receipt.Predicate {
	t.Helper()
	if result == nil {
		t.Fatal("there is no result")
	}
	inner := w.kinds[1 : len(w.kinds)-1]
	if w.kinds[0] != "start" || w.last != `{"event":"end","receipt":`+string(result.Receipt)+`}` || slices.Contains(inner, "start") || slices.Contains(inner, "end") {
		t.Errorf("the stream is %v, and ends with %s", w.kinds, w.last)
	}
	var s receipt.Statement
	if err := json.Unmarshal(result.Receipt, &s); err != nil {
		t.Fatal(err)
	}
	return &s.Predicate
}

func summary(p *receipt.Predicate) string {
	exit, _ := protocol.Marshal(p.Exit)
	return fmt.Sprintf("%s complete=%v", exit, p.Complete)
}

func TestADeadlineEndsWhateverTheRunIsDoing(t *testing.T) {
	silent, _ := io.Pipe()
	defer silent.Close()
	for _, name := range bothRuntimes {
		for statements, timeout := range map[string]time.Duration{
			"while true { }":     50 * time.Millisecond,
			"read_line()":        50 * time.Millisecond,
			"while true { }    ": time.Nanosecond, // before the runtime has said anything
		} {
			var w witness
			result, err := start(t, name).Run(t.Context(), program(statements), host.Options{Limits: host.Limits{Timeout: timeout}, Stdin: silent, Event: w.event})
			p := w.predicate(t, result)
			if want := `{"code":"E610","outcome":"timeout","status":124} complete=false`; err != nil || summary(p) != want || result.Status != 124 {
				t.Errorf("%s, %s: got %s, %v; want %s", name, statements, summary(p), err, want)
			}
			if seconds, _ := protocol.Marshal(timeout.Seconds()); *p.Parameters.Timeout != timeout.Seconds() || !strings.Contains(w.first, `"timeout":`+string(seconds)) {
				t.Errorf("%s: the timeout is %v in the receipt, and the stream starts %s", name, *p.Parameters.Timeout, w.first)
			}
		}
	}
}

// The same program runs twice: to its end, and killed just before that. The
// runtime writes one receipt and the host the other, and they must agree.
func TestAnIncompleteReceiptHasAllThatWasHeard(t *testing.T) {
	const text = `import "std.vel"
	fn main() uses io, fs, env, declassify, tool {
		for i in 0 to 3 { print(file_exists("data")) }
		print(declassify(env("A", "b"), "for the test") + hmac_sha256(env("A", "b"), "m"))
		for i in 0 to 2 { check tool("say", "{\"to\": \"me\"}") { ok a { } fail why { } } }
		check tool("ping", "{}") { ok a { } fail why { } }
		ask("?")
	}`
	ceiling := filepath.Join(t.TempDir(), "ceiling.json")
	if err := os.WriteFile(ceiling, []byte(`{"schema": "sabline.ceiling/1", "allow": "all"}`), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SABLINE_CEILING", ceiling)
	for _, name := range bothRuntimes {
		opts := host.Options{
			Budget: host.Budget{
				ProfileFile: &protocol.File{Data: []byte(`{"schema": "lockstep.profile/1", "name": "mine", "allow": "io,fs:read:.,env,declassify,tool:say:to=m*,tool:ping"}`)},
				Manifest:    &protocol.File{Data: []byte(`{"schema": "sabline.tools/1", "tools": {"ping": {}, "say": {"arguments": {"additionalProperties": true}}}}`)},
			},
			Seed: big.NewInt(5), FreezeTime: new(time.Unix(86400, 5)), Limits: host.Limits{Timeout: time.Hour},
			Stdin: strings.NewReader("!"),
			Tool: func(_ context.Context, call protocol.ToolCall) (string, error) {
				return fmt.Sprintf(`{"id": %d, "result": "", "untrusted": %v}`, call.ID, call.Name == "ping"), nil
			},
		}
		runtime := start(t, name)
		finished, err := runtime.Run(t.Context(), source(text), opts)
		if err != nil || finished.Status != 0 {
			t.Fatalf("%s: %+v, %v", name, finished, err)
		}
		var w witness
		opts.Stdin, opts.Event = brokenReader{}, w.event
		killed, _ := runtime.Run(t.Context(), source(text), opts)
		if got, want := summary(w.predicate(t, killed)), `{"code":"E000","outcome":"failed","status":1} complete=false`; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		for _, path := range strings.Fields(`_type subject predicateType predicate.schema predicate.producer predicate.specification predicate.budget
			predicate.run_parameters predicate.grants_used predicate.refusals predicate.declassifications predicate.tool_calls predicate.tainted`) {
			want, got := jsonspan.Value(finished.Receipt, strings.Split(path, ".")...), jsonspan.Value(killed.Receipt, strings.Split(path, ".")...)
			if want == nil || string(got) != string(want) {
				t.Errorf("%s: %s is %s, want %s", name, path, got, want)
			}
		}
		if got := jsonspan.Value(killed.Receipt, "predicate", "effects_used"); string(got) != "null" {
			t.Errorf("%s: effects_used is %s, want null", name, got)
		}
	}
}

type brokenReader struct{}

func (brokenReader) Read([]byte) (int, error) { return 0, io.ErrNoProgress }

func TestARunThatIsAskedToStop(t *testing.T) {
	silent, _ := io.Pipe()
	defer silent.Close()
	const stopped = `{"code":"E615","outcome":"failed","status":1}`
	tests := []struct {
		statements     string
		byFile         bool
		grace          time.Duration
		want, honoured string
	}{
		{"print(1) while true { }", false, time.Minute, stopped + " complete=true", "at a call or loop turn"},
		{"print(1) while true { }", true, time.Minute, stopped + " complete=true", "at a call or loop turn"},
		{"print(1) read_line()", true, time.Millisecond, stopped + " complete=false", "worker killed after the grace period"},
	}
	for _, name := range bothRuntimes {
		for _, tt := range tests {
			var w witness
			stop := make(chan struct{})
			file := filepath.Join(t.TempDir(), "stop")
			ask := func() error { close(stop); return nil }
			asked := "signal"
			if tt.byFile {
				ask = func() error { return os.WriteFile(file, nil, 0o666) }
				asked = "stop file"
			}
			opts := host.Options{Stop: stop, StopFile: file, Grace: tt.grace, Stdin: silent, Stdout: onWrite(ask), Event: w.event}
			result, err := start(t, name).Run(t.Context(), program(tt.statements), opts)
			if p := w.predicate(t, result); err != nil || summary(p) != tt.want || p.Stop.Honoured != tt.honoured || p.Stop.Asked != asked {
				t.Errorf("%s, %s: got %s, %+v, %v", name, tt.statements, summary(p), p.Stop, err)
			}
		}
	}
}

func TestAStopMayComeTooLate(t *testing.T) {
	stop := make(chan struct{})
	temp := t.TempDir()
	close(stop)
	t.Setenv("TMPDIR", temp)
	var w witness
	result, err := start(t, runtimes.Fast).Run(t.Context(), program(""), host.Options{Stop: stop, Grace: time.Hour, Event: w.event})
	if p := w.predicate(t, result); err != nil || result.Status != 0 || p.Stop.Honoured != "the run had already ended" {
		t.Errorf("got %s, %+v, %v", summary(p), p.Stop, err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("it left %v behind", left)
	}
}

func TestACheckHasADeadline(t *testing.T) {
	opts := host.CheckOptions{Audit: true, Limits: host.Limits{Timeout: time.Nanosecond}}
	reply, err := start(t, runtimes.Reference).Check(t.Context(), program(strings.Repeat("print(1)\n", 200_000)), opts)
	if err != nil || len(reply.Problems) != 1 || reply.Problems[0].Code != "E613" || reply.Audit.OK {
		t.Errorf("got %+v, %v; want E613", reply, err)
	}
}
