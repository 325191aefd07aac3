package commands

import (
	"fmt"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/casefiles"
	"lockstep/internal/workbench/commands/reducer"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/reduce"
	"lockstep/internal/workbench/settings"
	"lockstep/plain"
)

func (Kind) NewReducer(s *settings.Settings, cfg gate.Config[plain.Request]) (*reduce.Reducer[plain.Request], error) {
	o := reducer.Options{KeepInput: s.Fuzz.KeepInput}
	if s.Fuzz.Valid != "" {
		o.Valid = tool(s, s.Fuzz.Valid).Accepts
	}
	return reducer.New(cfg, o)
}

// WriteReduced writes the case's file, and its input and its origin beside it.
func (Kind) WriteReduced(small reduce.Specimen[plain.Request], _ bool, o project.ReduceOptions) (err error) {
	if o.Output == "" {
		_, err = o.Stdout.Write(small.Case.Program)
	} else {
		err = plain.Save(o.Output, small.Case)
	}
	if err != nil {
		return err
	}
	o.Announce(o.Output, small.Finding)
	switch stdin := small.Case.Input; {
	case len(stdin) == 0:
	case o.Output == "":
		fmt.Fprintf(o.Log, "it needs the input %q, which --output would save\n", printable.Clip(string(stdin), 1<<10))
	default:
		fmt.Fprintf(o.Log, "wrote %s.stdin: its input\n", printable.Line(o.Output))
	}
	if o.Output != "" && casefiles.HasOrigin(o.Output) {
		fmt.Fprintf(o.Log, "wrote %s.origin: what it has from %s\n", printable.Line(o.Output), printable.Line(plain.Origin(small.Case)))
	}
	return nil
}
