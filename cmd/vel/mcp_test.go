package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"lockstep/internal/testing/testenv"
)

// An mcpAnswer is a response of JSON-RPC.
type mcpAnswer struct {
	ID    *int `json:"id"`
	Error struct {
		Code int `json:"code"`
	} `json:"error"`
}

func (a mcpAnswer) String() string {
	if a.ID == nil {
		return fmt.Sprint("error ", a.Error.Code)
	}
	return fmt.Sprint("id ", *a.ID)
}

func TestMCPLineByLine(t *testing.T) {
	testenv.Landlock(t)
	const (
		start   = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
		started = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
		ping    = `{"jsonrpc":"2.0","id":2,"method":"ping"}`
		endless = `{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"run","arguments":{"source":"fn main() { while true { } }"}}}`
		cancel  = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}`
	)
	p := newPlace(t)
	cmd := p.command("mcp", "--timeout", "600")
	in, err := cmd.StdinPipe()
	p.must(err)
	stdout, err := cmd.StdoutPipe()
	p.must(err)
	p.must(cmd.Start())
	out := bufio.NewReader(stdout)

	for _, step := range []struct{ send, want string }{
		{"\uFEFF" + start + "\r", "id 1"},
		{started + "\n\n \r\n" + ping, "id 2"},
		{`{"jsonrpc":"2.0","id":`, "error -32700"},
		{ping + ping, "error -32700"},
		{"\xff", "error -32700"},
		{`{"id":2,"method":"ping"}`, "error -32600"},
		{"7", "error -32600"},
		{"[]", "error -32600"},
		{"[7," + started + "," + ping + "]", "[error -32600 id 2]"},
		{`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":[]}}` + "\n" + ping, "id 2"},
		{endless + "\n" + endless, "error -32600"},
		{cancel + "\n" + ping, "id 2"},
		// The reply to a batch waits until the cancelled call has ended.
		{strings.ReplaceAll("["+endless+","+cancel+",7]", ":3", ":4"), "[error -32600]"},
	} {
		fmt.Fprintln(in, step.send)
		line, err := out.ReadBytes('\n')
		p.must(err)
		var one mcpAnswer
		var batch []mcpAnswer
		got := string(line)
		if json.Unmarshal(line, &one) == nil {
			got = one.String()
		} else if json.Unmarshal(line, &batch) == nil {
			got = fmt.Sprint(batch)
		}
		if got != step.want {
			t.Fatalf("%s\nwas answered with %s, want %s", step.send, line, step.want)
		}
	}
	in.Close()
	if rest, _ := io.ReadAll(out); len(rest) > 0 {
		t.Errorf("it also wrote %s", rest)
	}
	p.must(cmd.Wait())
}
