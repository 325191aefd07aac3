package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"lockstep/gate"
)

// missed counts the injections that were not caught.
func missed(injections []gate.Injection) (n int) {
	for _, injection := range injections {
		if injection.Fate != gate.Caught {
			n++
		}
	}
	return n
}

// missedFirst returns the injections with those that were not caught in front.
func missedFirst(injections []gate.Injection) []gate.Injection {
	var missed, caught []gate.Injection
	for _, injection := range injections {
		if injection.Fate == gate.Caught {
			caught = append(caught, injection)
		} else {
			missed = append(missed, injection)
		}
	}
	return append(missed, caught...)
}

func injectionCounts(injections []gate.Injection) string {
	n := missed(injections)
	return fmt.Sprintf("%s, %d caught, %d missed", count(len(injections), "fault"), len(injections)-n, n)
}

// injectionOutcome says which case caught a fault, or why none did.
func injectionOutcome(i gate.Injection) string {
	if i.Fate != gate.Caught {
		return joined(": ", string(i.Fate), i.Detail)
	}
	return joined("; ", joined(", at ", "red in the "+string(i.Stage), i.Case), i.Detail)
}

// A sample is mutants that have one score.
type sample struct {
	*gate.Mutation
	// Prefix is "size " for size mutants, and goes before "mutants" and "score".
	Prefix string
	// Title and Anchor are those of its section.
	Title, Anchor string
}

// samples returns those that a result has. Size mutants may have been drawn alone.
func samples(m *gate.Mutation) (all []sample) {
	if m == nil {
		return nil
	}
	if len(m.Mutants) > 0 || m.Sizes == nil {
		all = append(all, sample{m, "", "Mutants", "mutation"})
	}
	if m.Sizes != nil && (len(m.Sizes.Mutants) > 0 || len(all) == 0) {
		all = append(all, sample{m.Sizes, "size ", "Size mutants", "size-mutation"})
	}
	return all
}

func mutantCounts(m *gate.Mutation) string {
	return fmt.Sprintf("%d of %d tried; %d caught, %d timed out, %d survived, %d did not build",
		len(m.Mutants), m.Population, m.Count(gate.Caught), m.Count(gate.TimedOut), m.Count(gate.Survived), m.Count(gate.Unbuilt)) +
		ifAny(", %d misapplied", m.Count(gate.Misapplied)) + ifAny(", %d misjudged", m.Count(gate.Misjudged))
}

// score rounds down, so that a score which falls short never reads as enough.
func score(m *gate.Mutation) string {
	return fmt.Sprintf("%.1f%% of those that built; the least allowed is %g%%", math.Floor(m.Score()*10+1e-9)/10, m.Least)
}

// survivors returns the mutants that count against the score, by file and line.
func survivors(m *gate.Mutation) []gate.Mutant {
	mutants := slices.DeleteFunc(slices.Clone(m.Mutants), func(mutant gate.Mutant) bool {
		return mutant.Fate == gate.Caught || mutant.Fate == gate.TimedOut || mutant.Fate == gate.Unbuilt
	})
	slices.SortStableFunc(mutants, func(a, b gate.Mutant) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return mutants
}

// A mutatedFile is a file in which some mutants survived.
type mutatedFile struct {
	Name      string
	Built     int // how many of its mutants did
	Survivors []gate.Mutant
	Earlier   int // how many survivors the files before it have
}

// Tally says how many of the file's mutants survived.
func (f mutatedFile) Tally() string {
	return fmt.Sprintf("%d of %d not caught", len(f.Survivors), f.Built)
}

// Unfolded reports whether a page shows the diff of the file's survivor i at once.
func (f mutatedFile) Unfolded(i int) bool { return f.Earlier+i < 20 }

func survivorsByFile(m *gate.Mutation) (files []mutatedFile) {
	built := map[string]int{}
	for _, mutant := range m.Mutants {
		if mutant.Fate != gate.Unbuilt {
			built[mutant.File]++
		}
	}
	for i, mutant := range survivors(m) {
		if i == 0 || files[len(files)-1].Name != mutant.File {
			files = append(files, mutatedFile{Name: mutant.File, Built: built[mutant.File], Earlier: i})
		}
		last := &files[len(files)-1]
		last.Survivors = append(last.Survivors, mutant)
	}
	return files
}

func mutantTitle(m gate.Mutant) string {
	return joined(": ", fmt.Sprintf("%s %s at %s:%d (%s)", m.Fate, m.ID, m.File, m.Line, m.Kind), m.Detail)
}

func releaseFacts(release *gate.Release) []fact {
	against := release.Against
	if release.AgainstCommit != against {
		against += " (" + release.AgainstCommit + ")"
	}
	facts := []fact{{"commit", release.Commit}, {"against", against}}
	for _, digest := range release.Digests {
		facts = append(facts, fact{"SHA-256", digest.SHA256 + "  " + digest.Of})
	}
	return nonEmpty(facts...)
}

// stepOutcome gives a step's verdict, its seed and its counts.
func stepOutcome(step gate.Step) string {
	r := step.Result
	if r == nil {
		return joined(": ", "skipped", step.Skipped)
	}
	parts := []string{verdictLine(r)}
	if r.Seed != nil {
		parts = append(parts, fmt.Sprint("seed ", *r.Seed))
	}
	if r.Totals != (gate.Tally{}) {
		parts = append(parts, count(r.Cases, "case")+", "+totalCounts(r.Totals))
	}
	if len(r.Injections) > 0 {
		parts = append(parts, injectionCounts(r.Injections))
	}
	for _, s := range samples(r.Mutation) {
		parts = append(parts, mutantCounts(s.Mutation))
	}
	return joined("; ", parts...)
}

// withSteps returns r with the findings and injections of its steps among its
// own, so that no format can show a red release without the cause.
func withSteps(r *gate.Result) *gate.Result {
	if r.Release == nil {
		return r
	}
	all := *r
	all.Findings, all.Injections = slices.Clip(r.Findings), slices.Clip(r.Injections)
	listed := map[string]bool{}
	for _, f := range r.Findings {
		listed[f.ID] = true
	}
	for _, step := range r.Release.Steps {
		if step.Result == nil {
			continue
		}
		for _, f := range step.Result.Findings {
			if !listed[f.ID] {
				all.Findings = append(all.Findings, f)
			}
		}
		if len(r.Injections) == 0 {
			all.Injections = append(all.Injections, step.Result.Injections...)
		}
	}
	return &all
}
