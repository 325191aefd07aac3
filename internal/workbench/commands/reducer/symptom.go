package reducer

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/plain"
)

// A symptom is what tells one difference between plain commands from another,
// without all that the rest of the program happens to print. Its arrays are for
// the two sides that differ.
type symptom struct {
	kind    gate.Kind
	stage   gate.Stage
	between [2]string // their names, if they have any
	// words are those that differ, in the first line that does.
	words  [2]string
	status [2]string
	// said is the words of standard error, and complaint those of them that are
	// not quoted from the program.
	said, complaint [2][]string
	// stopped says that a side failed before the outputs parted, so that the
	// difference is its failure and not what the other went on to write.
	stopped bool
	// breakdown says how the sides ended, if either gave no answer.
	breakdown string
}

var (
	numbers = regexp.MustCompile(`0x[0-9a-f]+|\d+`)
	letters = regexp.MustCompile(`[A-Za-z]+`)
	// outputWord keeps a number whole, with its sign and exponent.
	outputWord = regexp.MustCompile(`(?s)[\w.+-]+|.`)
	waited     = regexp.MustCompile(` after \S+$`)
)

// symptomOf reads a finding that has every stream among its outputs. sorted says
// that the lines of its stage are compared in any order.
func symptomOf(s specimen, sorted bool) symptom {
	f := s.Finding
	file := fileOf(s.Case)
	sy := symptom{kind: f.Kind, stage: f.Stage, between: f.Between}
	if f.Failure != "" {
		for _, account := range []string{f.Left, f.Right} {
			how, _, _ := strings.Cut(strings.ReplaceAll(account, "./"+file, ""), "\n")
			sy.breakdown += "; " + numbers.ReplaceAllString(waited.ReplaceAllString(how, ""), "N")
		}
		return sy
	}
	sy.status = [2]string{uncompiled, uncompiled} // unless a side has a status
	own := setOf(letters.FindAllString(string(s.Case.Program), -1))
	for _, o := range f.Outputs {
		for side, text := range []string{o.Left, o.Right} {
			switch o.Stage {
			case plain.Status:
				sy.status[side] = statusOf(text)
			case plain.Stderr:
				sy.said[side] = setOf(letters.FindAllString(strings.ReplaceAll(text, "./"+file, ""), -1))
				sy.complaint[side] = slices.DeleteFunc(slices.Clone(sy.said[side]), func(word string) bool { return has(own, word) })
			}
		}
	}
	if f.Stage == plain.Compile { // what the other side makes of it is beside the point
		for side, status := range sy.status {
			if status != uncompiled {
				sy.status[side] = "0"
				sy.said[side], sy.complaint[side] = nil, nil
			}
		}
	}
	left, right := f.Outputs[0].Left, f.Outputs[0].Right
	if f.Stage == plain.Stderr { // which is full of line numbers
		left, right = numbers.ReplaceAllString(left, "0"), numbers.ReplaceAllString(right, "0")
	}
	sy.words = differingWords(differingLines(left, right, sorted))
	sy.stopped = f.Stage == plain.Status || f.Stage == plain.Compile || f.Stage == plain.Stdout &&
		(sy.failed(0) && strings.HasPrefix(right, left) || sy.failed(1) && strings.HasPrefix(left, right))
	return sy
}

// uncompiled is the status of a side that did not compile the case, and so has none.
const uncompiled = "not compiled"

func statusOf(text string) string { return cmp.Or(strings.TrimSpace(text), uncompiled) }

func (sy symptom) failed(side int) bool { return sy.status[side] != "0" }

// differingLines returns the first line of each text that the other lacks: in
// that position, or anywhere if they are sorted.
func differingLines(left, right string, sorted bool) (l, r string) {
	ls, rs := slices.Collect(strings.Lines(left)), slices.Collect(strings.Lines(right))
	for len(ls)+len(rs) > 0 {
		switch inLeft, inRight := first(ls), first(rs); {
		case inLeft == inRight:
			ls, rs = ls[1:], rs[1:]
		case !sorted:
			return inLeft, inRight
		case inRight == "" || inLeft != "" && inLeft < inRight:
			l = cmp.Or(l, inLeft)
			ls = ls[1:]
		default:
			r = cmp.Or(r, inRight)
			rs = rs[1:]
		}
	}
	return l, r
}

// differingWords returns two lines without the words that both begin or end with.
// If as many are left in each, it returns only the first.
func differingWords(left, right string) [2]string {
	l, r := outputWord.FindAllString(left, -1), outputWord.FindAllString(right, -1)
	for len(l) > 0 && len(r) > 0 && l[0] == r[0] {
		l, r = l[1:], r[1:]
	}
	for len(l) > 0 && len(r) > 0 && l[len(l)-1] == r[len(r)-1] {
		l, r = l[:len(l)-1], r[:len(r)-1]
	}
	if len(l) == len(r) {
		return [2]string{first(l), first(r)}
	}
	return [2]string{strings.Join(l, ""), strings.Join(r, "")}
}

// first returns the first of texts, or "" if there is none.
func first(texts []string) string { return cmp.Or(texts...) }

// shownBy reports whether a smaller case has the same difference. Unless exact,
// it does not matter what one side wrote after the other had stopped.
func (sy symptom) shownBy(smaller symptom, exact bool) bool {
	if smaller.kind != sy.kind || smaller.stage != sy.stage || smaller.between != sy.between ||
		smaller.stopped != sy.stopped || smaller.breakdown != sy.breakdown {
		return false
	}
	for side, complaint := range smaller.complaint {
		// A traceback may grow shorter, but a new word is a new error.
		needed := sy.stopped && sy.failed(side) || sy.stage == plain.Stderr
		if needed && len(smaller.said[side]) == 0 && len(sy.complaint[side]) > 0 ||
			slices.ContainsFunc(complaint, func(word string) bool { return !has(sy.said[side], word) }) {
			return false
		}
	}
	// A failure that comes after the difference is no part of it.
	return (smaller.status == sy.status || !sy.stopped && !smaller.failed(0) && !smaller.failed(1)) &&
		(smaller.words == sy.words || sy.stopped && !exact)
}

// allowsFirst reports whether a case can have the symptom if the first side ends so.
func (sy symptom) allowsFirst(status string) bool {
	if sy.stage == plain.Compile {
		return (status == uncompiled) == sy.failed(0)
	}
	return status == sy.status[0] || status == "0" && !sy.stopped
}

// place is [dialect.place], for a steady difference between two sides.
func (sy symptom) place() (place string, telling bool) {
	switch {
	case sy.breakdown != "":
		return string(sy.kind) + sy.breakdown, true
	case sy.stopped:
		return fmt.Sprintf("status: %s against %s", sy.status[0], sy.status[1]), sy.failed(0) && sy.failed(1) || len(sy.reason()) > 0
	}
	left, right := shapeOf(sy.words[0]), shapeOf(sy.words[1])
	return fmt.Sprintf("%s: %s against %s", sy.stage, left, right), left != right && left != anyText && right != anyText
}

// reason returns the complaint of the one side that stopped, if just one did.
func (sy symptom) reason() []string {
	switch {
	case !sy.stopped || sy.failed(0) == sy.failed(1):
		return nil
	case sy.failed(0):
		return sy.complaint[0]
	}
	return sy.complaint[1]
}

const anyText = "text"

// shapeOf says how a number is written.
func shapeOf(word string) string {
	switch n, err := strconv.ParseFloat(word, 64); {
	case strings.EqualFold(strings.TrimLeft(word, "+-"), "nan"), err == nil && math.IsInf(n, 0), word == "-0":
		return word
	case err != nil:
		return anyText
	case strings.ContainsAny(word, "eE"):
		return "an exponent"
	case strings.Contains(word, "."):
		return "a fraction"
	}
	return "a whole number"
}

// setOf sorts words in place, and returns each once.
func setOf(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}

func has(set []string, word string) bool {
	_, found := slices.BinarySearch(set, word)
	return found
}
