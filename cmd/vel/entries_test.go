package main

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"lockstep/host"
	"lockstep/internal/testing/testenv"
	"lockstep/runtimes"
)

// marker leaves a file behind, whether it is run or tested.
const marker = `
fn main() uses fs { write_file("out/mark", "ran") }
fn test_marks() -> Bool uses fs { write_file("out/mark", "ran") return true }`

const markerBudget = "fs:write:out"

// An entry is one way to start marker under markerBudget. It returns all that it
// was told, and whether that was success.
type entry func(p *place, runtime string) (said string, ok bool)

func commandEntry(words string) entry {
	return func(p *place, runtime string) (string, bool) {
		status, stdout, stderr := p.run(append(strings.Fields(words), "--runtime", runtime)...)
		return stdout + stderr, status == 0
	}
}

type runner interface {
	Run(context.Context, host.Program, host.Options) (*host.Result, error)
}

func libraryEntry(start func(p *place, command []string) runner) entry {
	return func(p *place, runtime string) (string, bool) {
		command, err := runtimes.Command(runtime)
		p.must(err)
		p.Chdir(p.dir)
		program, err := host.Load("marker.vel")
		p.must(err)
		result, err := start(p, command).Run(p.Context(), program, host.Options{Budget: host.Budget{Allow: new(markerBudget)}})
		p.must(err)
		return fmt.Sprint(result.Problems), result.Status == 0
	}
}

func doorEntry(open func(p *place, flags ...string) door) entry {
	return func(p *place, runtime string) (string, bool) {
		reply := open(p, "--runtime", runtime, "--max-allow", markerBudget)("run", request{"source": marker, "allow": markerBudget})
		return reply.Message, reply.Reason == "" && reply.Status == 0
	}
}

var entries = map[string]entry{
	"serve":  doorEntry(httpDoor),
	"mcp":    doorEntry(mcpDoor),
	"run":    commandEntry("run marker.vel --allow " + markerBudget),
	"test":   commandEntry("test marker.vel --allow " + markerBudget),
	"eval":   commandEntry("eval marker.vel --receipt eval.json --allow " + markerBudget),
	"replay": commandEntry("replay recorded.json --max-allow " + markerBudget),
	"library": libraryEntry(func(p *place, command []string) runner {
		runtime, err := host.Start(p.Context(), command...)
		p.must(err)
		p.Cleanup(func() { runtime.Close() })
		return runtime
	}),
	"pool": libraryEntry(func(p *place, command []string) runner {
		pool, err := host.NewPool(p.Context(), host.PoolOptions{Size: 1}, command...)
		p.must(err)
		p.Cleanup(pool.Close)
		return pool
	}),
}

func TestEveryEntryPointIsHeldToTheCeiling(t *testing.T) {
	testenv.Landlock(t) // for eval
	ceilings := []struct {
		name, text string
		runs       bool
	}{
		{"wide", `{"schema": "sabline.ceiling/1", "allow": "fs"}`, true},
		{"narrow", `{"schema": "sabline.ceiling/1", "allow": "io,fs:read"}`, false},
		{"broken", `{"schema": "sabline.ceiling/1"`, false},
	}
	for name, start := range entries {
		for _, runtime := range bothRuntimes {
			t.Run(name+" "+runtime, func(t *testing.T) {
				p := newPlace(t, "marker.vel", marker, "out/mark", "")
				p.run("run", "marker.vel", "--allow", markerBudget, "--receipt", "recorded.json")
				t.Setenv("SABLINE_CEILING", p.path("ceiling.json"))
				for _, ceiling := range ceilings {
					p.write("ceiling.json", ceiling.text)
					p.write("out/mark", "")
					said, ok := start(p, runtime)
					if ran := p.read("out/mark") == "ran"; ran != ceiling.runs || ok != ceiling.runs || strings.Contains(said, "E325") == ceiling.runs {
						t.Errorf("under the %s ceiling: ran %v, success %v, and it said: %s", ceiling.name, ran, ok, said)
					}
				}
			})
		}
	}
}
