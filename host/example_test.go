package host_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"time"

	"lockstep/host"
	"lockstep/protocol"
	"lockstep/runtimes"
)

// One run, in a runtime that this program carries inside itself. Its main must
// begin with runtimes.ServeIfChild().
func Example() {
	ctx := context.Background()
	command, err := runtimes.Command(runtimes.Fast)
	if err != nil {
		log.Fatal(err)
	}
	runtime, err := host.Start(ctx, command...)
	if err != nil {
		log.Fatal(err)
	}
	defer runtime.Close()

	const source = `fn main() uses io, clock {
		print("hello, " + read_line())
		print(now())
	}`
	program := host.Program{Dir: os.TempDir(), Entry: protocol.File{Path: "hello.vel", Data: []byte(source)}}
	result, err := runtime.Run(ctx, program, host.Options{
		Budget: host.Budget{Allow: new("io")},
		Limits: host.Limits{Timeout: time.Minute},
		Stdin:  strings.NewReader("moon"), Stdout: os.Stdout,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Problems[0].Code, "at line", result.Problems[0].Line)
	// Output:
	// hello, moon
	// 1 E310 at line 3
}

// Runs at the same time, each with a budget of its own.
func ExamplePool() {
	ctx := context.Background()
	command, err := runtimes.Command(runtimes.Fast)
	if err != nil {
		log.Fatal(err)
	}
	pool, err := host.NewPool(ctx, host.PoolOptions{Size: 2}, command...)
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Close()

	const source = `fn main() uses io, rand { print(random(6)) }`
	program := host.Program{Dir: os.TempDir(), Entry: protocol.File{Path: "die.vel", Data: []byte(source)}}
	budgets := []string{"io,rand", "io", "rand"}
	statuses := make([]int, len(budgets))
	var runs sync.WaitGroup
	for i, allow := range budgets {
		runs.Go(func() {
			result, err := pool.Run(ctx, program, host.Options{Budget: host.Budget{Allow: &allow}})
			if err != nil {
				log.Fatal(err)
			}
			statuses[i] = result.Status
		})
	}
	runs.Wait()
	fmt.Println(statuses)
	// Output: [0 1 1]
}

func ExampleOptions_tool() {
	ctx := context.Background()
	command, err := runtimes.Command(runtimes.Fast)
	if err != nil {
		log.Fatal(err)
	}
	runtime, err := host.Start(ctx, command...)
	if err != nil {
		log.Fatal(err)
	}
	defer runtime.Close()

	const source = `fn main() uses io, tool {
		check tool("weather", "{}") { ok sky { print(sky) } fail why { print(why) } }
	}`
	program := host.Program{Dir: os.TempDir(), Entry: protocol.File{Path: "sky.vel", Data: []byte(source)}}
	_, err = runtime.Run(ctx, program, host.Options{
		Budget: host.Budget{
			Allow:    new("io,tool:weather@1"),
			Manifest: &protocol.File{Path: "tools.json", Data: []byte(`{"schema": "sabline.tools/1", "tools": {"weather": {}}}`)},
		},
		Tool: func(_ context.Context, call protocol.ToolCall) (string, error) {
			return fmt.Sprintf(`{"id": %d, "result": "clear"}`, call.ID), nil
		},
		Stdout: os.Stdout,
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: clear
}
