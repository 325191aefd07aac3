package target

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
	"lockstep/reference"
)

func TestOnlyMaskedValuesMayDiffer(t *testing.T) {
	for _, row := range []struct{ left, right, want string }{
		{`{"event":{"producer":{"name":"a","version":"1"},"startedAt":"x"}}`, `{"event":{"producer":{"name":"bb","version":"2"},"startedAt":"y"}}`, ""},
		{`{"end":{"receipt":{"predicate":{"wall_time_ms":1}}}}`, `{"end":{"receipt":{"predicate":{"wall_time_ms":20.5}}}}`, ""},
		{`{"event":{"startedAt":"x","z":1}}`, `{"event":{"startedAt":"y","z":2}}`, "event.z"},
		{`{"event":{"startedAt":"x"}}`, `{"event":{"startedAt":[]}}`, "event.startedAt"},
		{`{"event":{"startedAt":"x"}}`, `{"event":{}}`, "event.startedAt"},
		{`{"event":{"producer":{"uri":"a"}}}`, `{"event":{"producer":{"uri":"b"}}}`, "event.producer.uri"},
		{`{"end":{"wall_time_ms":1}}`, `{"end":{"wall_time_ms":2}}`, "end.wall_time_ms"},
		{`{"end":{"a":[{"b":{},"c":1},{"c":1}]}}`, `{"end":{"a":[{"b":{},"c":1},{"c":1.0}]}}`, "end.a[].c"},
		{`{"end":{"a":["x","y"]}}`, `{"end":{"a":["x","z"]}}`, "end.a[]"},
		{`{"out":"/"}`, `{"out":"\/"}`, "out"},
		{`{"out":"a"}`, `{"end":{}}`, "out or end"},
		{`{"out":"a"}`, `{"out":"a"} `, "the frame"},
		{`{"out":a}`, `{"out":b}`, "out"},
	} {
		if got := differingPath([]byte(row.left), []byte(row.right)); got != row.want {
			t.Errorf("%s and %s differ at %q, want %q", row.left, row.right, got, row.want)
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
	for want, other := range map[string]side{
		"the run replies differ at end or out": running(func(_ *protocol.Request, conn *protocol.Conn) { conn.Out("1") }),
		"the run replies differ at the files left behind": running(func(req *protocol.Request, _ *protocol.Conn) {
			os.WriteFile(filepath.Join(req.Dir, "in/a"), []byte("changed"), 0o666)
		}),
		"it panicked in lockstep/fuzz/target.outOfRange": running(outOfRange),
		"it rejected the run request":                    {"it", new(protocol.Server).Serve},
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
	if !reflect.DeepEqual(Program(data), whole) {
		t.Error("a low first byte changed the sample")
	}
	if data[0] = 0xFF; reflect.DeepEqual(Program(data), whole) {
		t.Error("a high first byte left the sample as it was")
	}
	if data[0] = 0xB0; runRequest(Program(data)).Op != protocol.OpTest {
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
		if allow, meet, within := Budgets([]byte(data)); !reflect.DeepEqual([3]*string{&allow, meet, within}, want) {
			t.Errorf("Budgets(%q) = %q, %v, %v", data, allow, meet, within)
		}
	}
}
