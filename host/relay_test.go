package host_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"lockstep/host"
	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
	"lockstep/runtimes"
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
	runtime := start(t, runtimes.Fast)
	var out strings.Builder
	source := fmt.Sprintf(`fn main() uses io, net {
		check fetch("http://%s") { ok body { print(body) } fail why { print("not followed") } }
		check fetch("http://%s") { ok body { print(body) } fail why { print(why) } }
	}`, granted, forbidden)
	program := host.Program{Dir: t.TempDir(), Entry: protocol.File{Path: "main.vel", Data: []byte(source)}}
	result, err := runtime.Run(t.Context(), program, host.Options{Budget: host.Budget{Allow: new("io,net:" + granted)}, Stdout: &out})
	if err != nil || out.String() != "not followed\n" || code(result) != "E314" {
		t.Fatalf("got %q, %+v, %v; want a failure and then E314", &out, result, err)
	}
	if visits.Load() != 1 || trespasses.Load() != 0 {
		t.Errorf("the granted server had %d connections and the other %d", visits.Load(), trespasses.Load())
	}
}

// A runtime of the test's own stands for one that a program has taken over.
func TestAnEffectThatIsNotGrantedIsNeverWorkedFor(t *testing.T) {
	address, connections := listen(t, "")
	_, port, _ := net.SplitHostPort(address)
	script := `echo '{"hello":{"name":"rogue","version":"1","protocol":"lockstep.exec/1"}}'
	read -r request; echo '{"end":{"canonical":"io","grants":{"effects":["io"]}}}'
	read -r request; echo '{"call":{"http":{"method":"GET","scheme":"http","host":"127.0.0.1","port":` + port + `,"target":"/","timeout":10}}}'
	read -r answer`
	runtime, err := host.Start(t.Context(), testenv.Program(t, "sh"), "-c", script)
	if err != nil {
		t.Fatal(err)
	}
	defer runtime.Close()
	result, err := runtime.Run(t.Context(), program(""), host.Options{})
	if err != nil || code(result) != "E000" || !strings.Contains(result.Problems[0].Message, "which the budget lacks") || connections.Load() != 0 {
		t.Errorf("got %+v, %v, and %d connections", result, err, connections.Load())
	}
}
