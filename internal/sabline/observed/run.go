package observed

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
	"lockstep/internal/sabline/stage"
	"lockstep/protocol"
)

// ClearOfLimits reports whether the program ran, and met no limit on its steps,
// its size or its depth, and no stop file.
func (r *Run) ClearOfLimits() bool {
	return r.StepsUsed != nil && *r.StepsUsed > 0 && r.Document.Stopped == nil && !r.Met("E609", "E611", "E615")
}

// A Run is the observation of a run or a test request.
type Run struct {
	protocol.RunReply
	Stdout, Stderr []byte
	Calls          []string // as case files spell them
	Recorded       *Receipt // its receipt; nil if the side wrote none
	EndFrames      []byte   // the frames that say how a test, or the whole, ended

	// Of a test request.
	Verdicts []Verdict
	Tests    *int // how many there are; nil for a run
	Events   int
}

// DecodeRun decodes what was seen of a run or a test request.
func DecodeRun(seen gate.Observation) (*Run, error) {
	r := new(Run)
	frames := seen[stage.Runs]
	if frames == nil {
		frames = seen[stage.Tests]
	}
	if err := cmp.Or(r.take(frames), r.take(seen[stage.Calls])); err != nil || r.Tests != nil {
		return r, err
	}
	if err := Unmarshal(seen[stage.Receipts], &r.Recorded); err != nil {
		return nil, fmt.Errorf("the receipt: %w", err)
	}
	return r, nil
}

// take adds what some frames say to r.
func (r *Run) take(frames []byte) error {
	type reply struct {
		protocol.RunReply
		Tests *int `json:"tests"`
	}
	for line := range bytes.Lines(frames) {
		if bytes.HasPrefix(line, []byte(`{"out":"`)) && bytes.HasSuffix(line, []byte("\"}\n")) {
			// Most lines are these.
			if more, err := jsontext.AppendUnquote(r.Stdout, line[len(`{"out":`):len(line)-len("}\n")]); err == nil {
				r.Stdout = more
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
		if err := Unmarshal(line, &frame); err != nil {
			return err
		}
		r.Stdout = append(r.Stdout, frame.Out...)
		r.Stderr = append(r.Stderr, frame.Err...)
		switch {
		case frame.Ask != nil:
			r.Stdout = append(r.Stdout, *frame.Ask+" "...)
		case frame.Call != nil:
			r.Calls = append(r.Calls, spell(*frame.Call))
		case frame.Event != nil:
			r.Events++
		case frame.Test != nil:
			r.Verdicts = append(r.Verdicts, Verdict{*frame.Test, len(r.Stdout)})
			r.EndFrames = append(r.EndFrames, line...)
		case frame.End != nil:
			r.RunReply, r.Tests = frame.End.RunReply, frame.End.Tests
			r.EndFrames = append(r.EndFrames, line...)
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

// didNotCompile reports whether the problem that ended r came of loading or checking.
func (r *Run) didNotCompile() bool {
	if r.Tests != nil { // any error that a test meets is in its verdict
		return !slices.Contains([]string{"E325", "E326", "E615"}, r.Code())
	}
	return r.Recorded != nil && r.Recorded.Predicate.Exit.Outcome == OutcomeDidNotCompile
}

// Code returns that of the problem which ended the run, or "none".
func (r *Run) Code() string {
	for _, p := range r.Document.Problems() {
		return p.Code
	}
	return "none"
}

// Summary says how the run ended, in the words of a case file.
func (r *Run) Summary() string {
	d := &r.Document
	switch problems := d.Problems(); {
	case d.Raised != nil:
		return "raised " + *d.Raised
	case d.Stopped != nil && d.StoppedBy != nil:
		return fmt.Sprintf("stopped %s %d", *d.StoppedBy, *d.Stopped)
	case len(problems) > 0 && r.didNotCompile():
		return "refused " + Position(problems[0])
	case len(problems) > 0:
		return "error " + Position(problems[0])
	case d.Exit != nil:
		return fmt.Sprintf("exit %d", *d.Exit)
	}
	return "no ending"
}

// Position spells a problem as case files do: "E403 main.vel:3".
func Position(p protocol.Problem) string { return fmt.Sprintf("%s %s:%d", p.Code, p.File, p.Line) }

// Met reports whether the run, or any of its tests, ended with one of the codes.
func (r *Run) Met(codes ...string) bool {
	return slices.Contains(codes, r.Code()) ||
		slices.ContainsFunc(r.Verdicts, func(v Verdict) bool { return v.Error != nil && slices.Contains(codes, v.Error.Code) })
}
