package fuzz_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/plain"
)

// A filter is a side that needs no process: it prints a function of the case's
// file. A real one would be a plain.Side.
type filter func(ctx context.Context, program string) string

func (f filter) Start(context.Context) (gate.Session[plain.Request], error) { return f, nil }
func (f filter) Identity() gate.Identity                                    { return gate.Identity{Name: "filter"} }
func (f filter) Close() error                                               { return nil }

func (f filter) Observe(ctx context.Context, dir string, r plain.Request) (gate.Observation, error) {
	program, err := os.ReadFile(filepath.Join(dir, r.File))
	if err != nil {
		return nil, err
	}
	printed := f(ctx, string(program))
	if printed == "" && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return gate.Observation{plain.Stdout: []byte(printed), plain.Status: []byte("0\n")}, nil
}

// capitals has two ways to write a text in capitals, which differ on a digraph.
func capitals() gate.Config[plain.Request] {
	return gate.Config[plain.Request]{
		Left:   filter(func(_ context.Context, text string) string { return strings.ToUpper(text) }),
		Right:  filter(func(_ context.Context, text string) string { return strings.ToTitle(text) }),
		Stages: plain.Stages(),
	}
}

func ExampleNewPlainReducer() {
	ctx := context.Background()
	reducer, err := fuzz.NewPlainReducer(capitals())
	if err != nil {
		log.Fatal(err)
	}
	defer reducer.Close()

	found, err := reducer.Judge(ctx, plain.NewCase("words.txt", []byte("one\ntwo ǆ three\nfour\n"), nil))
	if err != nil {
		log.Fatal(err)
	}
	small, _ := reducer.Reduce(ctx, *found)
	fmt.Printf("%s", small.Case.Program)
	// Output: ǆ
}

// A campaign over a generator's programs reports their one fault once.
func ExampleCampaign_Run() {
	cfg := capitals()
	reducer, err := fuzz.NewPlainReducer(cfg)
	if err != nil {
		log.Fatal(err)
	}
	defer reducer.Close()
	out, err := os.MkdirTemp("", "findings-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(out)
	campaign, err := fuzz.Start(cfg, reducer, out, func(path string) string { return "gate check " + path })
	if err != nil {
		log.Fatal(err)
	}

	generate := func(_ context.Context, seed int32) ([]byte, error) {
		letters := []string{"a", "é", "ǆ"}
		return fmt.Appendf(nil, "line %d\n%s\n", seed, letters[seed%3]), nil
	}
	newCase := func(id string, program []byte) plain.Case { return plain.NewCase(id+".txt", program, nil) }
	result := campaign.Run(context.Background(), fuzz.Plan{Seed: 1, Cases: 30}, fuzz.Printed(generate, newCase))
	fmt.Println(result.Verdict, "after", result.Cases, "cases")
	for _, f := range result.Findings {
		fmt.Print(f.Program)
	}
	// Output:
	// red after 30 cases
	// ǆ
}
