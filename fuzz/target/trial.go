package target

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"lockstep/fastrt"
	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/stage"
	"lockstep/protocol"
	"lockstep/reference"
)

// A trial is a request, with the files that it finds and the answers that it gets.
type trial struct {
	request protocol.Request
	files   []gen.File
	answers []gen.Answer
}

// agreed puts t to both runtimes and returns the stage of the reply, or panics.
func agreed(t trial) []byte {
	reply, err := t.compare(side{"reference", reference.Serve}, side{"fastrt", fastrt.Serve})
	if err != nil {
		panic(err)
	}
	return reply
}

// compare has the gate judge t, and returns the stage of the reply if the sides agree.
func (t trial) compare(left, right side) (reply []byte, err error) {
	// A side in this process cannot be stopped, so a hang is left for the fuzzer to find.
	pair, err := gate.NewPair(gate.Config[trial]{Left: left, Right: right, Stages: stage.All(), Masks: stage.Masks(), Timeout: time.Hour})
	if err != nil {
		return nil, scratchError(err)
	}
	defer pair.Close()
	keepReply := func(seen gate.Observation) []gate.Trial[trial] {
		reply = seen[stage.OfReply(&t.request)]
		return nil
	}
	f, err := pair.Probe(context.Background(), gate.Case[trial]{
		Files:  t.laidOut(),
		Trials: []gate.Trial[trial]{{Request: t, Stages: stage.All(), Then: keepReply}},
	})
	switch {
	case err != nil:
		return nil, scratchError(err)
	case f == nil:
		return reply, nil
	case f.Kind == gate.Difference:
		return nil, fmt.Errorf("the %s differ%s\n%s: %s\n%s: %s", f.Stage, place(f.At), left.name, f.Left, right.name, f.Right)
	case strings.HasPrefix(f.Left, left.name): // as the error of a side does
		return nil, errors.New(f.Left)
	}
	return nil, errors.New(f.Right)
}

func scratchError(err error) error { return fmt.Errorf("the scratch directory is unusable\n%w", err) }

var arrayIndex = regexp.MustCompile(`\[\d+\]`)

// place returns the JSON path in a finding's position, if it has one, without the
// numbers that vary from input to input: " at end.problems[].line".
func place(at string) string {
	if _, path, ok := strings.Cut(at, ", "); ok {
		return " at " + arrayIndex.ReplaceAllString(path, "[]")
	}
	return ""
}

func (t trial) laidOut() (files []gate.File) {
	for _, f := range t.files {
		files = append(files, gate.File{Name: strings.TrimSuffix(f.Name, "/"), Data: []byte(f.Text), Type: gen.TypeOf(f)})
	}
	return files
}
