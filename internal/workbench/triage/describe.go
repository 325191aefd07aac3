package triage

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lockstep/gate"
)

// The stages of plain commands that say how a run ended.
const (
	stdout  gate.Stage = "stdout"
	stderr  gate.Stage = "stderr"
	status  gate.Stage = "status"
	compile gate.Stage = "compile"
)

// nothing is what a finding has for a side whose output had ended.
const nothing = "(nothing)"

// describe returns the title of a failure's group. The best evidence of a cause
// is the message of a side that failed alone, and the next best is the way in
// which the first values differ.
func describe(failure Failure) string {
	f := failure[0]
	switch f.Kind {
	case gate.Difference:
	case gate.Breakdown:
		return f.Summary + suffix(": ", template(crashMessage(f)))
	case gate.Inconclusive:
		return f.Summary + suffix(": ", template(f.Left))
	case gate.Breached:
		return fmt.Sprintf("%s: %s%s", f.Stage, f.Summary, suffix(", at ", placeOf(f)))
	default:
		return fmt.Sprintf("%s: %s", f.Stage, f.Summary)
	}
	if side, ok := failedFirst(f); ok {
		return fmt.Sprintf("an error on %s%s: %s", SideLabels(f)[side], otherSides(f, side), failureMessage(f, side))
	}
	return fmt.Sprintf("%s%s: %s", f.Stage, suffix(", ", split(f)), contrast(f))
}

// suffix returns text after a separator, or nothing if there is no text.
func suffix(separator, text string) string {
	if text == "" {
		return ""
	}
	return separator + text
}

// split says which sides agree, if there are three or more.
func split(f gate.Finding) string {
	if len(slices.Concat(f.Groups...)) < 3 {
		return ""
	}
	var groups []string
	for _, group := range f.Groups {
		groups = append(groups, strings.Join(group, " and "))
	}
	return strings.Join(groups, " against ")
}

// otherSides names the side that did not fail, if there is more than one it could be.
func otherSides(f gate.Finding, failed int) string {
	if split(f) == "" {
		return ""
	}
	return " but not " + SideLabels(f)[1-failed]
}

// wrote returns what the left and the right of f wrote in a stage, if f shows it.
// The last such output is the one that no policy has touched.
func wrote(f gate.Finding, stage gate.Stage) [2]string {
	for _, o := range slices.Backward(f.Outputs) {
		if o.Stage == stage {
			return [2]string{o.Left, o.Right}
		}
	}
	return [2]string{}
}

// failedFirst returns the side that stopped with an error where the other went on.
func failedFirst(f gate.Finding) (side int, ok bool) {
	var failed [2]bool
	for side := range failed {
		exit := strings.TrimSpace(wrote(f, status)[side])
		failed[side] = exit != "" && exit != "0"
		if f.Stage == compile {
			failed[side] = strings.HasPrefix(wrote(f, compile)[side], "failed")
		}
	}
	for side, value := range [2]string{f.Left, f.Right} {
		if failed[side] && (!failed[1-side] || f.Stage == stdout && value == nothing) {
			return side, true
		}
	}
	return 0, false
}

// failureMessage returns the template of the error with which a side stopped.
func failureMessage(f gate.Finding, side int) string {
	errors := wrote(f, stderr)
	message := errorLine(errors[side], errors[1-side])
	if message == "" {
		outputs := wrote(f, stdout)
		message = errorLine(outputs[side], outputs[1-side])
		if !isMessage(message) {
			return "no message"
		}
	}
	// Every assertion fails in the same words, so only its text tells one from another.
	if line := lineNamed(f, message); line > 0 && strings.Contains(strings.ToLower(message), "assert") {
		return template(message) + " " + clip(strings.TrimSpace(strings.Split(f.Program, "\n")[line-1]))
	}
	return template(message)
}

// crashMessage returns the first line of what is known of a side's breakdown.
func crashMessage(f gate.Finding) string {
	account := f.Left
	if account == "answered" {
		account = f.Right
	}
	_, details, _ := strings.Cut(account, ": ")
	return errorLine(details, "")
}

// contrast says how the values of a difference differ. Where that does not all
// but name a cause, it gives the kinds of value and their place.
func contrast(f gate.Finding) string {
	left, right := differingParts(f.Left, f.Right)
	switch {
	case f.Stage == status:
		return left + " against " + right
	case withoutSpace(left) == withoutSpace(right):
		return "only white space differs"
	case isReordered(f.Outputs):
		return "the same words in another order"
	case withoutNumbers(left) == withoutNumbers(right):
		return numberContrast(left, right, placeOf(f))
	case isMessage(left) && isMessage(right):
		return "an error is worded differently"
	case strings.EqualFold(left, right):
		return "only the case of letters differs"
	case isMessage(left):
		return quoted(left) + " against a value"
	case isMessage(right):
		return "a value against " + quoted(right)
	}
	return cmp.Or(punctuationContrast(left, right), kindOf(left)+" against "+kindOf(right)+suffix(", at ", placeOf(f)))
}

// differingParts narrows two JSON strings of several lines to the first line that differs.
func differingParts(left, right string) (string, string) {
	for {
		a, restA, moreA := strings.Cut(left, `\n`)
		b, restB, moreB := strings.Cut(right, `\n`)
		if a != b || !moreA || !moreB {
			return a, b
		}
		left, right = restA, restB
	}
}

func withoutSpace(s string) string {
	return strings.Join(strings.Fields(strings.TrimSuffix(s, " (and no line feed)")), "")
}

func isMessage(s string) bool { return strings.Contains(s, " ") && errorWord.MatchString(s) }

// quoted returns the template of a message that a side wrote as a value.
func quoted(message string) string {
	return "“" + template(strings.Trim(strings.ReplaceAll(message, `\"`, `"`), `"`)) + "”"
}

// isReordered reports whether the first output has the same words on both sides,
// though not in the same order.
func isReordered(outputs []gate.Output) bool {
	if len(outputs) == 0 {
		return false
	}
	left, right := words(outputs[0].Left), words(outputs[0].Right)
	if slices.Equal(left, right) {
		return false
	}
	slices.Sort(left)
	slices.Sort(right)
	return slices.Equal(left, right)
}

func words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// punctuationContrast describes texts that have the same words and no number, as
// "inf" and "+Inf" do.
func punctuationContrast(left, right string) string {
	if len(words(left)) == 0 || numeral.MatchString(left) || !slices.EqualFunc(words(left), words(right), strings.EqualFold) {
		return ""
	}
	return "only punctuation differs"
}

var numeral = regexp.MustCompile(`[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

// closeEnough is the relative distance within which rounding could part two numbers.
const closeEnough = 1e-5

func withoutNumbers(s string) string { return numeral.ReplaceAllString(s, "0") }

// numberContrast describes texts that differ only in their numbers, by the first that does.
func numberContrast(left, right, place string) string {
	rights := numeral.FindAllString(right, -1)
	for i, a := range numeral.FindAllString(left, len(rights)) {
		b := rights[i]
		if a == b {
			continue
		}
		x, _ := strconv.ParseFloat(a, 64) // the only error is of range, which gives an infinity
		y, _ := strconv.ParseFloat(b, 64)
		switch {
		case x == y && significantDigits(a) == significantDigits(b):
			return "a number is spelt differently"
		case math.Abs(x-y) <= closeEnough*min(math.Abs(x), math.Abs(y)):
			return "a number differs in its last digits"
		}
		break
	}
	return "a number against a number" + suffix(", at ", place)
}

func significantDigits(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "+-0")
}

// kindOf says what sort of value a side wrote.
func kindOf(value string) string {
	switch {
	case value == nothing:
		return "nothing"
	case slices.Contains([]string{"true", "false", "null", "nil", "(an empty line)"}, value):
		return value
	case value != "" && numeral.FindString(value) == value:
		return "a number"
	case strings.HasPrefix(value, "["):
		return "a list"
	case strings.HasPrefix(value, "{"):
		return "an object"
	}
	return "a text"
}

var (
	linePrefix = regexp.MustCompile(`^line \d+(, |$)`)
	listIndex  = regexp.MustCompile(`\[\d+\]`)
)

// placeOf returns where f is in its stage, without what varies from case to
// case: the line, the indexes, and the way down to a deeply nested value.
func placeOf(f gate.Finding) string {
	steps := strings.Split(listIndex.ReplaceAllString(linePrefix.ReplaceAllString(f.At, ""), "[]"), ".")
	if len(steps) > 3 {
		steps = []string{"..." + steps[len(steps)-1]}
	}
	return strings.Join(steps, ".")
}
