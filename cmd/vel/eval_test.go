package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"lockstep/internal/testing/testenv"
	"lockstep/internal/vel/receipt"
)

func TestEvalPostsItsStreamAndReceipt(t *testing.T) {
	testenv.Landlock(t)
	posts := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
			return
		}
		var m struct {
			Schema    string            `json:"schema"`
			Seq       int               `json:"seq"`
			Kind      string            `json:"kind"`
			Statement receipt.Statement `json:"statement"`
		}
		if err := json.UnmarshalRead(r.Body, &m); err != nil || m.Schema != "sabline.receipt-stream/1" {
			t.Errorf("a post is %+v: %v", m, err)
		}
		posts <- fmt.Sprint(m.Seq, " ", m.Kind, " ", m.Statement.Predicate.Exit.Outcome)
	}))
	defer server.Close()
	heard := func() (all []string) {
		for len(posts) > 0 {
			all = append(all, strings.TrimSpace(<-posts))
		}
		return all
	}

	p := newPlace(t, "hello.vel", hello)
	status, _, stderr := p.run("eval", "hello.vel", "--receipt-url", server.URL)
	if got := strings.Join(heard(), ", "); status != 0 || got != "0 started, 1 event, 2 event, 3 receipt ok" {
		t.Errorf("status %d, %s; the server heard %s", status, stderr, got)
	}
	status, _, stderr = p.run("eval", "hello.vel", "--receipt-url", server.URL+"/moved", "--receipt", "receipt.json")
	if status != 3 || !strings.Contains(stderr, "not delivered") || heard() != nil || p.receipt("receipt.json").Exit.Outcome != "ok" {
		t.Errorf("after a redirect: status %d, %s", status, stderr)
	}
}

func TestEvalLimitsItsInput(t *testing.T) {
	testenv.Landlock(t)
	p := newPlace(t, "reads.vel", `fn main() uses io { while read_line() != "" { } }`)
	for extra, want := range []string{"", "longer than eval's limit of 16 MiB"} {
		cmd := p.command("eval", "reads.vel", "--receipt", "receipt.json")
		cmd.Stdin = strings.NewReader(strings.Repeat(strings.Repeat("x", 1<<20-1)+"\n", 16) + strings.Repeat("x", extra))
		if out, err := cmd.CombinedOutput(); (err == nil) != (want == "") || !strings.Contains(string(out), want) {
			t.Errorf("%d bytes past the limit: %v, %s", extra, err, out)
		}
	}
}
