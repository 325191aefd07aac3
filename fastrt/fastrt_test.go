package fastrt_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"lockstep/fastrt"
	"lockstep/protocol"
)

// A result is what a request wrote, and its end frame.
type result struct {
	out string
	protocol.RunReply
}

// ending sums up how a run ended: "exit 0", "E403 line 2" or "size line 2".
func (r result) ending() string {
	switch doc := r.Document; {
	case doc.Stopped != nil:
		return fmt.Sprintf("%s line %d", *doc.StoppedBy, *doc.Stopped)
	case doc.Problems() != nil:
		return fmt.Sprintf("%s line %d", doc.Problems()[0].Code, doc.Problems()[0].Line)
	}
	return fmt.Sprint("exit ", *r.Document.Exit)
}

// run runs source with the limits, arguments and other files in req.
func run(t testing.TB, source string, req protocol.Request) result {
	t.Helper()
	req.Op, req.Dir, req.Path = protocol.OpRun, os.TempDir(), "main.vel"
	req.Sources = append(req.Sources, protocol.File{Path: req.Path, Data: []byte(source)})
	request, err := protocol.Marshal(&req)
	if err != nil {
		t.Fatal(err)
	}
	var frames bytes.Buffer
	if err := fastrt.Serve(bytes.NewReader(request), &frames); err != nil {
		t.Fatal(err)
	}
	var r result
	var out strings.Builder
	for line := range bytes.Lines(frames.Bytes()) {
		frame := struct {
			Out string
			End *protocol.RunReply
		}{End: &r.RunReply}
		if err := json.Unmarshal(line, &frame); err != nil {
			t.Fatal(err)
		}
		out.WriteString(frame.Out)
	}
	r.out = out.String()
	return r
}

// BenchmarkSuite is for profiles. scripts/bench takes the figures, and checks
// what the programs print.
func BenchmarkSuite(b *testing.B) {
	read := func(name string) string {
		data, err := os.ReadFile("../corpus/bench/" + name)
		if err != nil {
			b.Fatal(err)
		}
		return string(data)
	}
	for _, dir := range []string{"", "everyday/", "growth/"} {
		for row := range strings.Lines(read(dir + "sizes.tsv")) {
			name, size := dir+strings.Fields(row)[0], strings.Fields(row)[2]
			source := read(name + ".vel")
			b.Run(name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if got := run(b, source, protocol.Request{Args: []string{size}}); got.ending() != "exit 0" || got.out == "" {
						b.Fatalf("%s, printing %q", got.ending(), got.out)
					}
				}
			})
		}
	}
}

func BenchmarkStartUp(b *testing.B) {
	for name, imports := range map[string]string{"bare": "", "std": `import "std.vel"`} {
		request, err := protocol.Marshal(&protocol.Request{
			Op: protocol.OpRun, Dir: b.TempDir(), Path: "main.vel",
			Sources: []protocol.File{{Path: "main.vel", Data: []byte(imports + " fn main() uses io { print(1) }")}},
		})
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			requests := bytes.Repeat(append(request, '\n'), b.N)
			if err := fastrt.Serve(bytes.NewReader(requests), io.Discard); err != nil {
				b.Fatal(err)
			}
		})
	}
}
