//go:build unix

package injections_test

import (
	"context"
	"fmt"
	"log"

	"lockstep/injections"
)

// The pair in testdata/doubling is two shell scripts that double a number. Its
// cases catch one of its two faults, and so lack a case for the other.
func ExampleRun() {
	pair, err := injections.Open("testdata/doubling")
	if err != nil {
		log.Fatal(err)
	}
	faults, err := injections.Load(pair)
	if err != nil {
		log.Fatal(err)
	}
	result := injections.Run(context.Background(), pair, faults, injections.Options{})
	fmt.Println(result.Verdict)
	for _, i := range result.Injections {
		fmt.Printf("%s: %s\n", i.Name, i.Fate)
	}
	// Output:
	// red
	// drops-the-sign: survived
	// squares: caught
}
