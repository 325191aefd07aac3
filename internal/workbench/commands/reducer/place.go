package reducer

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// place is [dialect.place], for a steady difference between two sides.
func (sy symptom) place() (place string, telling bool) {
	switch {
	case sy.breakdown != "":
		return string(sy.kind) + sy.breakdown, true
	case sy.stopped:
		return fmt.Sprintf("status: %s against %s", sy.status[0], sy.status[1]), sy.failed(0) && sy.failed(1) || len(sy.reason()) > 0
	}
	if habit := sy.habit(); habit != "" {
		return fmt.Sprintf("%s: %s", sy.stage, habit), true
	}
	return fmt.Sprintf("%s: one value against another", sy.stage), false
}

// habit describes a difference in how the sides write things, which shows whatever a
// program calls. It returns "" if they seem to have computed different things.
func (sy symptom) habit() string {
	left, right := sy.words[0], sy.words[1]
	switch {
	case sy.showsAddresses():
		return "one address against another"
	case sy.messages:
		return "one message against another"
	case strings.HasPrefix(left, "\x00") != strings.HasPrefix(right, "\x00"):
		return "a NUL byte against none"
	case !sameNumber(left, right):
		return ""
	case !strings.ContainsAny(left+right, "0123456789"):
		return "one spelling of infinity or NaN against another"
	case shapeOf(left) == shapeOf(right):
		return "a number to more digits or fewer"
	}
	return shapeOf(left) + " against " + shapeOf(right)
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

var address = regexp.MustCompile(`0x[0-9a-f]{6,}`)

func (sy symptom) showsAddresses() bool {
	return address.MatchString(sy.words[0]) && address.MatchString(sy.words[1])
}

// sameNumber reports whether two words may be one number, written in two ways: to
// more digits or fewer, or with a limit of its type in its place.
func sameNumber(left, right string) bool {
	l, leftOK := numberOf(left)
	r, rightOK := numberOf(right)
	switch {
	case !leftOK || !rightOK:
		return false
	case math.IsNaN(l) || math.IsNaN(r):
		return math.IsNaN(l) && math.IsNaN(r)
	case l == r || math.Abs(l) >= math.MaxFloat64 && math.Abs(r) >= math.MaxFloat64:
		return true
	}
	// C's %g keeps six digits, and a whole number is taken to be exact up to twelve.
	tolerance := 1e-5
	if !strings.ContainsAny(left+right, ".eE") {
		tolerance = 1e-12
	}
	return math.Abs(l-r) <= tolerance*min(math.Abs(l), math.Abs(r))
}

func numberOf(word string) (float64, bool) {
	if strings.EqualFold(strings.TrimLeft(word, "+-"), "nan") { // ParseFloat allows it no sign
		return math.NaN(), true
	}
	n, err := strconv.ParseFloat(word, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// shapeOf says how a number is written.
func shapeOf(word string) string {
	switch {
	case word == "-0" || !strings.ContainsAny(word, "0123456789"):
		return word
	case strings.ContainsAny(word, "eE"):
		return "an exponent"
	case strings.Contains(word, "."):
		return "a fraction"
	}
	return "a whole number"
}
