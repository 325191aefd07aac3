package corpus

import (
	"cmp"
	"maps"
	"testing"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
)

// essence is all of an input that a side can see, wherever its files are kept.
func essence(g *Input) (settings string, files map[string]string) {
	req := g.runTrial().Request
	req.Sources, req.Meet, req.Within, req.Strict = nil, g.Meet, g.Within, g.Strict
	if len(req.Args) == 0 {
		req.Args = nil
	}
	if len(req.Env) == 0 {
		req.Env = nil
	}
	for i, f := range req.Ceilings {
		req.Ceilings[i].Data = append([]byte{}, f.Data...)
	}
	files = map[string]string{}
	for _, f := range g.Files {
		files[f.Name] = f.Type.String() + string(f.Data)
	}
	for _, f := range g.Sources {
		files[f.Path] = gate.File{}.Type.String() + string(f.Data)
	}
	return string(must(protocol.Marshal(req))), files
}

func TestASavedCaseReadsBackTheSame(t *testing.T) {
	var inputs []*Input
	for _, w := range must(embeddedCases()) {
		inputs = append(inputs, &w.Input)
	}
	for i := range uint64(500) {
		choices := gen.FromSeed(99, i)
		generate := gen.Generate
		if i%4 == 0 {
			generate = gen.GenerateTests
		}
		sample := generate(choices)
		gen.Spoil(choices, sample)
		inputs = append(inputs, FromSample(sample))
	}
	for _, text := range []string{"-- stdout --\n", "a\n\n", "a\n \n", "\n", "no end", "\xff\r\n", "\uFEFF\n"} {
		g := Budget(text, &text, nil)
		g.addSource("main.vel", text)
		inputs = append(inputs, g)
	}
	for _, g := range inputs {
		text, err := g.CaseFile("a", "two\n-- lines --")
		read, readErr := parseCaseFile("saved", text)
		if err = cmp.Or(err, readErr); err != nil || len(read) != 1 || !read[0].Agree {
			t.Fatalf("%v from\n%s", err, text)
		}
		wantSettings, wantFiles := essence(g)
		if settings, files := essence(&read[0].Input); settings != wantSettings || !maps.Equal(files, wantFiles) {
			t.Fatalf("%s\nreads back as %s\n%q\nand not as    %s\n%q", text, settings, files, wantSettings, wantFiles)
		}
	}
}
