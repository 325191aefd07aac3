//go:build unix

package guided

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"lockstep/internal/sys/scratch"
	"lockstep/internal/testing/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func smallCheckout(t *testing.T) string {
	archive, err := txtar.ParseFile("testdata/checkout.txtar")
	must(t, err)
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(testenv.Root(t), name))
		must(t, err)
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: data})
	}
	dir := t.TempDir()
	must(t, txtar.Write(archive, dir))
	return dir
}

// This test also holds the coordinator to the calls that the real worker makes.
func TestACampaignFindsEachCrasherOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and runs go-fuzz")
	}
	testenv.Program(t, "go")
	checkout, dir, temporary := smallCheckout(t), t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	var found []string
	var latest Stats
	stats, err := Run(t.Context(), Options{
		Checkout: checkout, Dir: dir, Time: 10 * time.Second,
		Seeds: func(target string) [][]byte {
			return [][]byte{[]byte("the " + target + " seed, which no mutation would hit upon")}
		},
		Progress: func(s Stats) { latest = s },
		Crashed: func(c Crasher) {
			line, _, _ := strings.Cut(c.Output, "\n")
			found = append(found, c.Target+" "+line)
		},
	})
	must(t, err)
	want := []string{"budget panic: every budget", "source panic: the seed", "program panic: deep in a program"}
	if !slices.Equal(found, want) {
		t.Errorf("found %q, want %q", found, want)
	}
	if stats != latest || stats.Crashers != 3 || stats.Executions < 3 || stats.Coverage == 0 || stats.Corpus <= 6 {
		t.Errorf("the figures are %+v, and the last progress was %+v", stats, latest)
	}
	for pattern, want := range map[string]int{temporary + "/*": 0, checkout + "/*": 4, dir + "/*/crashers/*": 0, dir + "/*/corpus/*": stats.Corpus} {
		if files, _ := filepath.Glob(pattern); len(files) != want {
			t.Errorf("%s is %q, want %d files", pattern, files, want)
		}
	}
}

// go-fuzz-build rewrites the runtimes' source, and does not take all that Go does.
func TestTheRealTargetsBuild(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds both runtimes twice")
	}
	testenv.Program(t, "go")
	must(t, (&tools{checkout: testenv.Root(t), dir: &scratch.Dir{Path: t.TempDir()}}).build(t.Context()))
}

// standIn returns a campaign whose go-fuzz is a shell script.
func standIn(t *testing.T, script string) *campaign {
	tools := &tools{checkout: t.TempDir(), dir: &scratch.Dir{Path: t.TempDir()}}
	must(t, os.WriteFile(tools.fuzzer(), []byte("#!/bin/sh\n"+script), 0o777))
	return &campaign{Options: Options{Dir: t.TempDir(), Time: time.Hour}, tools: tools}
}

func TestAWorkerThatDoesNothingIsAnError(t *testing.T) {
	for _, row := range []struct {
		script string
		time   time.Duration
		want   string
	}{
		{"exit 0", time.Hour, "go-fuzz ended before its time was up"},
		{"echo no memory >&2; exit 1", time.Hour, "go-fuzz failed (exit status 1)\nno memory"},
		{"sleep 600", time.Millisecond, "go-fuzz executed nothing"},
	} {
		c := standIn(t, row.script)
		c.Time = row.time
		if err := c.fuzz(t.Context(), targets[0]); err == nil || err.Error() != row.want {
			t.Errorf("%s: got %v, want %q", row.script, err, row.want)
		}
	}
}

func TestCancellingEndsTheWorkersChildren(t *testing.T) {
	c := standIn(t, "sleep 600 >pipe 2>&1 & wait")
	path := filepath.Join(c.tools.checkout, "pipe")
	must(t, syscall.Mkfifo(path, 0o666))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- c.fuzz(ctx, targets[0]) }()
	pipe, err := os.Open(path) // waits for the child to open it
	cancel()
	must(t, err)
	defer pipe.Close()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	_, err = io.ReadAll(pipe) // waits for the child to end
	must(t, err)
}

func TestACrasherIsKeptUntilItIsHandedOver(t *testing.T) {
	c := standIn(t, "exit 0")
	s, err := openStore(filepath.Join(c.Dir, targets[0].name))
	must(t, err)
	for _, name := range []string{"a", "b"} {
		must(t, s.addCrasher(name, Crasher{Data: []byte(name + "\xff")}))
	}
	calls := map[string]int{}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c.Crashed = func(crasher Crasher) {
		calls[string(crasher.Data)]++
		cancel()
	}
	for _, ctx := range []context.Context{ctx, t.Context(), t.Context()} {
		c.fuzz(ctx, targets[0]) // fails, as the worker does nothing
	}
	if want := map[string]int{"a\xff": 2, "b\xff": 1}; !cmp.Equal(calls, want) {
		t.Errorf("the calls were %v, want %v", calls, want)
	}
}

func TestOnlyAnEmptyCorpusIsSeeded(t *testing.T) {
	s, err := openStore(t.TempDir())
	must(t, err)
	for _, seed := range []string{"first", "second"} {
		co, err := newCoordinator("source", s, func(string) [][]byte { return [][]byte{[]byte(seed), []byte(seed)} })
		must(t, err)
		if got := string(slices.Concat(co.corpus...)); got != "first" {
			t.Errorf("offered the %s seed, the corpus is %q", seed, co.corpus)
		}
	}
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	testenv.Program(t, "go")
	opts := Options{Checkout: t.TempDir(), Dir: t.TempDir(), Time: time.Second}
	for _, want := range []string{"needs a checkout", "needs Go"} {
		if _, err := Run(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		t.Setenv("PATH", "")
	}
}
