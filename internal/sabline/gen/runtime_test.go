package gen

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
	"lockstep/reference"
)

// nowhere is the directory of a sample that has no files on disk.
const nowhere = "/nonexistent"

// An oracle is the reference runtime, served in this process.
type oracle struct {
	*testing.T
	requests *json.Encoder
	frames   *json.Decoder
	verdicts []protocol.Verdict // of every test so far
}

func startOracle(t *testing.T) *oracle {
	requests, toRuntime := io.Pipe()
	fromRuntime, frames := io.Pipe()
	go func() { frames.CloseWithError(reference.Serve(requests, frames)) }()
	t.Cleanup(func() {
		toRuntime.Close()
		fromRuntime.Close()
	})
	o := &oracle{T: t, requests: json.NewEncoder(toRuntime), frames: json.NewDecoder(bufio.NewReader(fromRuntime))}
	o.must(o.frames.Decode(new(json.RawMessage)))
	return o
}

func (o *oracle) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

// ask sends a request, decodes its reply and returns its standard output. Relayed calls
// get the answers in order, and HTTP exchanges a canned one.
func (o *oracle) ask(request protocol.Request, answers []Answer, reply any) string {
	o.Helper()
	o.must(o.requests.Encode(request))
	var stdout strings.Builder
	for {
		var frame struct {
			Out  string
			Call *protocol.Call
			Test *protocol.Verdict
			End  json.RawMessage
		}
		o.must(o.frames.Decode(&frame))
		stdout.WriteString(frame.Out)
		if bytes.HasPrefix(frame.End, []byte(`{"rejected"`)) {
			o.Fatalf("the runtime replied %s", frame.End)
		}
		if frame.End != nil {
			o.must(json.Unmarshal(frame.End, reply))
			return stdout.String()
		}
		if frame.Test != nil {
			o.verdicts = append(o.verdicts, *frame.Test)
		}
		if frame.Call == nil {
			continue
		}
		answer := protocol.Answer{Fail: "no answer is scripted"}
		switch {
		case frame.Call.HTTP != nil:
			if host := frame.Call.HTTP.Host; !strings.HasSuffix(host, ".test") {
				o.Errorf("a sample asked for the host %q", host)
			}
			answer = protocol.Answer{Status: 200, Text: "hello"}
		case len(answers) > 0:
			a := answers[0]
			answers, answer = answers[1:], protocol.Answer{Text: a.Text, Fail: a.Fail}
			if a.HandleID != 0 {
				answer.Handle = &protocol.Handle{ID: a.HandleID, Type: a.Text}
			}
		}
		o.must(o.requests.Encode(protocol.Response{Answer: &answer}))
	}
}

// parse returns the tree of source, or nil if it has a syntax error.
func (o *oracle) parse(source string) *Node {
	o.Helper()
	var reply protocol.ParseReply
	o.ask(protocol.Request{Op: protocol.OpParse, Dir: nowhere, Path: Entry, Sources: []protocol.File{{Path: Entry, Data: []byte(source)}}}, nil, &reply)
	if reply.Problem != nil {
		return nil
	}
	rows := make([]Row, len(reply.Tree))
	for i, n := range reply.Tree {
		rows[i] = Row{n.Depth, n.Kind, n.Text}
	}
	file, err := Tree(rows)
	o.must(err)
	return file
}

// An outcome is how a run ended.
type outcome struct {
	// ending is "ok", "exit N", an error's code, "refused" and a code, a limit or "invalid".
	ending string
	detail string
	stdout string
	steps  int64
}

// request returns the request that runs s, or its tests.
func (o *oracle) request(op protocol.Op, s *Sample) protocol.Request {
	steps, size := Limits(s)
	request := protocol.Request{
		Op: op, Dir: nowhere, Path: Entry, Allow: s.Allow, Deny: s.Deny, Profile: s.Profile,
		Args: s.Args, Env: s.Env, Input: &s.Input, Seed: new(big.Int).SetUint64(s.Seed), FreezeTime: new(int64(1799051400)),
		Steps: &steps, Size: &size,
	}
	for _, f := range s.Sources {
		request.Sources = append(request.Sources, protocol.File{Path: f.Name, Data: []byte(f.Text)})
		if len(s.Data) > 0 || strings.Contains(f.Text, "write_file") {
			request.Dir = o.place(s.Data)
		}
	}
	for _, ceiling := range s.Ceilings {
		request.Ceilings = append(request.Ceilings, protocol.File{Path: "ceiling.json", Data: []byte(ceiling)})
	}
	if s.Manifest != "" {
		request.Manifest = &protocol.File{Path: "tools.json", Data: []byte(s.Manifest)}
	}
	return request
}

func (o *oracle) run(s *Sample) outcome {
	o.Helper()
	var reply protocol.RunReply
	got := outcome{stdout: o.ask(o.request(protocol.OpRun, s), s.Answers, &reply), detail: reply.Invalid}
	if reply.StepsUsed != nil {
		got.steps = *reply.StepsUsed
	}
	switch doc, problems := reply.Document, reply.Document.Problems(); {
	case reply.Invalid != "":
		got.ending = "invalid"
	case doc.StoppedBy != nil:
		got.ending = *doc.StoppedBy
	case len(problems) > 0:
		p := problems[0]
		got.ending, got.detail = p.Code, fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
		if doc.Refused != nil || got.steps == 0 && p.Code != "E325" {
			got.ending = "refused " + p.Code
		}
	case *doc.Exit != 0:
		got.ending = fmt.Sprint("exit ", *doc.Exit)
	default:
		got.ending = "ok"
	}
	return got
}

// place writes files into a new directory.
func (o *oracle) place(files []File) string {
	dir := o.TempDir()
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		o.must(os.MkdirAll(filepath.Dir(path), 0o777))
		switch {
		case f.Link:
			o.must(os.Symlink(f.Text, path))
		case strings.HasSuffix(f.Name, "/"):
			o.must(os.MkdirAll(path, 0o777))
		default:
			o.must(os.WriteFile(path, []byte(f.Text), 0o666))
		}
	}
	return dir
}

// property checks a property on the streams of choices that rapid picks.
func property(t *testing.T, holds func(t *rapid.T, c *Choices)) {
	t.Helper()
	testenv.Property(t, func(t *rapid.T) { holds(t, FromSeed(0, rapid.Uint64().Draw(t, "index"))) })
}
