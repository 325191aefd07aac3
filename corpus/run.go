package corpus

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// A run is the observation of a run or a test request, decoded for laws and expectations.
// Agreement never depends on it.
type run struct {
	protocol.RunReply
	stdout, stderr []byte
	calls          []string // as case files spell them
	receipt        *receipt // nil if the side wrote none
	accounts       []byte   // the frames that say how a test, or the whole, ended

	// Of a test request.
	verdicts []verdict
	tests    *int // how many there are; nil for a run
	events   int
}

// A receipt holds the fields that laws and expectations read.
type receipt struct {
	Subject []struct {
		Name string `json:"name"`
	} `json:"subject"`
	Predicate struct {
		EffectsUsed       map[string]int `json:"effects_used"`
		GrantsUsed        []tally        `json:"grants_used"`
		Refusals          []tally        `json:"refusals"`
		Declassifications []tally        `json:"declassifications"`
		Exit              exit           `json:"exit"`
	} `json:"predicate"`
}

// An entry is what an event of the stream and a tally of the receipt have in common.
type entry struct {
	Event       string `json:"event"`
	Effect      string `json:"effect"`
	Grant       string `json:"grant"`
	Code        string `json:"code"`
	Reason      string `json:"reason"`
	Fingerprint string `json:"key_fingerprint"`
	Line        int    `json:"line"`
	Stopped     bool   `json:"stopped"`
}

type tally struct {
	entry
	Times int `json:"times"`
}

type exit struct {
	Status  *int    `json:"status"`
	Outcome string  `json:"outcome"`
	Code    *string `json:"code"`
}

// The outcomes that a receipt can record.
const (
	outcomeOK            = "ok"
	outcomeFailed        = "failed"
	outcomeRefused       = "refused"
	outcomeDidNotCompile = "did_not_compile"
	outcomeTimeout       = "timeout"
	outcomeOutOfMemory   = "out_of_memory"
)

// unmarshal decodes part of an observation, whose frames were searched for
// repeated keys when they arrived.
func unmarshal(text []byte, v any) error {
	return json.Unmarshal(text, v, jsontext.AllowDuplicateNames(true))
}

func decodeRun(seen gate.Observation) (*run, error) {
	r := new(run)
	frames := seen[runs]
	if frames == nil {
		frames = seen[tests]
	}
	if err := cmp.Or(r.take(frames), r.take(seen[calls])); err != nil || r.tests != nil {
		return r, err
	}
	if err := unmarshal(seen[receipts], &r.receipt); err != nil {
		return nil, fmt.Errorf("the receipt: %w", err)
	}
	return r, nil
}

// take adds what some frames say to r.
func (r *run) take(frames []byte) error {
	type reply struct {
		protocol.RunReply
		Tests *int `json:"tests"`
	}
	for line := range bytes.Lines(frames) {
		if bytes.HasPrefix(line, []byte(`{"out":"`)) && bytes.HasSuffix(line, []byte("\"}\n")) {
			// Most lines are these.
			if more, err := jsontext.AppendUnquote(r.stdout, line[len(`{"out":`):len(line)-len("}\n")]); err == nil {
				r.stdout = more
				continue
			}
		}
		var frame struct {
			Out   string            `json:"out"`
			Err   string            `json:"err"`
			Ask   *string           `json:"ask"`
			Call  *protocol.Call    `json:"call"`
			Test  *protocol.Verdict `json:"test"`
			Event *struct{}         `json:"event"`
			End   *reply            `json:"end"`
		}
		if err := unmarshal(line, &frame); err != nil {
			return err
		}
		r.stdout, r.stderr = append(r.stdout, frame.Out...), append(r.stderr, frame.Err...)
		switch {
		case frame.Ask != nil:
			r.stdout = append(r.stdout, *frame.Ask+" "...)
		case frame.Call != nil:
			r.calls = append(r.calls, spell(*frame.Call))
		case frame.Event != nil:
			r.events++
		case frame.Test != nil:
			r.verdicts, r.accounts = append(r.verdicts, verdict{*frame.Test, len(r.stdout)}), append(r.accounts, line...)
		case frame.End != nil:
			r.RunReply, r.tests, r.accounts = frame.End.RunReply, frame.End.Tests, append(r.accounts, line...)
		}
	}
	return nil
}

// spell says what a call asks for, in the words of a case file.
func spell(call protocol.Call) string {
	address := func(o protocol.Origin) string { return net.JoinHostPort(o.Host, strconv.Itoa(o.Port)) }
	switch h, py := call.HTTP, call.Python; {
	case h != nil && h.Proxy != nil:
		return fmt.Sprintf("%s %s://%s%s via %s", h.Method, h.Scheme, address(h.Origin), h.Target, address(h.Proxy.Origin))
	case h != nil:
		return fmt.Sprintf("%s %s://%s%s", h.Method, h.Scheme, address(h.Origin), h.Target)
	case py != nil:
		return strings.TrimSpace(fmt.Sprintf("%s %s %s", py.Builtin, cmp.Or(py.Module, fmt.Sprint("#", py.Handle)), py.Name))
	}
	return fmt.Sprintf("tool %s %s", call.Tool.Name, call.Tool.Arguments)
}

// An event holds the fields of a stream's event that laws and expectations read.
type event struct {
	entry
	Receipt jsontext.Value `json:"receipt"`
}

func decodeEvents(seen gate.Observation) ([]event, error) {
	var events []event
	for line := range bytes.Lines(seen[streams]) {
		if line[0] == '"' {
			continue // the place of a frame that is no event
		}
		var frame struct {
			Event event `json:"event"`
		}
		if err := unmarshal(line, &frame); err != nil {
			return nil, err
		}
		events = append(events, frame.Event)
	}
	return events, nil
}

// decodeReply decodes a stage that is one end frame.
func decodeReply[Reply any](stage []byte) (*Reply, error) {
	var frame struct {
		End Reply `json:"end"`
	}
	return &frame.End, unmarshal(stage, &frame)
}

// didNotCompile reports whether the problem that ended r came of loading or checking.
func (r *run) didNotCompile() bool {
	if r.tests != nil { // any error that a test meets is in its verdict
		return !slices.Contains([]string{"E325", "E326", "E615"}, r.code())
	}
	return r.receipt != nil && r.receipt.Predicate.Exit.Outcome == outcomeDidNotCompile
}

// code returns that of the problem which ended the run, or "none".
func (r *run) code() string {
	for _, p := range r.Document.Problems() {
		return p.Code
	}
	return "none"
}

// summary says how the run ended, in the words of a case file.
func (r *run) summary() string {
	d := &r.Document
	switch problems := d.Problems(); {
	case d.Raised != nil:
		return "raised " + *d.Raised
	case d.Stopped != nil && d.StoppedBy != nil:
		return fmt.Sprintf("stopped %s %d", *d.StoppedBy, *d.Stopped)
	case len(problems) > 0 && r.didNotCompile():
		return "refused " + position(problems[0])
	case len(problems) > 0:
		return "error " + position(problems[0])
	case d.Exit != nil:
		return fmt.Sprintf("exit %d", *d.Exit)
	}
	return "no ending"
}

// position spells a problem as case files do: "E403 main.vel:3".
func position(p protocol.Problem) string { return fmt.Sprintf("%s %s:%d", p.Code, p.File, p.Line) }

// ending classifies a run for the report's count of programs.
func ending(seen gate.Observation) gate.Ending {
	var e exit
	if text := jsonspan.Value(seen[receipts], "predicate", "exit"); text != nil && unmarshal(text, &e) != nil {
		return gate.Unsettled
	}
	switch {
	case e.Outcome == outcomeOK:
		return gate.Finished
	case e.Outcome == outcomeRefused, e.Outcome == outcomeDidNotCompile, e.Outcome == "":
		return gate.Refused
	case e.Status == nil:
		return gate.Limited
	}
	return gate.Failed
}

// runLaw makes a law of a test on decoded runs.
func runLaw(stage gate.Stage, name string, test func(*run, gate.Observation) *gate.Breach) gate.Law {
	return gate.Law{Stage: stage, Name: name, Check: func(seen gate.Observation) *gate.Breach {
		r, err := decodeRun(seen)
		if err != nil {
			return unreadable(err)
		}
		return test(r, seen)
	}}
}

func unreadable(err error) *gate.Breach {
	return &gate.Breach{At: "the reply", Want: "the protocol's shape", Got: err.Error()}
}

// differ returns a breach unless got and want print the same.
func differ[T any](at string, want, got T) *gate.Breach {
	if text, ok := any(want).(string); ok && any(got) == text {
		return nil
	}
	if w, g := fmt.Sprint(want), fmt.Sprint(got); w != g {
		return &gate.Breach{At: at, Want: w, Got: g}
	}
	return nil
}

// differText returns a breach at the first difference of two texts, if any.
func differText(what string, want, got []byte) *gate.Breach {
	if at, w, g := gate.FirstDifference(want, got); at != "" {
		return &gate.Breach{At: what + ", " + at, Want: w, Got: g}
	}
	return nil
}

// orNull prints a value that JSON may leave null.
func orNull[T any](p *T) string {
	if p == nil {
		return "null"
	}
	return fmt.Sprint(*p)
}
