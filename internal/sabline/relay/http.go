// Package relay does the work of a runtime's relayed calls. It makes no budget
// decision: the runtime has made them all.
package relay

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/http/httpguts"

	"lockstep/protocol"
)

// maxBody is how many bytes of a reply's body are kept.
const maxBody = 1 << 20

// An HTTP makes the exchanges of one run, one at a time.
type HTTP struct {
	transport *http.Transport
	deadline  time.Time // of the builtin whose hops are under way
}

// proxyKey is the context key of an exchange's proxy.
type proxyKey struct{}

// NewHTTP returns an HTTP that takes over transport. A zero one reaches the
// real network.
func NewHTTP(transport *http.Transport) *HTTP {
	// One exchange is one request. net/http sends a request again if a connection that
	// it has used before is dropped, or if an HTTP/2 server refuses the stream.
	transport.DisableKeepAlives = true
	transport.Protocols = new(http.Protocols)
	transport.Protocols.SetHTTP1(true)
	transport.DisableCompression = true // the program chooses the headers
	transport.Proxy = func(req *http.Request) (*url.URL, error) {
		proxy, _ := req.Context().Value(proxyKey{}).(*url.URL)
		return proxy, nil
	}
	return &HTTP{transport: transport}
}

// Do makes one exchange.
func (h *HTTP) Do(ctx context.Context, call *protocol.HTTPCall) protocol.Answer {
	if call.Hop == 0 {
		h.deadline = time.Now().Add(time.Duration(call.Timeout) * time.Second)
	}
	ctx, cancel := context.WithDeadline(ctx, h.deadline)
	defer cancel()
	answer, err := h.exchange(ctx, call)
	if err != nil {
		return protocol.Answer{Fail: cause(err)}
	}
	return answer
}

func (h *HTTP) exchange(ctx context.Context, call *protocol.HTTPCall) (answer protocol.Answer, err error) {
	req, err := request(ctx, call)
	if err != nil {
		return answer, err
	}
	resp, err := h.transport.RoundTrip(req)
	if err != nil {
		return answer, err
	}
	defer resp.Body.Close()
	// After a 101 the body is the raw connection, which no deadline ends.
	defer context.AfterFunc(ctx, func() { resp.Body.Close() })()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxBody))
	answer = protocol.Answer{Status: resp.StatusCode, Text: string(body)}
	for _, name := range slices.Sorted(maps.Keys(resp.Header)) {
		for _, value := range resp.Header[name] {
			answer.Headers = append(answer.Headers, protocol.Header{Name: name, Value: value})
		}
	}
	answer.Location = resolve(resp.Header.Get("Location"), req.URL, call.Target)
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return answer, err
}

func request(ctx context.Context, call *protocol.HTTPCall) (*http.Request, error) {
	target, err := requestURL(call)
	if err != nil {
		return nil, err
	}
	if call.Proxy != nil {
		proxy, err := originURL(call.Proxy.Origin)
		if err != nil {
			return nil, err
		}
		proxy.User = credentials(call.Proxy.User)
		ctx = context.WithValue(ctx, proxyKey{}, proxy)
	}
	req, err := http.NewRequestWithContext(ctx, call.Method, "", strings.NewReader(call.Body))
	if err != nil {
		return nil, err
	}
	req.URL = target
	req.Header.Set("User-Agent", "sabline/"+protocol.Release)
	for _, header := range call.Headers {
		// net/http tests them too, but names whichever it meets first in a map.
		if !httpguts.ValidHeaderFieldName(header.Name) || !httpguts.ValidHeaderFieldValue(header.Value) {
			return nil, fmt.Errorf("the header %q is not valid HTTP", header.Name)
		}
		req.Header.Set(header.Name, header.Value)
	}
	return req, nil
}

// credentials reads what stood before the "@" of a URL, if anything usable did.
func credentials(user string) *url.Userinfo {
	u, err := url.Parse("//" + user + "@proxy")
	if err != nil || user == "" {
		return nil
	}
	return u.User
}

// cause says why an exchange failed. The usual causes have fixed words, since
// programs print them.
func cause(err error) string {
	netErr, isNetErr := errors.AsType[net.Error](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	_, distrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isNetErr && netErr.Timeout():
		return "it timed out"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused"
	case distrusted:
		return "its certificate is not trusted"
	case errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH):
		return "it is unreachable"
	case unresolved:
		return "the name did not resolve"
	}
	return err.Error()
}
