package gate

// A Fate is what the gate made of a fault that was put in on purpose.
type Fate string

// The fates.
const (
	Caught     Fate = "caught"     // the gate turned red, as it should
	Survived   Fate = "survived"   // the gate stayed green
	TimedOut   Fate = "timed-out"  // a side hung
	Unbuilt    Fate = "unbuilt"    // the patched source does not build
	Misapplied Fate = "misapplied" // the patch fits nowhere, or twice
	Misjudged  Fate = "misjudged"  // the gate was red for the wrong reason, or could not judge
)

// An Injection is a named fault, and what came of it. Any fate but [Caught] is
// a failure.
type Injection struct {
	Name  string `json:"name"`
	Fault string `json:"fault"` // in a sentence
	Stage Stage  `json:"stage"` // that must catch it
	// Sides names what the patch changes: one side, or both.
	Sides []string `json:"sides"`
	Fate  Fate     `json:"fate"`
	// Case is the one that caught it.
	Case string `json:"case,omitzero"`
	// Detail says how it was caught, or why it was not.
	Detail string `json:"detail,omitzero"`
}

// A Mutant is a mechanical change to a side's source, and what came of it.
type Mutant struct {
	ID   string `json:"id"`
	Kind string `json:"kind"` // such as "boundary"
	File string `json:"file"`
	Line int    `json:"line"`
	Diff string `json:"diff"` // unified
	// Fate is TimedOut only if the unchanged side finishes the same case well
	// inside the limit. Any other timeout is Misjudged.
	Fate   Fate   `json:"fate"`
	Case   string `json:"case,omitzero"`
	Stage  Stage  `json:"stage,omitzero"`
	Detail string `json:"detail,omitzero"`
}

// A Mutation is a sample of mutants.
type Mutation struct {
	// Population is how many mutants there were to choose from.
	Population int `json:"population"`
	// Least is the score, in per cent, below which the verdict is red.
	Least   float64  `json:"least"`
	Mutants []Mutant `json:"mutants"`
	// Sizes, if set, is a second sample, of mutants that show only past a size. It has
	// a score of its own, and no part in this one.
	Sizes *Mutation `json:"sizes,omitzero"`
}

// FallsShort reports whether the score of m, or of its Sizes, is below the least
// allowed. A sample of no mutants has no score.
func (m *Mutation) FallsShort() bool {
	return m != nil && (len(m.Mutants) > 0 && m.Score() < m.Least || m.Sizes.FallsShort())
}

// joined returns m, which may be nil, with the mutants of another shard.
func (m *Mutation) joined(shard *Mutation) *Mutation {
	if shard == nil {
		return m
	}
	if m == nil {
		m = &Mutation{Population: shard.Population, Least: shard.Least}
	}
	m.Mutants = append(m.Mutants, shard.Mutants...)
	m.Sizes = m.Sizes.joined(shard.Sizes)
	return m
}

// Count returns how many mutants met a fate.
func (m *Mutation) Count(fate Fate) (n int) {
	for _, mutant := range m.Mutants {
		if mutant.Fate == fate {
			n++
		}
	}
	return n
}

// Score returns the per cent of the mutants that built which were caught or
// timed out. It is 0 if none built.
func (m *Mutation) Score() float64 {
	return 100 * float64(m.Count(Caught)+m.Count(TimedOut)) / float64(max(1, len(m.Mutants)-m.Count(Unbuilt)))
}

// A Release is the evidence for releasing a commit.
type Release struct {
	Commit string `json:"commit"`
	// Against is the earlier release as it was named, and AgainstCommit what that meant.
	Against       string `json:"against"`
	AgainstCommit string `json:"against_commit"`
	// Digests are those of the binaries and the corpus.
	Digests []Digest `json:"digests"`
	Steps   []Step   `json:"steps"`
}

// A Digest is the SHA-256 of something that a release was judged with.
type Digest struct {
	Of     string `json:"of"`
	SHA256 string `json:"sha256"`
}

// A Step is one part of a release's evidence.
type Step struct {
	Name string `json:"name"`
	// Skipped says why there is no Result.
	Skipped string  `json:"skipped,omitzero"`
	Result  *Result `json:"result,omitzero"`
}

// failed reports whether r holds any reason to be red.
func (r *Result) failed() bool {
	for _, injection := range r.Injections {
		if injection.Fate != Caught {
			return true
		}
	}
	return len(r.Findings) > 0 || r.Mutation.FallsShort()
}
