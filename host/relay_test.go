package host_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"lockstep/host"
	"lockstep/protocol"
)

// listen starts a server that redirects to elsewhere, and counts its connections.
func listen(t *testing.T, elsewhere string) (address string, connections *atomic.Int32) {
	connections = new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.RedirectHandler("http://"+elsewhere, http.StatusFound))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), connections
}

func TestARefusedHostIsNeverConnectedTo(t *testing.T) {
	forbidden, trespasses := listen(t, "")
	granted, visits := listen(t, forbidden)
	runtime := start()
	defer runtime.Close()
	var out strings.Builder
	source := fmt.Sprintf(`fn main() uses io, net {
		check fetch("http://%s") { ok body { print(body) } fail why { print("not followed") } }
		check fetch("http://%s") { ok body { print(body) } fail why { print(why) } }
	}`, granted, forbidden)
	program := host.Program{Dir: t.TempDir(), Entry: protocol.File{Path: "main.vel", Data: []byte(source)}}
	reply, err := runtime.Run(t.Context(), program, host.Options{Budget: host.Budget{Allow: new("io,net:" + granted)}, Stdout: &out})
	if err != nil || out.String() != "not followed\n" || reply.Document.Error == nil || reply.Document.Error.Code != "E314" {
		t.Fatalf("got %q, %+v, %v; want a failure and then E314", &out, reply, err)
	}
	if visits.Load() != 1 || trespasses.Load() != 0 {
		t.Errorf("the granted server had %d connections and the other %d", visits.Load(), trespasses.Load())
	}
}

func ExampleOptions_tool() {
	runtime := start()
	defer runtime.Close()
	const source = `fn main() uses io, tool {
		check tool("weather", "{}") { ok sky { print(sky) } fail why { print(why) } }
	}`
	var out strings.Builder
	_, err := runtime.Run(context.Background(), host.Program{Dir: "/", Entry: protocol.File{Path: "main.vel", Data: []byte(source)}}, host.Options{
		Budget: host.Budget{
			Allow:    new("io,tool:weather@1"),
			Manifest: &protocol.File{Path: "tools.json", Data: []byte(`{"schema": "sabline.tools/1", "tools": {"weather": {}}}`)},
		},
		Tool: func(_ context.Context, call protocol.ToolCall) (string, error) {
			return fmt.Sprintf(`{"id": %d, "result": "clear"}`, call.ID), nil
		},
		Stdout: &out,
	})
	fmt.Print(out.String(), err)
	// Output:
	// clear
	// <nil>
}
