package builtin

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/worktree"
)

//go:embed probe.go.txt
var probeSource string

const probedMain = `package main

import (
	"os"

	runtime "lockstep/%s"
	"lockstep/internal/probe"
	"lockstep/internal/sabline/server"
)

func main() { os.Exit(server.Main(probe.Serve(runtime.Serve))) }
`

// probes returns the patch by which both runtimes log the index of each place
// that they are about to run, and change nothing else. A place that is in no Go
// function gets no probe, and is not among those watched.
func probes(files worktree.Patch, places []mutator.Place) (patch worktree.Patch, watched []bool, err error) {
	inFile := map[string]map[int]mutator.Place{} // by file, then by index
	for i, place := range places {
		if !strings.HasSuffix(place.File, ".go") || strings.HasPrefix(place.File, "cmd/") {
			continue
		}
		if inFile[place.File] == nil {
			inFile[place.File] = map[int]mutator.Place{}
		}
		inFile[place.File][i] = place
	}
	patch = worktree.Patch{}
	watched = make([]bool, len(places))
	reach := func(i int) string { return fmt.Sprintf("lockstepProbe.Reach(%d)", i) }
	for name := range inFile {
		var placed []int
		patch[name], placed, err = mutator.InsertProbes(name, files[name], inFile[name], `lockstepProbe "lockstep/internal/probe"`, reach)
		if err != nil {
			return nil, nil, err
		}
		for _, i := range placed {
			watched[i] = true
		}
	}
	patch["internal/probe/probe.go"] = []byte(strings.Replace(probeSource, "PLACES", strconv.Itoa(len(places)), 1))
	for _, name := range Runtimes {
		patch["cmd/"+name+"/main.go"] = fmt.Appendf(nil, probedMain, name)
	}
	return patch, watched, nil
}
