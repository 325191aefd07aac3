//go:build unix

package plain_test

import (
	"context"
	"fmt"
	"log"

	"lockstep/gate"
	"lockstep/plain"
)

// Two commands that sort a file agree on words, and differ on numbers.
func Example() {
	cfg := gate.Config[plain.Request]{
		Left:   plain.Side{Command: []string{"sort", "{}"}},
		Right:  plain.Side{Command: []string{"sort", "-n", "{}"}},
		Stages: plain.Stages(),
		Lively: plain.Lively,
	}
	cases := []plain.Case{
		plain.NewCase("words.txt", []byte("pear\napple\n"), nil),
		plain.NewCase("numbers.txt", []byte("9\n10\n"), nil),
	}

	result := gate.Check(context.Background(), cfg, cases)

	fmt.Println(result.Verdict)
	for _, f := range result.Findings {
		fmt.Printf("%s, %s: %q against %q\n", f.Case, f.Stage, f.Outputs[0].Left, f.Outputs[0].Right)
	}
	// Output:
	// red
	// numbers.txt, stdout: "10\n9\n" against "9\n10\n"
}

// One file holds many cases, and a new case is derived from one of them.
func ExampleSuite() {
	suite := plain.Suite{
		Dir:   "testdata",
		Cases: []string{"**/*.txt"},
		Split: `(?m)^(?P<name>\w+): (?P<program>.*) < (?P<stdin>.*)$`,
	}
	cases, notes, err := suite.Load()
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range cases {
		fmt.Printf("%s, at %s: %s\n", c.ID, c.Location, c.Program)
	}
	fmt.Println(notes[0])

	smaller := plain.Derive(cases[0], "smaller", []byte("1"), nil)
	fmt.Println(smaller.ID, "stems from", plain.Origin(smaller))
	// Output:
	// sums.txt#add, at sums.txt:2: . + 1
	// sums.txt#double, at sums.txt:3: . * 2
	// 1 line matched nothing in [split], not counting blank ones: sums.txt:1
	// smaller stems from sums.txt#add
}
