package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"lockstep/internal/testing/testenv"
	"lockstep/internal/vel/receipt"
	"lockstep/protocol"
	"lockstep/runtimes"
)

// A request is spelled out key by key, as a stranger's client would.
type request = map[string]any

// A number is sent as it is spelled.
type number string

func (n number) MarshalJSON() ([]byte, error) { return []byte(n), nil }

// A reply has the fields of every kind that a door gives.
type reply struct {
	Schema    string              `json:"schema"`
	Reason    string              `json:"reason"`
	Message   string              `json:"message"`
	OK        bool                `json:"ok"`
	Effects   []string            `json:"effects"`
	Status    int                 `json:"status"`
	Stdout    string              `json:"stdout"`
	Stderr    string              `json:"stderr"`
	Truncated bool                `json:"truncated"`
	Problems  []protocol.Problem  `json:"problems"`
	Calls     []protocol.CallSite `json:"calls"`
	Receipt   *receipt.Statement  `json:"receipt"`
}

// String sums r up, leaving out what is empty.
func (r reply) String() string {
	words := slices.Concat([]string{r.Schema, r.Reason}, r.Effects)
	if r.OK {
		words = append(words, "ok")
	}
	if r.Truncated {
		r.Stdout = fmt.Sprint("cut at ", len(r.Stdout))
	}
	words = append(words, r.Stdout, r.Stderr)
	for _, p := range r.Problems {
		words = append(words, p.Code, p.File)
	}
	for _, call := range r.Calls {
		words = append(words, "from", call.File)
	}
	if r.Receipt != nil {
		words = append(words, "receipt", r.Receipt.Subject[0].Name, r.Receipt.Predicate.Exit.Outcome)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// A door puts a request to a running vel.
type door func(operation string, req request) reply

// mcpDoor starts "vel mcp" for the SDK's own client.
func mcpDoor(p *place, flags ...string) door {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	cmd := p.command(append([]string{"mcp"}, flags...)...)
	cmd.Cancel = nil // it must end with its input
	session, err := client.Connect(p.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	p.must(err)
	p.Cleanup(func() { p.must(session.Close()) })
	listed, err := session.ListTools(p.Context(), nil)
	p.must(err)
	return func(operation string, req request) (r reply) {
		if !slices.ContainsFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == operation }) {
			p.Fatalf("the tool %s is not listed", operation)
		}
		result, err := session.CallTool(p.Context(), &mcp.CallToolParams{Name: operation, Arguments: req})
		p.must(err)
		p.must(json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &r))
		if result.IsError != (r.Reason != "") || result.StructuredContent == nil {
			p.Errorf("the result is %+v", result)
		}
		return r
	}
}

var bothDoors = map[string]func(*place, ...string) door{"serve": httpDoor, "mcp": mcpDoor}

func TestTheDoorsAnswerAlike(t *testing.T) {
	testenv.Landlock(t)
	const (
		echo     = `fn main() uses io, rand, clock { print(read_line() + get(args(), 0)) log(now()) print(random(1000000)) }`
		endless  = `fn main() { while true { } }`
		doubling = `fn main() { let t = "x" while true { t = t + t } }`
		flood    = `fn main() uses io { let t = "x" for i in 0 to 23 { t = t + t } print(t) }`
		peek     = `fn main() uses io, env, declassify { print(declassify(env("PATH", "unset"), "to see")) }`
	)
	tests := []struct {
		operation string
		request   request
		want      string
	}{
		{"run", request{"source": hello}, "lockstep.run/1 hello receipt main.vel ok"},
		{"run", request{"source": echo, "name": "echo.vel", "allow": "io,rand,clock", "stdin": "a\n", "args": []string{"b"},
			"seed": 1<<53 + 1, "freeze_time": "2027-01-04T08:30:00Z"}, "lockstep.run/1 ab 369259 1799051400 receipt echo.vel ok"},
		{"run", request{"source": echo, "allow": "io,rand,clock", "args": []string{"b"}, "seed": number("9007199254740993.0"),
			"freeze_time": "2027-01-04T08:30:00Z"}, "lockstep.run/1 b 369259 1799051400 receipt main.vel ok"},
		{"run", request{"source": echo, "allow": "io,rand,clock", "deny": "io"}, "lockstep.run/1 E310 main.vel receipt main.vel refused"},
		{"run", request{"source": peek, "allow": "io,env,declassify"}, "lockstep.run/1 unset receipt main.vel ok"},
		{"run", request{"source": flood}, "lockstep.run/1 cut at 4194304 receipt main.vel ok"},

		{"run", request{"source": hello, "allow": "io,net"}, "lockstep.refusal/1 past_max_allow"},
		{"run", request{"source": hello, "allow": "all"}, "lockstep.refusal/1 past_max_allow"},
		{"run", request{"source": hello, "allow": "io,fs:read"}, "lockstep.refusal/1 past_ceiling receipt main.vel refused"},

		{"run", request{"source": endless, "timeout": 0.05}, "lockstep.run/1 E610 receipt main.vel timeout"},
		{"run", request{"source": doubling}, "lockstep.run/1 E611 receipt main.vel out_of_memory"},
		{"run", request{"source": hello, "timeout": 31}, "lockstep.refusal/1 bad_request"},
		{"run", request{"source": hello, "timeout": 0}, "lockstep.refusal/1 bad_request"},
		{"run", request{"source": hello, "max_memory_mb": 129}, "lockstep.refusal/1 bad_request"},
		{"run", request{"source": hello, "max_memory_mb": number("64.0")}, "lockstep.run/1 hello receipt main.vel ok"},
		{"run", request{"source": hello, "max_memory_mb": nil, "seed": nil}, "lockstep.run/1 hello receipt main.vel ok"},
		{"run", request{"source": hello, "max_memory_mb": 64.5}, "lockstep.refusal/1 bad_request"},
		{"run", request{"source": hello, "max_memory_mb": "64"}, "lockstep.refusal/1 bad_request"},
		{"run", request{"source": hello, "max_memory_mb": number("18446744073709551680")}, "lockstep.refusal/1 bad_request"},
		{"run", request{"source": hello, "seed": number("1e999999999")}, "lockstep.refusal/1 bad_request"},
		{"run", request{"source": hello + strings.Repeat(" ", 1<<20)}, "lockstep.refusal/1 too_large"},

		{"run", request{"source": `import "one.vel" fn main() uses io { print(one()) }`}, "lockstep.run/1 1 receipt main.vel ok"},
		{"run", request{"source": `fn f() { 1 / 0 } fn main() { f() }`}, "lockstep.run/1 E403 main.vel from main.vel receipt main.vel failed"},
		{"run", request{"source": `import "../outside.vel" fn main() { }`}, "lockstep.run/1 E515 main.vel receipt main.vel did_not_compile"},
		{"check", request{"source": `import "../outside.vel"`}, "lockstep.check/1 E515 main.vel"},
		{"run", request{"source": hello, "name": "../main.vel"}, "lockstep.refusal/1 bad_request"},

		{"run", request{"source": hello, "allow": "oi"}, "lockstep.refusal/1 bad_request"},
		{"run", request{"source": hello, "Deny": "io"}, "lockstep.refusal/1 bad_request"},
		{"run", request{"source": hello, "freeze_time": "0000-01-01T00:00:00Z"}, "lockstep.refusal/1 bad_request"},
		{"run", request{}, "lockstep.refusal/1 bad_request"},

		{"check", request{"source": endless}, "lockstep.check/1 ok"},
		{"check", request{"source": endless, "strict": true}, "lockstep.check/1 E612 main.vel"},
		{"audit", request{"source": echo}, "sabline.audit/1 clock io rand ok"},
		{"audit", request{"source": "fn"}, "sabline.audit/1 E100 main.vel"},
	}
	for name, open := range bothDoors {
		t.Run(name, func(t *testing.T) {
			p := newPlace(t, "lib/one.vel", "fn one() -> Int { return 1 }", "outside.vel", "",
				"ceiling.json", `{"schema": "sabline.ceiling/1", "allow": "io,rand,clock,env,declassify,net"}`)
			p.env = []string{"SABLINE_CEILING=ceiling.json"}
			ask := open(p, "--max-allow", "io,rand,clock,env,declassify,fs:read", "--import-root", "lib", "--max-memory-mb", "128", "--max-request-mb", "1")
			for _, tt := range tests {
				if got := ask(tt.operation, tt.request); got.String() != tt.want {
					t.Errorf("%s %.200v:\n got %s (%s)\nwant %s", tt.operation, tt.request, got, got.Message, tt.want)
				}
			}
		})
	}
}

func TestADoorGrantsLittleByDefault(t *testing.T) {
	testenv.Landlock(t)
	for name, open := range bothDoors {
		ask := open(newPlace(t, "beside.vel", ""))
		for want, req := range map[string]request{
			"lockstep.refusal/1 past_max_allow":                             {"source": hello, "allow": "io,clock"},
			"lockstep.run/1 E512 main.vel receipt main.vel did_not_compile": {"source": `import "beside.vel" ` + hello},
			"lockstep.run/1 hello receipt main.vel ok":                      {"source": `import "std.vel" ` + hello},
		} {
			if got := ask("run", req); got.String() != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
		given := ask("run", request{"source": hello}).Receipt.Predicate.Parameters
		if *given.Timeout != 30 || *given.MaxMemoryMB != 512 || given.Level != "full" {
			t.Errorf("%s: a run has %+v", name, given)
		}
	}
}

func TestARequestMayNameAProfile(t *testing.T) {
	testenv.Landlock(t)
	tests := []struct {
		door    string // its flags
		request request
		want    string // the receipt's profile and budget, or the reason of the refusal
	}{
		{"--max-allow io,clock,rand,fs:read", request{}, ": io"},
		{"--max-allow io,clock,rand,fs:read", request{"profile": "default", "deny": "fs"}, "default: clock,io,rand"},
		{"--max-allow io,clock,rand,fs:read", request{"profile": "default", "allow": "io,rand"}, "default: io,rand"},
		{"--max-allow io,clock,rand,fs:read", request{"profile": "locked-down", "allow": "io,rand"}, "bad_request"},
		{"--max-allow io,clock,rand,fs:read", request{"profile": "trusted", "allow": "io"}, "past_max_allow"},
		{"--max-allow io,clock,rand,fs:read", request{"profile": "eval"}, "bad_request"},
		{"--max-allow io,clock,rand,fs:read", request{"profile": "team.json"}, "bad_request"},
		{"--profile team.json", request{}, "team: clock,io"},
		{"--profile team.json", request{"profile": "team", "allow": "io"}, "team: io"},
		{"--profile team.json", request{"profile": "locked-down"}, "locked-down: io"},
		{"--profile team.json", request{"profile": "default"}, "past_max_allow"},
		{"--profile team.json", request{"allow": "io,rand"}, "past_max_allow"},
	}
	for name, runtime := range map[string]string{"serve": runtimes.Fast, "mcp": runtimes.Reference} {
		p := newPlace(t, "team.json", `{"schema": "lockstep.profile/1", "name": "team", "allow": "io,clock"}`)
		opened := map[string]door{}
		for _, tt := range tests {
			if opened[tt.door] == nil {
				opened[tt.door] = bothDoors[name](p, strings.Fields(tt.door+" --runtime "+runtime)...)
			}
			tt.request["source"] = hello
			answer := opened[tt.door]("run", tt.request)
			got := answer.Reason
			if r := answer.Receipt; r != nil {
				got = *cmp.Or(r.Predicate.Parameters.Profile, new("")) + ": " + r.Predicate.Budget
			}
			if got != tt.want {
				t.Errorf("%s %s, %v: got %s (%s), want %s", name, tt.door, tt.request, got, answer.Message, tt.want)
			}
		}
	}
}
