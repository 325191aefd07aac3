package standin

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"lockstep/internal/sabline/relay"
)

// A Web is the whole network, as a case sees it: a server on loopback, and
// the real client dialling that in place of every host. Cases name ordinary
// hosts and ports, so nothing that they write changes from check to check.
// docs/sabline/cases.md says how it replies.
type Web struct {
	client *relay.HTTP
	server *http.Server
}

// StartWeb starts a Web. The caller must close it.
func StartWeb() (*Web, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	dial := func(ctx context.Context, _, address string) (net.Conn, error) {
		switch host, _, _ := net.SplitHostPort(address); {
		case host == "refused.test":
			return nil, syscall.ECONNREFUSED
		case host == "slow.test":
			return nil, os.ErrDeadlineExceeded
		case !strings.HasSuffix(host, ".test"):
			return nil, &net.DNSError{Name: host, IsNotFound: true}
		}
		return new(net.Dialer).DialContext(ctx, "tcp", listener.Addr().String())
	}
	s := &Web{
		client: relay.NewHTTP(&http.Transport{DialContext: dial, DialTLSContext: dial}),
		server: &http.Server{Handler: http.HandlerFunc(serve)},
	}
	go s.server.Serve(listener) // until Close
	return s, nil
}

// Close ends the server and every connection to it.
func (s *Web) Close() {
	s.server.Close()
}

func serve(w http.ResponseWriter, r *http.Request) {
	status, body := http.StatusOK, "hello"
	sent, _ := io.ReadAll(r.Body) // a broken connection gets no reply anyway
	route, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	n, _ := strconv.Atoi(rest)
	switch {
	case r.Method == http.MethodConnect:
		status = http.StatusForbidden
	case route == "echo":
		body = r.Method + " " + r.URL.RequestURI() + "\n"
		r.Header.Del("User-Agent")
		if r.Header.Get("Connection") == "close" { // the relay's, too
			r.Header.Del("Connection")
		}
		for _, name := range slices.Sorted(maps.Keys(r.Header)) {
			body += name + ": " + r.Header.Get(name) + "\n"
		}
		body += "\n" + string(sent)
	case route == "status" && 200 <= n && n <= 599:
		status, body = n, "status "+rest
	case route == "redirect" && 300 <= n && n <= 399:
		status, body = n, ""
		w.Header().Set("Location", r.URL.Query().Get("to"))
	case route == "chain" && n > 0:
		status, body = http.StatusFound, ""
		w.Header().Set("Location", fmt.Sprint("/chain/", n-1))
	case route == "json":
		body = `{"items": [1, "two", {"n": 3}], "next": null}`
	case route == "big":
		body = strings.Repeat("x", 1<<20+1)
	case route == "bytes":
		body = "a\xffb"
	}
	w.Header()["Date"] = nil
	w.Header().Set("Content-Type", "text/plain")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	io.WriteString(w, body)
}
