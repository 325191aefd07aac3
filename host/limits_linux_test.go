package host_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lockstep/host"
	"lockstep/internal/testing/testenv"
)

func TestEachRunawayMeetsItsOwnLimit(t *testing.T) {
	tests := []struct {
		name, source string
		timeout      time.Duration
		code         string
		status       int
	}{
		{"an endless loop", `fn main() uses io { print("before") while true { } }`, 100 * time.Millisecond, "E610", 124},
		{"a doubling text", `fn main() uses io { print("before") let t = "x" while true { t = t + t } }`, time.Hour, "E611", 1},
		{"one huge text", `fn main() uses io {
			print("before")
			let t = "x" for i in 0 to 24 { t = t + t }
			print(length(format("` + strings.Repeat("{}", 48) + `"` + strings.Repeat(", t", 48) + `)))
		}`, time.Hour, "E611", 1},
		{"endless recursion", `fn down(n: Int) -> Int { return 1 + down(n + 1) } fn main() uses io { print("before") print(down(0)) }`, time.Hour, "E609", 1},
		{"much garbage", `fn main() uses io {
			let t = "x" for i in 0 to 21 { t = t + t }
			for i in 0 to 300 { let more = to_text(i) + t }
			print("before")
		}`, time.Hour, "", 0},
	}
	for _, name := range []string{"fastrt", "reference"} {
		runtime, err := host.Start(t.Context(), testenv.Build(t, "./cmd/"+name)) // as it is released, whatever this test was built with
		if err != nil {
			t.Fatal(err)
		}
		defer runtime.Close()
		for _, megabytes := range []int{64, 128, 256, 512} {
			for _, tt := range tests {
				var out strings.Builder
				var w witness
				opts := host.Options{Limits: host.Limits{Timeout: tt.timeout, MaxMemoryMB: megabytes}, Stdout: &out, Event: w.event}
				result, err := runtime.Run(t.Context(), source(tt.source), opts)
				p := w.predicate(t, result)
				at := fmt.Sprintf("%s in %s at %d MB", tt.name, name, megabytes)
				if err != nil || code(result) != tt.code || result.Status != tt.status || *p.Parameters.MaxMemoryMB != megabytes {
					t.Errorf("%s: got %+v, %v; want %s", at, result.Problems, err, tt.code)
				}
				if tt.code == "E611" && (p.Complete || !strings.Contains(result.Problems[0].Message, fmt.Sprint("cap of ", megabytes))) {
					t.Errorf("%s: it was not the cap that ended it: %+v", at, result.Problems)
				}
				if tt.code != "E610" && out.String() != "before\n" {
					t.Errorf("%s: the output is %q", at, &out)
				}
			}
		}
		reply, err := runtime.Check(t.Context(), program(strings.Repeat("print(1)\n", 1_000_000)), host.CheckOptions{Limits: host.Limits{MaxMemoryMB: 64}})
		if err != nil || len(reply.Problems) != 1 || reply.Problems[0].Code != "E614" {
			t.Errorf("a huge check in %s: got %+v, %v; want E614", name, reply, err)
		}
	}
}
