// Package mcpdoor offers a [doors.Service] as the tools of a Model Context
// Protocol server.
package mcpdoor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"lockstep/internal/vel/doors"
	"lockstep/protocol"
)

// slack is how much longer than a request its line may be. A request that is a
// little too long is refused, but a longer line ends the session.
const slack = 64 << 20

// Serve answers on out the messages from in, until in or ctx ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, service *doors.Service) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "vel", Version: protocol.Release}, &mcp.ServerOptions{Instructions: instructions(service)})
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	err := errors.Join(
		add(server, service, service.Check, mcp.Tool{Name: "check", Annotations: readOnly,
			Description: "Check a Sabline program without running it, and list its problems."}),
		add(server, service, service.Audit, mcp.Tool{Name: "audit", Annotations: readOnly,
			Description: "List the effects, files, hosts and tools that a Sabline program may use, and the budget that it needs."}),
		add(server, service, service.Run, mcp.Tool{Name: "run",
			Description: "Run a Sabline program within a budget, and give its exit status, output, problems and receipt."}),
	)
	if err == nil {
		err = server.Run(ctx, &connection{in: in, out: out, maxLine: int64(service.MaxRequest) + slack})
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func instructions(service *doors.Service) string {
	text := fmt.Sprintf(`Sabline is a typed language whose effects are held to a budget. A whole program: fn main() uses io { print("hello") }
A run's budget must be within '%s'. It has %g seconds and %d MiB.`, service.MaxAllow, service.Limits.Timeout.Seconds(), service.Limits.MaxMemoryMB)
	if service.Executor != nil {
		text += `
A program that uses tool can call tool("files.read", "{\"path\": \"~/notes/a.txt\"}") for a text file, and files.open to list an archive.`
	}
	return text
}

// add offers a method as a tool. The SDK's typed handlers would round a seed to a
// float, so the arguments are decoded as the other door's are.
func add[Request, Reply any](server *mcp.Server, service *doors.Service, method func(context.Context, *Request) (*Reply, error), tool mcp.Tool) (err error) {
	tool.InputSchema, err = jsonschema.For[Request](&jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[big.Int](): {Type: "integer"}},
	})
	if err != nil {
		return err
	}
	operation := doors.Offer(service, method)
	server.AddTool(&tool, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		reply, refusal := operation(ctx, call.Params.Arguments)
		if refusal != nil {
			reply = refusal.JSON()
		}
		return &mcp.CallToolResult{
			Content:           []mcp.Content{&mcp.TextContent{Text: string(reply)}},
			StructuredContent: json.RawMessage(reply),
			IsError:           refusal != nil,
		}, nil
	})
	return nil
}
