//go:build unix

package plain_test

import (
	"context"
	"fmt"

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
