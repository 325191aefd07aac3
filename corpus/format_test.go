package corpus

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/gen"
	"lockstep/internal/sabline/side"
	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

// visible is all of an input that a side can see, wherever its files are kept.
type visible struct {
	Settings string
	Files    map[string]string
}

func visibleOf(in *side.Input) visible {
	req := in.RunRequest()
	req.Sources, req.Meet, req.Within, req.Strict = nil, in.Meet, in.Within, in.Strict
	if len(req.Args) == 0 {
		req.Args = nil
	}
	if len(req.Env) == 0 {
		req.Env = nil
	}
	for i, f := range req.Ceilings {
		req.Ceilings[i].Data = append([]byte{}, f.Data...)
	}
	files := map[string]string{}
	for _, f := range in.Files {
		files[f.Name] = f.Type.String() + string(f.Data)
	}
	for _, f := range in.Sources {
		files[f.Path] = gate.File{}.Type.String() + string(f.Data)
	}
	return visible{string(must(protocol.Marshal(req))), files}
}

func TestASavedCaseReadsBackTheSame(t *testing.T) {
	var inputs []*side.Input
	for _, w := range must(embeddedCases()) {
		inputs = append(inputs, &w.Input)
	}
	for _, text := range []string{"-- stdout --\n", "a\n\n", "a\n \n", "\n", "no end", "\xff\r\n", "\uFEFF\n"} {
		in := side.Budget(text, &text, nil)
		in.AddSource("main.vel", text)
		inputs = append(inputs, in)
	}
	for _, in := range inputs {
		expectRoundTrip(t, in)
	}
}

func TestASavedSampleReadsBackTheSame(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		choices := gen.FromSeed(99, rapid.Uint64().Draw(t, "index"))
		generate := gen.Generate
		if rapid.Bool().Draw(t, "tests") {
			generate = gen.GenerateTests
		}
		sample := generate(choices)
		gen.Spoil(choices, sample)
		expectRoundTrip(t, side.FromSample(sample))
	})
}

func expectRoundTrip(t rapid.TB, in *side.Input) {
	text, err := casefile.Format(in, "a", "two\n-- lines --")
	if err != nil {
		t.Fatal(err)
	}
	read, err := casefile.Parse("saved", text)
	if err != nil || len(read) != 1 || !read[0].Agree {
		t.Fatalf("%v from\n%s", err, text)
	}
	if diff := cmp.Diff(visibleOf(in), visibleOf(&read[0].Input)); diff != "" {
		t.Fatalf("%s\nreads back as another input:\n%s", text, diff)
	}
}
