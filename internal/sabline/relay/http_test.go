package relay

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"slices"
	"strings"
	"sync/atomic"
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
	return NewHTTP(new(http.Transport)).Do(t.Context(), &call)
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprint(w, r.Method, " ", r.RequestURI, " ", r.Header, " ", string(body))
}

func TestARequestIsSentAsGiven(t *testing.T) {
	call := serve(t, "http", echo)
	call.Method, call.Target, call.Body = "PUT", "//a b/../é?q=1 2\r\n", "body"
	call.Headers = []protocol.Header{{Name: "x-one", Value: "1"}}
	want := "PUT //a%20b/../%C3%A9?q=1%202%0D%0A map[Connection:[close] Content-Length:[4] User-Agent:[sabline/" + protocol.Release + "] X-One:[1]] body"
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
	if got := do(t, call).Text; !strings.HasPrefix(got, "GET http://far.test/ map[Connection:[close] Proxy-Authorization:[Basic bWU6cEBzcw==]") {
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

// serveRaw starts a server that judges nothing. It replies with the request's
// target, and with location as that header.
func serveRaw(t *testing.T, location string) protocol.HTTPCall {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		head := textproto.NewReader(bufio.NewReader(conn))
		line, _ := head.ReadLine()
		head.ReadMIMEHeader()
		fmt.Fprintf(conn, "HTTP/1.1 302 Found\r\nLocation: %s\r\n\r\n%s", location, strings.Fields(line)[1])
	}()
	origin := protocol.Origin{Scheme: "http", Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port}
	return protocol.HTTPCall{Method: "GET", Origin: origin, Timeout: 60}
}

func TestTheServerSeesTheTargetThatWasWritten(t *testing.T) {
	for _, target := range []string{"/files/..%2F..%2Fadmin/^", "/a%2fb|c?d=%2F|^", `/{"%41"}\`, "/100%", "/%zz?", "/a/../b/./?", "//a%2Fb"} {
		direct := serveRaw(t, "")
		direct.Target = target
		if got := do(t, direct); got.Text != target {
			t.Errorf("%s arrived as %+v", target, got)
		}
		proxied := serveRaw(t, "")
		proxied.Target, proxied.Proxy = target, &protocol.Proxy{Origin: proxied.Origin}
		proxied.Origin = protocol.Origin{Scheme: "http", Host: "far.test", Port: 81}
		if got := do(t, proxied); got.Text != "http://far.test:81"+target {
			t.Errorf("%s arrived at a proxy as %+v", target, got)
		}
	}
	call := serveRaw(t, "")
	call.Target = "//a%2Fb/^"
	if got, want := do(t, call), fmt.Sprintf("http://127.0.0.1:%d//a%%2Fb/^", call.Port); got.Text != want {
		t.Errorf("got %+v, want %s", got, want)
	}
}

func TestALocationKeepsItsEscapes(t *testing.T) {
	for location, want := range map[string]string{
		"/files/..%2F..%2Fadmin/^": "HERE/files/..%2F..%2Fadmin/^",
		"c%2F|?q=%25&r=é":          "HERE/a%2F^/c%2F|?q=%25&r=%C3%A9",
		"../%2E%2E/a b":            "HERE/%2E%2E/a%20b",
		"?again":                   "HERE/a%2F^/b?again",
		"//far.test/%2F^#top":      "http://far.test/%2F^#top",
		"":                         "",
		"http://[":                 "",
	} {
		call := serveRaw(t, location)
		call.Target = "/a%2F^/b?first"
		want = strings.Replace(want, "HERE", fmt.Sprint("http://127.0.0.1:", call.Port), 1)
		if got := do(t, call); got.Status != 302 || got.Location != want {
			t.Errorf("%q: got %+v, want the location %q", location, got, want)
		}
	}
}

func TestADroppedRequestIsNotSentAgain(t *testing.T) {
	var requests atomic.Int32
	call := serve(t, "http", func(http.ResponseWriter, *http.Request) {
		if requests.Add(1) == 2 {
			panic(http.ErrAbortHandler)
		}
	})
	h := NewHTTP(new(http.Transport))
	first, second := h.Do(t.Context(), &call), h.Do(t.Context(), &call)
	if first.Status != 200 || second.Fail == "" || requests.Load() != 2 {
		t.Errorf("two exchanges made %d requests, and gave %+v and %+v", requests.Load(), first, second)
	}
}

// net/http's client for HTTP/2 sends a refused request again, even on a new connection.
func TestHTTP2IsNeverSpoken(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto) }))
	server.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	origin := protocol.Origin{Scheme: "https", Host: "127.0.0.1", Port: server.Listener.Addr().(*net.TCPAddr).Port}
	willing := server.Client().Transport.(*http.Transport)
	got := NewHTTP(willing).Do(t.Context(), &protocol.HTTPCall{Method: "GET", Origin: origin, Target: "/", Timeout: 60})
	if got.Text != "HTTP/1.1" {
		t.Errorf("got %+v", got)
	}
}
