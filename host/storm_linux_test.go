package host_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"lockstep/host"
	"lockstep/internal/sabline/client"
	"lockstep/internal/sys/jsonspan"
	"lockstep/internal/testing/testenv"
)

var stormRuns = flag.Int64("storm", 1000, "how many runs to put through the pool whose children are killed")

// children lists the processes that this one has started and not yet waited for.
func children() (pids []string) {
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		pids = append(pids, strings.Fields(string(text))...)
	}
	return pids
}

// killChild kills the process, if it is still a child of this one.
func killChild(pid string) bool {
	n, _ := strconv.Atoi(pid)
	child, _ := os.FindProcess(n) // from here on, the number cannot come to mean another
	defer child.Release()
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	return strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())) && child.Kill() == nil
}

// holdings counts what a process could leak.
type holdings struct{ children, descriptors, goroutines int }

func held() holdings {
	descriptors, _ := os.ReadDir("/proc/self/fd")
	return holdings{len(children()), len(descriptors), runtime.NumGoroutine()}
}

func (h holdings) exceed(other holdings) bool {
	return h.children > other.children || h.descriptors > other.descriptors || h.goroutines > other.goroutines
}

func TestAPoolOutlivesItsChildren(t *testing.T) {
	fastrt := testenv.Build(t, "./cmd/fastrt")
	before := held()
	pool, err := host.NewPool(t.Context(), host.PoolOptions{Size: 4}, fastrt)
	if err != nil {
		t.Fatal(err)
	}
	var next, finished, died, failed, kills atomic.Int64
	var workers sync.WaitGroup
	workers.Go(func() {
		random := rand.New(rand.NewPCG(8, 0))
		for next.Load() < *stormRuns {
			if pids := children(); len(pids) > 0 && killChild(pids[random.IntN(len(pids))]) {
				kills.Add(1)
			}
			time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		}
	})
	for range 32 {
		workers.Go(func() {
			for n := next.Add(1); n <= *stormRuns; n = next.Add(1) {
				// Each run has its own argument, and every other one a budget that refuses it.
				var out strings.Builder
				allow, wantCode := "io,rand", ""
				if n%2 == 0 {
					allow, wantCode = "io", "E310"
				}
				opts := host.Options{Budget: host.Budget{Allow: &allow}, Args: []string{fmt.Sprint(n)}, Stdout: &out, Limits: host.Limits{Timeout: time.Hour}}
				result, err := pool.Run(t.Context(), source(`fn main() uses io, rand { print(get(args(), 0)) let n = random(2) }`), opts)
				switch {
				case result == nil && errors.Is(err, client.ErrExited) && strings.Contains(err.Error(), "signal: killed"):
					failed.Add(1)
				case err != nil:
					t.Errorf("run %d: %v", n, err)
				case code(result) == wantCode && out.String() == fmt.Sprintln(n):
					finished.Add(1)
				case code(result) == "E000" && string(jsonspan.Value(result.Receipt, "predicate", "complete")) == "false" && strings.HasPrefix(fmt.Sprintln(n), out.String()):
					died.Add(1)
				default:
					t.Errorf("run %d wrote %q and gave %+v", n, &out, result.Problems)
				}
			}
		})
	}
	workers.Wait()
	pool.Close()
	t.Logf("%d kills: %d runs finished, %d have E000, %d could not start", kills.Load(), finished.Load(), died.Load(), failed.Load())
	if died.Load() == 0 || finished.Load() == 0 {
		t.Error("the test needs both runs that finish and runs that are killed")
	}
	began := time.Now()
	for ; held().exceed(before); time.Sleep(time.Millisecond) { // goroutines end a moment after their work
		if time.Since(began) > time.Minute {
			t.Fatalf("the process has %+v, and had %+v", held(), before)
		}
	}
}
