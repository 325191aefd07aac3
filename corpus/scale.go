package corpus

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
)

// A quantity is something that can grow in a program or a run. It has a case at
// each of its sizes. docs/sabline/scale.md lists them all.
type quantity struct {
	name  string
	sizes []int
	// write gives w a program that has n of the quantity, and what must come of it.
	write func(w *casefile.Written, n int)

	// updates says that the program updates one value n times, which takes a
	// runtime that copies a time of n squared.
	updates bool
	// parsed and checked say that the file is also parsed, or checked and audited.
	parsed, checked bool
	// rerun says that it is run again at every size as it is at the first past 2^8:
	// with the limits off, and without optimisations.
	rerun bool
	// unstreamed says that the run has no audit stream, which would be very long.
	unstreamed bool
}

func quantities() []quantity {
	return slices.Concat(
		listQuantities(), mapQuantities(), nestedQuantities(), textQuantities, valueQuantities,
		jsonQuantities, codeQuantities, checkQuantities, runQuantities, effectQuantities, budgetQuantities,
	)
}

// margin is how far the size that is past a threshold lies beyond it. A number
// that wraps round to 0 or 1 often does no harm.
const margin = 37

// at returns each threshold and the sizes on either side of it.
func at(thresholds ...int) (sizes []int) {
	for _, n := range thresholds {
		sizes = append(sizes, n-1, n, n+1)
	}
	return sizes
}

// past returns a size that is past each threshold.
func past(thresholds ...int) (sizes []int) {
	for _, n := range thresholds {
		sizes = append(sizes, n+margin)
	}
	return sizes
}

// The usual sizes.
var (
	// everySize is for a quantity that costs little to make large.
	everySize = slices.Concat(at(1<<8, 1<<12, 1<<16), past(1<<8, 1<<12, 1<<16))
	// fewSizes is for one that costs more.
	fewSizes = slices.Concat(at(1<<8), past(1<<8, 1<<12, 1<<16))
	// smallSizes is for one that 2^16 of would hold up the whole check.
	smallSizes = slices.Concat([]int{1 << 8}, past(1<<8, 1<<12))
	// updateSizes is for one with updates.
	updateSizes = slices.Concat([]int{1 << 8, 1 << 12}, past(1<<8, 1<<12, 1<<16))
)

// and returns sizes and some more.
func and(sizes []int, more ...[]int) []int { return slices.Concat(sizes, slices.Concat(more...)) }

const (
	mostCopied   = 1<<8 + margin // the most updates that a runtime which copies is asked for
	tokenUpdates = 5             // what it is asked for in place of more
	noLimit      = 1 << 50       // on steps or size, which are still counted
)

func scaleCases() []Case {
	var cases []Case
	for _, q := range quantities() {
		for _, n := range slices.Sorted(slices.Values(q.sizes)) {
			cases = append(cases, Case{ID: q.id(n), Make: func() Case { return q.caseAt(n) }})
		}
	}
	return cases
}

func (q quantity) id(n int) string { return fmt.Sprintf("scale/%s/%d", q.name, n) }

func (q quantity) written(n int) *casefile.Written {
	w := casefile.New(q.id(n))
	w.Steps, w.Size = noLimit, noLimit
	q.write(w, n)
	return w
}

func (q quantity) caseAt(n int) Case {
	w := q.written(n)
	if q.updates && n > mostCopied {
		return inPlaceCase(w, q.written(tokenUpdates))
	}
	run := laws.RunTrial(&w.Input)
	if q.unstreamed {
		run.Request.Stream = false
		run.Stages, run.Laws = []gate.Stage{stage.Runs, stage.Receipts}, nil
	}
	run.Laws = append(run.Laws, w.RunLaw())
	if q.rerun || n == 1<<8+margin {
		run = laws.WithFewReruns(run)
	}
	trials := []side.Trial{run}
	if q.parsed {
		trials = append(trials, laws.ParseTrial(&w.Input))
	}
	if q.checked {
		trials = append(trials, w.ExpectedCheck())
	}
	return w.Case(w.ID, append(trials, laws.BudgetTrials(&w.Input)...)...)
}

// inPlaceCase returns a case that runs full on a side that updates in place, and
// lighter on any other. The sides are not compared: each is held to what is
// expected of the program that its receipt names.
func inPlaceCase(full, lighter *casefile.Written) Case {
	lighterDigest := []byte(digest(string(lighter.Program())))
	law := full.RunLaw()
	law.Check = func(seen gate.Observation) *gate.Breach {
		if bytes.Contains(seen[stage.Receipts], lighterDigest) {
			return lighter.RunLaw().Check(seen)
		}
		return full.RunLaw().Check(seen)
	}
	run := side.Trial{Name: "run", Request: full.RunRequest(), Laws: []gate.Law{law}}
	run.Request.Lighter = new(lighter.RunRequest())
	if full.SizeUsed == nil { // it goes as a user's run does
		run.Request.Steps, run.Request.Size = nil, nil
	}
	return Case{ID: full.ID, Program: full.Program(), Trials: []side.Trial{run}}
}

// What follows helps to write a quantity's program and its expectations.

const everyEffect = "io, env, fs, net, rand, ffi, declassify, tool"

// program gives w a program that runs body, which starts on line 1, and prints
// the reason if that fails. $N stands for n, there and in the declarations.
func program(w *casefile.Written, n int, body string, declarations ...string) {
	source := "fn work() uses " + everyEffect + " or fail {" + body + "\n}\n" + strings.Join(declarations, "\n") +
		"\nfn main() uses " + everyEffect + " { check work() { ok { } fail why { print(why) } } }\n"
	w.AddSource(side.DefaultEntry, strings.ReplaceAll(source, "$N", strconv.Itoa(n)))
}

// prints adds to what w expects on standard output: a line for each value.
func prints(w *casefile.Written, values ...any) {
	for _, v := range values {
		w.Stdout = fmt.Appendln(w.Stdout, v)
	}
}

// endsAt returns where a program ends with an error, as a case expects it.
func endsAt(code string, line int) string {
	return fmt.Sprintf("%s %s:%d", code, side.DefaultEntry, line)
}

// digest is Sabline's sha256.
func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// joined returns what part gives for each number from 0 up to n, with separators between.
func joined(n int, separator string, part func(i int) string) string {
	var b strings.Builder
	for i := range n {
		if i > 0 {
			b.WriteString(separator)
		}
		b.WriteString(part(i))
	}
	return b.String()
}

// numbered is [joined] for a template, in which # stands for the number.
func numbered(n int, separator, template string) string {
	pieces := strings.Split(template, "#")
	return joined(n, separator, func(i int) string { return strings.Join(pieces, strconv.Itoa(i)) })
}

// listed returns the written form of a list of n items.
func listed(n int, item func(i int) string) string { return "[" + joined(n, ", ", item) + "]" }

// counted returns what f gives for each number from 0 up to n.
func counted[T any](n int, f func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = f(i)
	}
	return all
}

// upTo returns the numbers from 0 up to n.
func upTo(n int) []int { return counted(n, func(i int) int { return i }) }

// mix is a function of Sabline that adds a number to a checksum, and [checksum] its
// twin. It costs a program much less than sha256 of a written form does.
const mix = "fn mix(sum: Int, n: Int) -> Int { return (sum * 31 + n + 1) % 1000000007 }"

// checksum returns what comes of mixing each number in turn into 0. None is negative.
func checksum(numbers []int) int {
	sum := 0
	for _, n := range numbers {
		sum = (sum*31 + n + 1) % 1000000007
	}
	return sum
}
