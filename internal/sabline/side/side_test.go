package side_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/jsonspan"
	"lockstep/runtimes"
)

func TestMain(m *testing.M) {
	runtimes.ServeIfWorker()
	os.Exit(m.Run())
}

// run returns what the reference runtime does with in, in dir.
func run(t *testing.T, dir string, in side.Input) gate.Observation {
	t.Helper()
	command, err := runtimes.Command(runtimes.Reference)
	if err != nil {
		t.Fatal(err)
	}
	session, err := side.Side{Command: command}.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	seen, err := session.Observe(t.Context(), dir, in.RunRequest())
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func TestAComplaintSaysWhyAProgramDidNotFinish(t *testing.T) {
	for _, row := range []struct {
		source, allow string
		test          bool
		want          string // the start of it
	}{
		{source: "fn main() { }"},
		{source: "fn main() { 1 / 0 }", want: "E403 division by zero in '/'"},
		{source: "print 1", want: "E1"},
		{source: "fn main() uses io { print(1) }", want: "E310 "},
		{source: "fn main() { }", allow: "oi", want: "cannot allow 'oi'"},
		{source: "fn test_a() { 1 / 0 }", test: true, want: "E403 division by zero in '/'"},
	} {
		in := side.Defaults()
		in.Allow = &row.allow
		in.Test = row.test
		in.AddSource(in.Entry, row.source)
		if got := side.Complaint(run(t, t.TempDir(), in)); !strings.HasPrefix(got, row.want) || row.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", row.source, got, row.want)
		}
	}
}

func TestAnyDirectoryIsMarked(t *testing.T) {
	in := side.Defaults()
	in.Allow = new("io,fs:write:{ROOT}/out")
	in.Args = []string{"{ROOT}/out"}
	in.AddSource(in.Entry, `fn main() uses io, fs {
		let path = get(args(), 0)
		print(path)
		print(json_of(path))
		write_file(path, path)
	}`)
	marked := func(name string) map[string]string {
		parent, err := filepath.EvalSymlinks(t.TempDir())
		dir := filepath.Join(parent, name)
		if err = errors.Join(err, os.Mkdir(dir, 0o777)); err != nil {
			t.Skip(err)
		}
		seen := run(t, dir, in)
		for s, text := range seen { // as the gate does first
			seen[s] = bytes.ReplaceAll(text, []byte(dir), []byte(gate.RootMark))
		}
		new(side.Request).Mark(seen, dir)
		r, err := observed.DecodeRun(seen)
		if err != nil {
			t.Fatal(err)
		}
		budget, _ := observed.RecordedBudget(seen[stage.Receipts])
		digest := jsonspan.Value(seen[stage.Receipts], "predicate", "run_parameters", "os_policy_sha256")
		return map[string]string{"ending": r.Summary(), "stdout": string(r.Stdout), "files": string(seen[stage.Files]), "budget": budget, "digest": string(digest)}
	}
	want := marked("plain")
	if want["stdout"] != "{ROOT}/out\n\"{ROOT}/out\"\n" || want["ending"] != "exit 0" {
		t.Fatalf("in a plain directory, the run gave %q", want)
	}
	for _, name := range []string{`C:\Temp`, `a,b@c[d]%2C`, `"é" 😀`} {
		if diff := cmp.Diff(want, marked(name)); diff != "" {
			t.Errorf("in %s:\n%s", name, diff)
		}
	}
}
