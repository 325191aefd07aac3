package target

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
	"lockstep/reference"
)

func TestAPlaceHasNoNumbers(t *testing.T) {
	for at, want := range map[string]string{
		"line 3":                        "",
		"line 1, end.problems[12].line": " at end.problems[].line",
		"line 9, run_parameters.sha256": " at run_parameters.sha256",
	} {
		if got := place(at); got != want {
			t.Errorf("the place of %q is %q, want %q", at, got, want)
		}
	}
}

// running returns a side that answers a run with run.
func running(run func(*protocol.Request, *protocol.Conn)) side {
	server := protocol.Server{Run: func(req *protocol.Request, conn *protocol.Conn) protocol.RunReply {
		run(req, conn)
		return protocol.RunReply{}
	}}
	return side{"it", server.Serve}
}

func outOfRange(req *protocol.Request, _ *protocol.Conn) {
	defer func() { panic(recover()) }()
	_ = req.Args[len(req.Dir)]
}

func TestAFailureNamesItsPlaceAndLeavesNothing(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	idle := running(func(*protocol.Request, *protocol.Conn) {})
	idle.name = "idle"
	for want, other := range map[string]side{
		"the runs differ": running(func(_ *protocol.Request, conn *protocol.Conn) { conn.Out("1") }),
		"the files differ": running(func(req *protocol.Request, _ *protocol.Conn) {
			os.WriteFile(filepath.Join(req.Dir, "in/a"), []byte("changed"), 0o666)
		}),
		"it panicked in lockstep/fuzz/target.outOfRange": running(outOfRange),
		"it gave no answer to the run request":           {"it", new(protocol.Server).Serve},
		"it stopped serving":                             {"it", func(io.Reader, io.Writer) error { return io.ErrClosedPipe }},
	} {
		_, err := trial{request: runRequest(&gen.Sample{}), files: []gen.File{{Name: "in/a"}}}.compare(idle, other)
		if err == nil || !strings.HasPrefix(err.Error(), want+"\n") {
			t.Errorf("got %v, want the first line %q", err, want)
		}
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

func TestEachSideGetsFreshFilesAndTheAnswers(t *testing.T) {
	const source = `fn attempt() uses io, fs, net or fail {
		write_file("link", try read_file("link") + try fetch("a.test/chain/2"))
		if try read_file("in/a") == "say hello" { exit_with(try fetch_status("a.test/status/207")) }
	}
	fn main() uses io, fs, net { check attempt() { ok { } fail why { print(why) } } }`
	s := &gen.Sample{
		Sources: []gen.File{{Name: gen.Entry, Text: source}},
		Data:    []gen.File{{Name: "in/a", Text: "say "}, {Name: "link", Text: "in/a", Link: true}, {Name: "out/"}},
		Allow:   new("io,fs:read:.,fs:write:.,net"),
	}
	both := side{"reference", reference.Serve}
	end, err := trial{request: runRequest(s), files: s.Data}.compare(both, both)
	if err != nil || !bytes.Contains(end, []byte(`"exit":207`)) {
		t.Errorf("got %s, %v; want the exit status 207", end, err)
	}
}

func TestTheFirstByteSaysWhetherToSpoilOrTest(t *testing.T) {
	data := bytes.Repeat([]byte{0x90}, 200)
	whole := gen.Generate(gen.FromBytes(data[spoilBytes:]))
	trees := cmpopts.IgnoreUnexported(gen.Sample{})
	if diff := cmp.Diff(whole, Program(data), trees); diff != "" {
		t.Errorf("a low first byte changed the sample:\n%s", diff)
	}
	data[0] = 0xFF
	if cmp.Equal(whole, Program(data), trees) {
		t.Error("a high first byte left the sample as it was")
	}
	data[0] = 0xB0
	if runRequest(Program(data)).Op != protocol.OpTest {
		t.Error("a first byte of 0xB0 did not ask for tests")
	}
}

func TestLineFeedsPartTheBudgets(t *testing.T) {
	for data, want := range map[string][3]*string{
		"":            {new("")},
		"io\xff\n":    {new("io\uFFFD")},
		"io\nfs":      {new("io"), new("fs")},
		"io\n\n":      {new("io"), nil, new("")},
		"io\nfs\na\n": {new("io"), new("fs"), new("a\n")},
	} {
		if allow, meet, within := Budgets([]byte(data)); !cmp.Equal([3]*string{&allow, meet, within}, want) {
			t.Errorf("Budgets(%q) = %q, %v, %v", data, allow, meet, within)
		}
	}
}
