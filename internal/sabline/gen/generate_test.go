package gen

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

// A census counts how the samples of a campaign end.
type census struct {
	*oracle
	sample  func(c *Choices) *Sample
	taken   uint64
	endings map[string]int
}

func takeCensus(t *testing.T, samples int, sample func(c *Choices) *Sample) *census {
	c := &census{oracle: startOracle(t), sample: sample, endings: map[string]int{}}
	for range samples {
		c.takeNext()
	}
	return c
}

// takeNext runs the next sample, but for one with scale, which is slow and has its own test.
func (c *census) takeNext() {
	for HasScale(FromSeed(4, c.taken)) {
		c.taken++
	}
	s := c.sample(FromSeed(4, c.taken))
	c.taken++
	checkSafety(c.T, s)
	c.endings[c.run(s).ending]++
}

// finds reports whether some sample has the ending. A few come only once in thousands, so
// it takes more samples if it must.
func (c *census) finds(ending string) bool {
	for c.endings[ending] == 0 && c.taken < 30_000 {
		c.takeNext()
	}
	return c.endings[ending] > 0
}

func TestMostProgramsRunToTheirEnd(t *testing.T) {
	const samples = 3000
	own := 0
	census := takeCensus(t, samples, func(c *Choices) *Sample {
		s := Generate(c)
		if s.Allow != nil {
			own++
		}
		return s
	})
	endings, refused := census.endings, 0
	for ending, n := range endings {
		if strings.HasPrefix(ending, "refused") {
			refused += n
		}
	}
	t.Logf("of %d programs %d were refused, %d ran to their end and %d had a budget", samples, refused, endings["ok"], own)
	if refused > samples/100 || endings["ok"] < samples*75/100 || own < samples*40/100 {
		t.Error("want at most 1% refused, 75% run to their end and 40% with a budget")
	}
	// E316 needs a lower limit on reading than a sample can ask for.
	for _, want := range strings.Fields(`E310 E311 E313 E314 E315 E317 E318 E320 E321 E322 E323 E324 E325
		E402 E403 E405 E406 E407 E408 E501 E503 E600 E601 E602 E607 E608 E609 E704 steps size invalid`) {
		if !census.finds(want) {
			t.Errorf("no program ended with %s", want)
		}
	}
}

func TestSpoiledProgramsMeetEveryCheck(t *testing.T) {
	const samples = 5000
	census := takeCensus(t, samples, func(c *Choices) *Sample {
		s := Generate(c)
		Spoil(c, s)
		return s
	})
	if endings := census.endings; endings["ok"] > samples/4 || endings["invalid"] == 0 || endings["E325"] == 0 {
		t.Errorf("too little was spoiled: %v", endings)
	}
	for _, want := range strings.Fields(`E000 E002 E100 E101 E200 E204 E300 E310 E400 E401 E402 E406 E407 E500 E501 E502 E503 E504
		E505 E506 E507 E508 E509 E510 E511 E512 E513 E514 E520 E521 E522 E523 E524 E525 E530 E540 E541 E542 E543
		E550 E551 E552 E553 E560 E561 E562 E563`) {
		if !census.finds("refused " + want) {
			t.Errorf("no program was refused with %s", want)
		}
	}
}

func TestEveryBuiltinAndKindOfNodeIsReached(t *testing.T) {
	kinds, callees := map[string]bool{}, map[string]bool{}
	for i := range uint64(2000) {
		for n := range Generate(FromSeed(5, i)).trees[0].All() {
			kinds[n.Kind] = true
			if n.Kind == "call" {
				callees[n.Text] = true
			}
		}
	}
	for kind := range shapes {
		if !kinds[kind] {
			t.Errorf("no program has a %s node", kind)
		}
	}

	var tables protocol.TablesReply
	startOracle(t).ask(protocol.Request{Op: protocol.OpTables}, nil, &tables)
	for _, b := range tables.Builtins {
		if !callees[b.Name] {
			t.Errorf("no program calls %s", b.Name)
		}
	}
	if known := slices.Compact(slices.Sorted(slices.Values(builtinNames()))); len(known) != len(tables.Builtins) {
		t.Errorf("the generator has %d builtins and the runtime %d", len(known), len(tables.Builtins))
	}
}

// checkSafety tests that s names only its own files, and can write no others.
func checkSafety(t *testing.T, s *Sample) {
	t.Helper()
	for _, f := range slices.Concat(s.Sources, s.Data) {
		if !filepath.IsLocal(f.Name) || f.Link && !filepath.IsLocal(f.Text) {
			t.Fatalf("the file %+v is outside the sample", f)
		}
	}
	if s.Allow == nil || !slices.ContainsFunc(s.Sources, func(f File) bool { return strings.Contains(f.Text, "write_file") }) {
		return
	}
	for grant := range strings.SplitSeq(*s.Allow, ",") {
		scope, _, _ := strings.Cut(strings.TrimSpace(grant), "@")
		path, writes := strings.CutPrefix(scope, "fs:write:")
		if scope == "all" || scope == "fs" || scope == "fs:write" || writes && !filepath.IsLocal(path) {
			t.Fatalf("a program that writes is granted %q", *s.Allow)
		}
	}
}

func TestSpoilingNeverWidensWrites(t *testing.T) {
	for i := range uint64(5000) {
		c := FromSeed(6, i)
		s := &Sample{Sources: []File{{Name: Entry, Text: `fn main() uses fs { write_file("out/a", 1) }`}}, Allow: new("fs:write:./out@2")}
		for range 3 {
			Spoil(c, s)
			checkSafety(t, s)
		}
	}
}

func TestTheSameChoicesGiveTheSameSample(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		index := rapid.Uint64().Draw(t, "index")
		spoiled := func() *Sample {
			c := FromSeed(7, index)
			s := Generate(c)
			Spoil(c, s)
			return s
		}
		if diff := cmp.Diff(spoiled(), spoiled(), cmpopts.IgnoreUnexported(Sample{})); diff != "" {
			t.Fatalf("the sample differs from itself:\n%s", diff)
		}
	})
}

func FuzzFromBytes(f *testing.F) {
	for b := range 32 {
		f.Add(bytes.Repeat([]byte{byte(255 - 8*b)}, 1<<16))
	}
	c := FromSeed(8, 0)
	for size := range 100 {
		data := make([]byte, size*size/4)
		for i := range data {
			data[i] = byte(max(c.below(256), c.below(1+size*2)))
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c := FromBytes(data)
		s := Generate(c)
		checkSafety(t, s)
		if size := len(s.Sources[0].Text); size == 0 || size > 1<<20 {
			t.Errorf("the program has %d bytes", size)
		}
		Spoil(c, s)
		checkSafety(t, s)
	})
}

func BenchmarkGenerate(b *testing.B) {
	b.ReportAllocs()
	for i := uint64(0); b.Loop(); i++ {
		Generate(FromSeed(1, i))
	}
}
