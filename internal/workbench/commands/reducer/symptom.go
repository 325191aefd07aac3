package reducer

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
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
	// messages says that both the lines that differ are in the sides' own words.
	messages bool
}

var (
	numbers = regexp.MustCompile(`0x[0-9a-f]+|\d+`)
	letters = regexp.MustCompile(`[A-Za-z]+`)
	// outputWord keeps a number whole, with its sign and exponent.
	outputWord = regexp.MustCompile(`(?s)[\w.+-]+|.`)
	twoWords   = regexp.MustCompile(`[A-Za-z]{2,} [A-Za-z]{2,}`)
	// culprit matches where an error says what it was given, which varies for one fault.
	culprit = regexp.MustCompile(`\bgot (?:no )?\w+`)
	waited  = regexp.MustCompile(` after \S+$`)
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
	hear := func(side int, message string) {
		message = culprit.ReplaceAllString(strings.ReplaceAll(message, "./"+file, ""), "")
		sy.said[side] = setOf(letters.FindAllString(message, -1))
		sy.complaint[side] = slices.DeleteFunc(slices.Clone(sy.said[side]), func(word string) bool { return has(own, word) })
	}
	for _, o := range f.Outputs {
		for side, text := range []string{o.Left, o.Right} {
			switch o.Stage {
			case plain.Status:
				sy.status[side] = statusOf(text)
			case plain.Stderr:
				hear(side, text)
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
	texts := [2]string{f.Outputs[0].Left, f.Outputs[0].Right}
	if side, ok := sy.complainsInItsOutput(); ok {
		var message string
		texts[side], message = cutError(texts[side], texts[1-side], file)
		hear(side, message)
	}
	left, right := texts[0], texts[1]
	if f.Stage == plain.Stderr { // which is full of line numbers
		left, right = numbers.ReplaceAllString(left, "0"), numbers.ReplaceAllString(right, "0")
	}
	leftLine, rightLine := differingLines(left, right, sorted)
	sy.words = differingWords(leftLine, rightLine)
	sy.messages = f.Stage == plain.Stdout && isMessage(leftLine, s.Case) && isMessage(rightLine, s.Case)
	sy.stopped = f.Stage == plain.Status || f.Stage == plain.Compile || f.Stage == plain.Stdout &&
		(sy.failed(0) && strings.HasPrefix(right, left) || sy.failed(1) && strings.HasPrefix(left, right))
	return sy
}

// complainsInItsOutput returns a side that seems to have written its error to standard
// output: it failed with nothing on standard error, which the other side did not.
func (sy symptom) complainsInItsOutput() (side int, ok bool) {
	mute := func(side int) bool { return sy.failed(side) && len(sy.said[side]) == 0 }
	if mute(1) {
		side = 1
	}
	return side, sy.stage == plain.Stdout && mute(0) != mute(1)
}

// cutError cuts such a side's output before its error. That begins with the first line
// to name the case's file, or else the first that the other side's output lacks.
func cutError(output, other, file string) (before, message string) {
	at := strings.Index(output, "./"+file)
	if at < 0 {
		at = 0
		for at < min(len(output), len(other)) && output[at] == other[at] {
			at++
		}
	}
	at = strings.LastIndexByte(output[:at], '\n') + 1
	return output[:at], output[at:]
}

// isMessage reports whether a line names the case's file, or has prose that is not the
// case's own: two words together, of which the case lacks one.
func isMessage(line string, c plain.Case) bool {
	own := bytes.ToLower(slices.Concat(c.Program, c.Input))
	foreign := func(word string) bool { return !bytes.Contains(own, []byte(strings.ToLower(word))) }
	return strings.Contains(line, "./"+fileOf(c)) || slices.ContainsFunc(twoWords.FindAllString(line, maxPairs), func(pair string) bool {
		return slices.ContainsFunc(strings.Fields(pair), foreign)
	})
}

// maxPairs is how far into a line isMessage looks.
const maxPairs = 10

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

// setOf sorts words in place, and returns each once.
func setOf(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}

func has(set []string, word string) bool {
	_, found := slices.BinarySearch(set, word)
	return found
}
