package target

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
)

// A cannedHost is both streams of a runtime that serves one request. It needs no
// goroutine, since a runtime flushes what it has written before it waits to read.
type cannedHost struct {
	unread, written bytes.Buffer
	answers         []gen.Answer // those that are left
}

func (h *cannedHost) Write(p []byte) (int, error) { return h.written.Write(p) }

// Read gives the request, then an answer after each call, then the end of input.
func (h *cannedHost) Read(p []byte) (int, error) {
	if last := h.lastFrame(); h.unread.Len() == 0 && bytes.HasPrefix(last, []byte(`{"call":`)) {
		var frame struct{ Call protocol.Call }
		if err := json.Unmarshal(last, &frame); err != nil {
			return 0, err
		}
		if err := h.send(protocol.Response{Answer: new(h.answer(frame.Call))}); err != nil {
			return 0, err
		}
	}
	return h.unread.Read(p)
}

func (h *cannedHost) send(frame any) error {
	line, err := protocol.Marshal(frame)
	h.unread.Write(append(line, '\n'))
	return err
}

func (h *cannedHost) lines() []byte { return bytes.TrimSuffix(h.written.Bytes(), []byte("\n")) }

func (h *cannedHost) frames() [][]byte { return bytes.Split(h.lines(), []byte("\n")) }

func (h *cannedHost) lastFrame() []byte {
	lines := h.lines()
	return lines[bytes.LastIndexByte(lines, '\n')+1:]
}

// answer follows the gate's scripted host, so that a crasher also differs under the gate.
func (h *cannedHost) answer(call protocol.Call) protocol.Answer {
	switch {
	case call.HTTP != nil:
		return exchange(call.HTTP)
	case len(h.answers) > 0:
		next := h.answers[0]
		h.answers = h.answers[1:]
		if next.HandleID != 0 {
			return protocol.Answer{Handle: &protocol.Handle{ID: next.HandleID, Type: next.Text}}
		}
		return protocol.Answer{Text: next.Text, Fail: next.Fail}
	case call.Tool != nil:
		return protocol.Answer{Text: fmt.Sprintf(`{"id":%d,"result":%s}`, call.Tool.ID, call.Tool.Arguments)}
	}
	return protocol.Answer{Fail: "no Python is available"}
}

// exchange gives the failures, statuses and redirects of the stand-in server of
// docs/sabline/cases.md. These are what steer a runtime; most bodies are the same.
func exchange(call *protocol.HTTPCall) protocol.Answer {
	switch {
	case call.Host == "refused.test":
		return protocol.Answer{Fail: "the connection was refused"}
	case call.Host == "slow.test":
		return protocol.Answer{Fail: "it timed out"}
	case !strings.HasSuffix(call.Host, ".test"):
		return protocol.Answer{Fail: "the name did not resolve"}
	}
	answer := protocol.Answer{Status: 200, Text: "hello", Headers: []protocol.Header{{Name: "Content-Type", Value: "text/plain"}}}
	redirect := func(status int, to string) {
		answer.Status, answer.Text = status, ""
		origin := url.URL{Scheme: call.Scheme, Host: call.Host + ":" + strconv.Itoa(call.Port)}
		if location, err := origin.Parse(to); err == nil && to != "" {
			answer.Location = location.String()
		}
	}
	path, query, _ := strings.Cut(call.Target, "?")
	route, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	switch n, _ := strconv.Atoi(rest); {
	case route == "status" && 200 <= n && n <= 599:
		answer.Status, answer.Text = n, "status "+rest
	case route == "redirect" && 300 <= n && n <= 399:
		redirect(n, strings.TrimPrefix(query, "to="))
	case route == "chain" && n > 0:
		redirect(302, fmt.Sprint("/chain/", n-1))
	case route == "json":
		answer.Text = `{"items": [1, "two", {"n": 3}], "next": null}`
	}
	return answer
}
