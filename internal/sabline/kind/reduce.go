package kind

import (
	"fmt"
	"path/filepath"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/reducer"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/reduce"
	"lockstep/internal/workbench/settings"
)

func (Sabline) NewReducer(_ *settings.Settings, cfg gate.Config[side.Request]) (*reduce.Reducer[side.Request], error) {
	return reducer.New(cfg)
}

// WriteReduced writes a program back as a program, and any other case as a case file.
func (Sabline) WriteReduced(small reduce.Specimen[side.Request], another bool, o project.ReduceOptions) (err error) {
	in := side.InputOf(&small.Case)
	path := o.Output
	if another {
		path = beside(o.Output, in)
	}
	var text []byte
	if isProgram(in) && filepath.Ext(path) != ".txtar" {
		text = in.Sources[0].Data
	} else if text, err = reducer.CaseFile(small); err != nil {
		return err
	}
	if path == "" {
		_, err = o.Stdout.Write(text)
	} else {
		err = atomicfile.Write(path, text)
	}
	if err == nil {
		o.Announce(path, small.Finding)
	}
	return err
}

// isProgram reports whether an input came from a lone program, whose path is
// absolute so that its imports are found.
func isProgram(in *side.Input) bool { return filepath.IsAbs(in.Entry) }

// beside returns a path near output for another finding, that no file has yet.
func beside(output string, in *side.Input) string {
	stem := strings.TrimSuffix(output, filepath.Ext(output))
	if output == "" {
		stem = "reduced"
	}
	ext := ".txtar"
	if isProgram(in) && filepath.Ext(output) != ext {
		ext = ".vel"
	}
	for n := 2; ; n++ {
		if path := fmt.Sprintf("%s-%d%s", stem, n, ext); !exists(path) {
			return path
		}
	}
}
