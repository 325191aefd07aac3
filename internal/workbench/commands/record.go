package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/cmdline"
	"lockstep/internal/workbench/casefiles"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/runner"
	"lockstep/internal/workbench/settings"
	"lockstep/plain"
)

// RecordOptions say what to record.
type RecordOptions struct {
	project.Options
	// From is the name of a side, or a command whose relative paths start from Here.
	From, Here string
	// To, if there are any, are the only expected sides to write.
	To []string
}

// A Recording says what [Record] did.
type Recording struct {
	casefiles.Recording
	// Skipped counts the cases that an override sets aside.
	Skipped int
	// Failing counts the outputs that were taken from runs whose status was not 0.
	Failing int
}

// Record runs one side on the cases, and stores its standard output as that of the
// expected sides. The side is judged against itself, under the project's masks and
// policies, and a case with any finding is left as it was. If the side cannot be
// judged, nothing is written.
func Record(ctx context.Context, s *settings.Settings, o RecordOptions) (Recording, error) {
	targets, err := expectedSides(s, o.To)
	if err != nil {
		return Recording{}, err
	}
	r := &recorder{outputs: map[string][]byte{}, faults: map[string]string{}}
	if r.source, err = sourceSide(s, o); err != nil {
		return Recording{}, err
	}
	patterns, err := o.PathsFrom(s.Dir)
	if err != nil {
		return Recording{}, err
	}
	suite, err := casefiles.Load(casefiles.Settings(s.Suite()), patterns...)
	if err != nil {
		return Recording{}, err
	}
	result, err := project.New(s, r).Check(ctx, o.Options)
	if err != nil {
		return Recording{}, err
	} else if result.Verdict == gate.Broken {
		return Recording{}, fmt.Errorf("nothing was recorded: %s", result.Reason)
	}
	r.done.Recording, err = suite.Record(targets, r.outputs)
	for _, id := range slices.Sorted(maps.Keys(r.faults)) {
		r.done.Left = append(r.done.Left, casefiles.Left{ID: id, Why: r.faults[id]})
	}
	return r.done, err
}

// expectedSides returns the names of the expected sides, or else those that are asked for.
func expectedSides(s *settings.Settings, asked []string) (names []string, err error) {
	for i, name := range s.Names() {
		if s.Sides[i].Expected != "" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New(`there is nowhere to record; give gate.toml a side with expected, such as expected = "{path}.expected"`)
	}
	for _, name := range asked {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("--to: no expected side is called %q; there is %s", name, settings.List(names))
		}
	}
	if len(asked) > 0 {
		return asked, nil
	}
	return names, nil
}

// sourceSide returns the side that o.From names or is.
func sourceSide(s *settings.Settings, o RecordOptions) (settings.Side, error) {
	index := slices.Index(s.Names(), o.From)
	if index < 0 && !s.Listed {
		index = slices.Index([]string{"left", "right"}, o.From)
	}
	command := settings.Side{Command: o.From, From: o.Here}
	switch {
	case index >= 0 && s.Sides[index].Expected != "":
		return command, fmt.Errorf("--from: %s is an expected output, and runs nothing", o.From)
	case index >= 0:
		return s.Sides[index], nil
	case !strings.ContainsAny(o.From, " /") || !isPlain(s, command):
		return command, fmt.Errorf("--from: %q is neither a command with {} nor a side; the sides are %s", o.From, settings.List(s.Names()))
	}
	if _, err := cmdline.Split(o.From); err != nil {
		return command, fmt.Errorf("--from: %w", err)
	}
	return command, nil
}

// A recorder is the [Kind] of plain commands, but with one side in place of them all,
// whose outputs it keeps.
type recorder struct {
	Kind
	source  settings.Side
	outputs map[string][]byte // by the id of their case
	faults  map[string]string // why a case has no output
	done    Recording
}

func (r *recorder) Configure(ctx context.Context, s *settings.Settings, o project.Options, cfg *gate.Config[plain.Request]) error {
	twice := *s
	twice.Sides = []settings.Side{r.source, r.source}
	if err := r.Kind.Configure(ctx, &twice, o, cfg); err != nil {
		return err
	}
	cfg.Left = keepingOutput{cfg.Left}
	cfg.Names = nil
	cfg.Stages = []gate.Stage{plain.Compile, plain.Stdout}
	cfg.Triage = r.triage
	cfg.Judged = r.keep
	return nil
}

// triage notes why a case cannot be recorded. The other cases go on.
func (r *recorder) triage(c *plain.Case, findings []gate.Finding) (accepted bool, err error) {
	r.faults[c.ID] = "the side does not repeat itself"
	if f := findings[0]; f.Kind == gate.Inconclusive {
		r.faults[c.ID] = "the side " + f.Left
	}
	return true, nil
}

func (r *recorder) keep(c *plain.Case, a gate.Account) {
	switch {
	case c.Skip != "":
		r.done.Skipped++
	case a.Differed || len(a.Seen) < 2:
		r.faults[c.ID] = cmp.Or(r.faults[c.ID], "the side gave no answer")
	case r.source.Compile != "" && string(a.Seen[0][plain.Compile]) != runner.Compiled:
		r.faults[c.ID] = "the side failed to compile it"
	default:
		r.outputs[c.ID] = a.Seen[0][unmasked]
		if strings.TrimSpace(string(a.Seen[0][plain.Status])) != "0" {
			r.done.Failing++
		}
	}
}

// unmasked is a copy of the standard output. It is neither judged nor masked.
const unmasked gate.Stage = "unmasked stdout"

// keepingOutput adds the stage unmasked to what a side observes.
type keepingOutput struct{ gate.Side[plain.Request] }

func (s keepingOutput) Start(ctx context.Context) (gate.Session[plain.Request], error) {
	session, err := s.Side.Start(ctx)
	return keepingSession{session}, err
}

type keepingSession struct{ gate.Session[plain.Request] }

func (s keepingSession) Observe(ctx context.Context, dir string, request plain.Request) (gate.Observation, error) {
	seen, err := s.Session.Observe(ctx, dir, request)
	if err == nil {
		seen[unmasked] = seen[plain.Stdout]
	}
	return seen, err
}
