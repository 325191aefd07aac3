package reducer

import (
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/plain"
)

// A run is what one side did.
type run struct{ stdout, stderr, status string }

func wrote(line string) run { return run{stdout: line + "\n", status: "0"} }

func symptomBetween(program string, left, right run) symptom {
	return symptomOf(specimen{
		Case: plain.NewCase("a.x", []byte(program), nil),
		Finding: gate.Finding{Kind: gate.Difference, Stage: plain.Stdout, Outputs: []gate.Output{
			{Stage: plain.Stdout, Left: left.stdout, Right: right.stdout},
			{Stage: plain.Status, Left: left.status, Right: right.status},
			{Stage: plain.Stderr, Left: left.stderr, Right: right.stderr},
		}},
	}, false)
}

func TestHabitsOfWritingAreToldFromValues(t *testing.T) {
	const values = "one value against another"
	for _, c := range []struct{ left, right, want string }{
		{"1e+15", "1000000000000000", "an exponent against a whole number"},
		{"1.23457e+09", "1234567890", "an exponent against a whole number"},
		{"0.8414709848079", "0.8414709848078965", "a number to more digits or fewer"},
		{"-0", "0", "-0 against a whole number"},
		{"-nan", "NaN", "one spelling of infinity or NaN against another"},
		{"inf", "+Inf", "one spelling of infinity or NaN against another"},
		{"table: 0x55d0c0de01", "table: 0xc000123456", "one address against another"},
		{"nil\tIllegal seek", "nil\tseek: illegal seek", "one message against another"},
		{"ab", "ab\x00c", "a NUL byte against none"},
		{"1000001", "1000002", values},
		{"1e+31", "0", values},
		{"nan", "nil", values},
		{"HELLO WORLD", "hello world", values},
		{"true", "false\tbad argument", values},
	} {
		place, telling := symptomBetween(`say(seek("hello world"))`, wrote(c.left), wrote(c.right)).place()
		if place != "stdout: "+c.want || telling == (c.want == values) {
			t.Errorf("%q against %q is at %q, telling %v; want %q", c.left, c.right, place, telling, c.want)
		}
	}
}

func TestAnErrorOnStandardOutputIsAnError(t *testing.T) {
	noisy := run{stdout: "1\n./a.x:2: number expected, got table\n", status: "1"}
	for _, c := range []struct {
		other         run
		place, reason string
	}{
		{wrote("1\n2"), "status: 0 against 1", "expected number"},
		{run{"1\n", "wrong\n", "1"}, "status: 1 against 1", ""},
		{wrote("9\n2"), "stdout: one value against another", ""},
		{run{"1\n2\n", "", "1"}, "stdout: one value against another", ""},
	} {
		sy := symptomBetween("f()", c.other, noisy)
		if place, _ := sy.place(); place != c.place || strings.Join(sy.reason(), " ") != c.reason {
			t.Errorf("against %q it is at %q, for %q; want %q, for %q", c.other, place, sy.reason(), c.place, c.reason)
		}
	}
}
