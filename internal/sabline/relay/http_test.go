package relay

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"lockstep/protocol"
)

// serve starts a server on loopback, and returns a call of its root.
func serve(t *testing.T, scheme string, handler http.HandlerFunc) protocol.HTTPCall {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(server.Close)
	if scheme == "https" {
		server.StartTLS()
	} else {
		server.Start()
	}
	address := server.Listener.Addr().(*net.TCPAddr)
	origin := protocol.Origin{Scheme: scheme, Host: address.IP.String(), Port: address.Port}
	return protocol.HTTPCall{Method: "GET", Origin: origin, Target: "/", Timeout: 60}
}

func do(t *testing.T, call protocol.HTTPCall) protocol.Answer {
	h := NewHTTP(new(http.Transport))
	defer h.Close()
	return h.Do(t.Context(), &call)
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprint(w, r.Method, " ", r.RequestURI, " ", r.Header, " ", string(body))
}

func TestARequestIsSentAsGiven(t *testing.T) {
	call := serve(t, "http", echo)
	call.Method, call.Target, call.Body = "PUT", "//a b/../é?q=1 2\r\n", "body"
	call.Headers = []protocol.Header{{Name: "x-one", Value: "1"}}
	want := "PUT //a%20b/../%C3%A9?q=1%202%0D%0A map[Content-Length:[4] User-Agent:[sabline/" + protocol.Release + "] X-One:[1]] body"
	if got := do(t, call); got.Status != 200 || got.Text != want {
		t.Errorf("got %+v, want %s", got, want)
	}
}

func TestARedirectIsReportedAndNotFollowed(t *testing.T) {
	call := serve(t, "http", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("location", "../b")
		w.WriteHeader(http.StatusFound)
	})
	call.Target = "/x/y/a"
	got := do(t, call)
	if want := fmt.Sprintf("http://%s:%d/x/b", call.Host, call.Port); got.Status != 302 || got.Location != want ||
		!slices.Contains(got.Headers, protocol.Header{Name: "Location", Value: "../b"}) {
		t.Errorf("got %+v, want a redirect to %s", got, want)
	}
}

func TestOnlyTheProxyOfTheCallIsUsed(t *testing.T) {
	call := serve(t, "http", echo)
	call.Proxy = &protocol.Proxy{Origin: call.Origin, User: "me:p%40ss"}
	call.Origin = protocol.Origin{Scheme: "http", Host: "far.test", Port: 80}
	if got := do(t, call).Text; !strings.HasPrefix(got, "GET http://far.test/ map[Proxy-Authorization:[Basic bWU6cEBzcw==]") {
		t.Errorf("the proxy got %s", got)
	}
}

func TestAnEndlessBodyIsCut(t *testing.T) {
	call := serve(t, "http", func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 4096))
		}
	})
	if got := do(t, call); got.Fail != "" || len(got.Text) != maxBody {
		t.Errorf("got %d bytes and the failure %q", len(got.Text), got.Fail)
	}
}

func TestFailuresNameTheirKind(t *testing.T) {
	late := serve(t, "http", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	late.Timeout = 0
	foreign, injected := serve(t, "http", echo), serve(t, "http", echo)
	foreign.Host = "１２７.0.0.1"
	injected.Headers = []protocol.Header{{Name: "A", Value: "1\r\nB: 2"}, {Name: "é"}, {Name: ""}}
	for want, call := range map[string]protocol.HTTPCall{
		"it timed out":                     late,
		"its certificate is not trusted":   serve(t, "https", echo),
		"punycode":                         foreign,
		`the header "A" is not valid HTTP`: injected,
	} {
		if got := do(t, call); !strings.Contains(got.Fail, want) {
			t.Errorf("got %+v, want a failure that says %q", got, want)
		}
	}
}
