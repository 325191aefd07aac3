package reports

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"lockstep/gate"
	"lockstep/internal/sys/proc"
	"lockstep/internal/testing/testenv"
)

// crowdedResult has 5,000 findings, in 80 places.
func crowdedResult() *gate.Result {
	r := redResult()
	r.Findings = nil
	for i := range 5000 {
		name := fmt.Sprint("case-", i)
		stage := [...]gate.Stage{"parsers", "runs"}[i%2]
		same := strings.Repeat("a line that both sides wrote\n", 20)
		r.Findings = append(r.Findings, gate.Finding{
			ID: fmt.Sprintf("%012x", i), Kind: gate.Difference, Case: name, Stage: stage, Summary: "the sides differ",
			At: fmt.Sprint("line 21, field", i%80), Left: "yes", Right: "no", Program: "print " + awkward, Reproduce: "gate check " + name,
			Outputs: []gate.Output{{Stage: stage, Left: same + "<img src=x> yes\n", Right: same + "<img src=x> no\n"}},
		})
	}
	return r
}

func TestThePageInABrowser(t *testing.T) {
	seen := browse(t, testenv.Program(t, "chromium"), written(t, HTML, crowdedResult()))
	for what, want := range map[string]string{
		"error":     "",
		"styled":    "flex",
		"matches":   "5,000 findings · 5,000 cases · 80 groups",
		"drawn":     "50 groups, 4 cases, 1 diff",
		"more":      "80 groups, 54 cases, 2 diffs",
		"filtered":  "1 finding · 1 case · 1 group",
		"marks":     "yes|no",
		"program":   "print " + awkward[:strings.LastIndex(awkward, "\n")+1] + visible,
		"command":   "gate check case-4321",
		"images":    "0",
		"overflows": "false",
		"excluded":  "nothing matches",
	} {
		if seen[what] != want {
			t.Errorf("%s: got %q, want %q", what, seen[what], want)
		}
	}
}

// browse has testdata/reader.html use a page, and returns what it saw.
func browse(t *testing.T, chromium, page string) (seen map[string]string) {
	ctx, done := context.WithTimeout(t.Context(), 2*time.Minute)
	defer done()
	posted := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.ServeFile(w, r, "testdata/reader.html")
		case "/report.html":
			io.WriteString(w, page)
		case "/seen":
			body, _ := io.ReadAll(r.Body)
			posted <- body
			done()
		case "/favicon.ico":
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer server.Close()

	home := t.TempDir()
	browser := exec.CommandContext(ctx, chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+home, server.URL)
	// The sandbox cannot start as root, nor where AppArmor denies user namespaces, as
	// on Ubuntu. The browser sees only this test's own pages.
	browser.Args = append(browser.Args, "--no-sandbox")
	browser.Env = append(browser.Environ(), "HOME="+home, "TMPDIR="+home)
	var log strings.Builder
	browser.Stderr = &log
	err := proc.Run(browser)
	select {
	case body := <-posted:
		err = json.Unmarshal(body, &seen)
	default:
		err = fmt.Errorf("the browser posted nothing: %v\n%s", err, &log)
	}
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func BenchmarkHTML(b *testing.B) {
	r := crowdedResult()
	for b.Loop() {
		b.SetBytes(int64(len(written(b, HTML, r))))
	}
}
