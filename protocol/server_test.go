package protocol

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

const greeting = `{"hello":{"name":"toy","ops":["budget","run"],"protocol":"lockstep.exec/1","version":"1"}}` + "\n"

// serve gives input to a server that runs program, and returns what follows
// the greeting, with each run's end frame cut down to "END".
func serve(t *testing.T, program func(*Conn), input string) (string, error) {
	t.Helper()
	s := Server{
		Name: "toy", Version: "1",
		Budget: func(r *Request) BudgetReply { return BudgetReply{Canonical: r.Allow} },
		Run: func(_ *Request, c *Conn) RunReply {
			program(c)
			return RunReply{}
		},
	}
	var out strings.Builder
	err := s.Serve(strings.NewReader(input), &out)
	frames, greeted := strings.CutPrefix(out.String(), greeting)
	if !greeted {
		t.Fatalf("the output starts %.200q, not with the greeting", frames)
	}
	const end = `{"end":{"document":{"error":null,"exit":null,"raised":null,"refused":null,"run":0,` +
		`"stderr":"","stdout":"","stopped":null,"stopped_by":null},"receipt":null}}`
	return strings.ReplaceAll(frames, end, "END"), err
}

// runRequest returns the line of a run request with more fields.
func runRequest(t *testing.T, fields string) string {
	return fmt.Sprintf(`{"op":"run","dir":%q,"path":"a.vel"%s}`+"\n", t.TempDir(), fields)
}

func TestRequestsAreReadLoosely(t *testing.T) {
	got, err := serve(t, nil, "\n{\"op\":\"budget\",\"allow\":\"io\",\"deny\":null,\"new\":1}\r\n \n"+
		`{"op":"budget","allow":"\ud800"}`) // and no final line feed
	want := `{"end":{"canonical":"io"}}` + "\n" + `{"end":{"canonical":"\ufffd"}}` + "\n"
	if err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestBadRequestsAreRejectedAndTheNextIsServed(t *testing.T) {
	for request, why := range map[string]string{
		"not json\n":                                  "bad request",
		`{"op":"budget","allow":1}` + "\n":            "allow",
		`{"op":"tables"}` + "\n":                      "is not offered",
		`{"op":"run"}` + "\n":                         "is missing",
		`{"op":"run","path":"a"}` + "\n":              "absolute",
		runRequest(t, `,"steps":-1`):                  "negative",
		runRequest(t, `,"freeze_time":1e20`):          "freeze_time",
		runRequest(t, `,"freeze_time":-999999999999`): "years 1 to 9999",
	} {
		got, err := serve(t, nil, request+`{"op":"budget","allow":"io"}`)
		first, rest, _ := strings.Cut(got, "\n")
		if err != nil || !strings.HasPrefix(first, `{"end":{"rejected":`) || !strings.Contains(first, why) || rest != `{"end":{"canonical":"io"}}`+"\n" {
			t.Errorf("%q: got %q, %v; want a rejection that says %q, then an answer", request, got, err, why)
		}
	}
}

func TestConsole(t *testing.T) {
	program := func(c *Conn) {
		line, _ := c.ReadLine()
		answer, ok, _ := c.Ask("name?")
		c.Event(map[string]bool{"asked": ok})
		c.Err(line + answer)
	}
	tests := []struct{ name, fields, answers, want string }{
		{"the request carries the input", `,"input":"a\r\nb"`, "", `{"out":"name? "} {"err":"a\r\nb"} END`},
		{"the input runs out", `,"input":"a","stream":true`, "", `{"out":"name? "} {"event":{"asked":false}} {"err":"a"} END`},
		{"the host is asked", `,"stream":true`, `{"line":"a\n"}` + "\n" + `{"line":""}` + "\n",
			`{"read":"line"} {"ask":"name?"} {"event":{"asked":true}} {"err":"a\n"} END`},
		{"a malformed answer ends the input", `,"stream":true`, "{\n" + `{"line":null}` + "\n",
			`{"read":"line"} {"ask":"name?"} {"event":{"asked":false}} END`},
	}
	for _, tt := range tests {
		got, err := serve(t, program, runRequest(t, tt.fields)+tt.answers)
		got = strings.ReplaceAll(strings.TrimSpace(got), "\n", " ")
		if err != nil || got != tt.want {
			t.Errorf("%s: got %s, %v; want %s", tt.name, got, err, tt.want)
		}
	}
}

func TestARunEndsWhenTheHostGoesAway(t *testing.T) {
	got, err := serve(t, func(c *Conn) { c.ReadLine() }, runRequest(t, ""))
	if want := `{"read":"line"}` + "\n"; !errors.Is(err, ErrHostGone) || got != want {
		t.Errorf("got %q, %v; want %q and ErrHostGone", got, err, want)
	}
}

func TestLongTextIsCutBetweenCharacters(t *testing.T) {
	head := strings.Repeat("a", maxText-1)
	got, err := serve(t, func(c *Conn) { c.Out(head + "é!") }, runRequest(t, ""))
	if want := `{"out":"` + head + `"}` + "\n" + `{"out":"\u00e9!"}` + "\nEND\n"; err != nil || got != want {
		t.Errorf("the output ends %q, %v; want %q", got[len(got)-40:], err, want[len(want)-40:])
	}
}

func TestReaderSplitsLines(t *testing.T) {
	long := strings.Repeat("x", 3*bufferSize)
	r := NewReader(strings.NewReader("a\n" + long + "\n\ncut"))
	for _, want := range []struct {
		line string
		err  error
	}{{"a", nil}, {long, nil}, {"", nil}, {"cut", io.ErrUnexpectedEOF}, {"", io.EOF}} {
		if line, err := r.Next(); string(line) != want.line || err != want.err {
			t.Fatalf("got %.20q, %v; want %.20q, %v", line, err, want.line, want.err)
		}
	}
}
