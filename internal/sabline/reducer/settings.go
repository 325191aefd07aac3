package reducer

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
	"lockstep/internal/sabline/side"
	"lockstep/internal/workbench/lexical"
	"lockstep/protocol"
)

// fingerprint tells one input from another.
func fingerprint(in *side.Input) (sum [sha256.Size]byte) {
	h := sha256.New()
	json.MarshalWrite(h, in, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // its types can all be written
	return [sha256.Size]byte(h.Sum(sum[:0]))
}

// shrinkSettings puts what a case is given back to the defaults, or thins it.
// It drops no denial or ceiling from over a program that writes files.
func (w *reduction) shrinkSettings() {
	usual := side.Budget("", nil, nil)
	w.try(func(in *side.Input) { in.Allow, in.Deny, in.Profile, in.ProfileFile = nil, "", "", "" })
	for _, reset := range []func(*side.Input){
		func(in *side.Input) { in.Meet = nil },
		func(in *side.Input) { in.Within = nil },
		func(in *side.Input) { in.Manifest = "" },
		func(in *side.Input) { in.Executor = false },
		func(in *side.Input) { in.Strict = false },
		func(in *side.Input) { in.StopFile = "" },
		func(in *side.Input) { in.OmitConfine, in.RequireConfinement = false, "" },
		func(in *side.Input) { in.Args = usual.Args },
		func(in *side.Input) { in.Stdin = usual.Stdin },
		func(in *side.Input) { in.Seed = usual.Seed },
		func(in *side.Input) { in.Steps, in.Size, in.MaxRead = usual.Steps, usual.Size, nil },
	} {
		w.try(reset)
	}
	thinField(w, func(in *side.Input) *[]protocol.Answer { return &in.Answers })
	if !slices.ContainsFunc(texts(w.input), func(t text) bool { return bytes.Contains(*t.data, []byte("write_file")) }) {
		thinField(w, func(in *side.Input) *[]string { return &in.Ceilings })
		w.try(func(in *side.Input) { in.Deny = "" })
	}
	for _, name := range slices.Sorted(maps.Keys(w.input.Env)) {
		w.try(func(in *side.Input) { delete(in.Env, name) })
	}
	for _, t := range slices.Concat(w.input.Files, asFiles(w.input.Sources)) {
		if t.Name != w.input.Entry {
			w.try(func(in *side.Input) {
				in.Files = slices.DeleteFunc(in.Files, func(f gate.File) bool { return f.Name == t.Name })
				in.Sources = slices.DeleteFunc(in.Sources, func(f protocol.File) bool { return f.Path == t.Name })
			})
		}
	}
	w.thinBudget(func(in *side.Input) **string { return &in.Allow })
	w.thinBudget(func(in *side.Input) **string { return &in.Meet })
	w.thinBudget(func(in *side.Input) **string { return &in.Within })
}

func asFiles(sources []protocol.File) []gate.File {
	files := make([]gate.File, len(sources))
	for i, source := range sources {
		files[i].Name = source.Path
	}
	return files
}

func thinField[T any](w *reduction, field func(*side.Input) *[]T) {
	lexical.Thin(*field(w.input), func(rest []T) bool {
		return w.try(func(in *side.Input) { *field(in) = rest })
	}, w.Exhausted)
}

// thinBudget takes items out of a budget, and then tokens if no program runs
// under it: a token less can be a wider grant.
func (w *reduction) thinBudget(field func(*side.Input) **string) {
	if *field(w.input) == nil {
		return
	}
	set := func(budget string) bool { return w.try(func(in *side.Input) { *field(in) = &budget }) }
	lexical.Thin(strings.Split(**field(w.input), ","), func(rest []string) bool { return set(strings.Join(rest, ",")) }, w.Exhausted)
	if !slices.ContainsFunc(texts(w.input), text.isSource) {
		lexical.ThinText([]byte(**field(w.input)), func(rest []byte) bool { return set(string(rest)) }, w.Exhausted)
	}
}
