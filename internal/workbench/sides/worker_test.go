//go:build unix

package sides

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"lockstep/internal/workbench/runner"
	"lockstep/plain"
)

// shellWorker runs each case as a part of itself, with the request in $request.
// "say TEXT" answers it.
func shellWorker(o runner.Options) Worker {
	return Worker{Options: o, Command: []string{"sh", "-c", `
		say() { printf '{"id":%d,"stdout":"%s","status":0}\n' $n "$1"; }
		while read -r request; do
			n=$((n + 1))
			dir=${request#*'"dir":"'}
			. "${dir%%'"'*}/p"
		done`}}
}

func TestWhatAWorkerIsAsked(t *testing.T) {
	side := shellWorker(runner.Options{})
	const echo = `say "$(printf %s "$request" | tr '"\\' "'/")"`
	b := newBench(t, side)
	b.expect(echo, plain.Request{},
		printed(`{'protocol':'lockstep.worker/1','id':1,'dir':'{ROOT}','path':'p','args':[],'stdin':''}`))
	b.expect(echo, plain.Request{Stdin: []byte("\xff"), Dir: "d"},
		printed(`{'protocol':'lockstep.worker/1','id':2,'dir':'{ROOT}/d','path':'p','args':[],'stdin_base64':'/w=='}`))
	b.expect(echo, plain.Request{Args: []string{"\xff"}},
		`error=a worker cannot be given "p", since its path or an argument is not UTF-8`)

	side.Args = []string{"-a"}
	newBench(t, side).expect(echo, plain.Request{Stdin: []byte("é\n"), Args: []string{"{}"}},
		printed(`{'protocol':'lockstep.worker/1','id':1,'dir':'{ROOT}','path':'p','args':['./p'],'stdin':'é/n'}`))
}

func TestWhatAWorkerMayAnswer(t *testing.T) {
	const bad = "wrote something unreadable: "
	for line, want := range map[string]string{
		`{"id":1,"stdout":"a","stderr":"b","status":-1}` + "\r":             "a b -1",
		`{"status":0,"id":1,"stderr":null,"extra":[]}`:                      "  0",
		`{"id":1,"stdout_base64":"/w==","stderr_base64":"/g==","status":0}`: "\xff \xfe 0",
		`{"id":1,"stdout":"12345","status":0}`:                              bad + "more than 4 bytes of stdout",
		`{"id":1,"stderr":"12345","status":0}`:                              bad + "more than 4 bytes of stderr",
		``:                                                                  "is not one JSON object",
		`[]`:                                                                "is not one JSON object",
		`{"id":1,"status":0}{}`:                                             "is not one JSON object",
		`{"id":1,"status":0,"status":1}`:                                    "is not one JSON object",
		`{"id":1,"stdout":"\udcff","status":0}`:                             "valid UTF-8",
		`{"id":1,"stdout":"` + "\xff" + `","status":0}`:                     "valid UTF-8",
		`{"id":2,"status":0}`:                                               `does not have the "id"`,
		`{"status":0}`:                                                      `does not have the "id"`,
		`{"id":1}`:                                                          `has no "status"`,
		`{"id":1,"status":"0"}`:                                             `needs a whole number for "status"`,
		`{"id":1,"stdout":["a"],"status":0}`:                                `needs a string for "stdout"`,
		`{"id":1,"stdout_base64":"!","status":0}`:                           `needs padded base64 for "stdout_base64"`,
		`{"id":1,"stdout":"a","stdout_base64":"/w==","status":0}`:           "both as text and as base64",
	} {
		out, err := decodeReply([]byte(line+"\n"), 1, 4)
		got := fmt.Sprintf("%s %s %d", out.Stdout, out.Stderr, out.Status)
		if got != want && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %q and %v, want %q", line, got, err, want)
		}
	}
}

func TestAWorkerThatBreaksDownIsStartedAgain(t *testing.T) {
	b := newBench(t, shellWorker(runner.Options{MaxOutput: 100}))
	for program, want := range map[string]string{
		"echo oh >&2; exit 3":       "the worker ended without answering (exit status 3), saying: oh",
		"printf '{'; kill -KILL $$": "the worker ended without answering (signal: killed)",
		"echo hello":                "wrote something unreadable: the worker's answer is not one JSON object in valid UTF-8: `hello`",
		"cat /dev/zero":             "wrote something unreadable: a line of more than 65936 bytes",
	} {
		b.expect("say $n", plain.Request{}, printed("1"))
		b.expect("yes | head -n 50000 >&2; say $n", plain.Request{Env: []string{"A=noisy"}}, printed("1"))
		b.expect(program, plain.Request{}, "error="+want)
	}
}

func TestAWorkerThatHangs(t *testing.T) {
	for _, script := range []string{"sleep 60", "read -r line; printf '{'; sleep 60", "exec sleep 60 <&- >&-"} {
		b := newBench(t, Worker{Command: []string{"sh", "-c", script}})
		b.timeout = 100 * time.Millisecond
		b.expect("", plain.Request{Stdin: []byte(strings.Repeat("more than a pipe holds", 1<<13))}, "error=timed out")
	}
}

func TestAWorkerIsKeptWhileTheEnvironmentIsTheSame(t *testing.T) {
	b := newBench(t, shellWorker(runner.Options{Env: []string{"A=side"}}))
	b.expect("say $n$A", plain.Request{}, printed("1side"))
	b.expect("say $n$A", plain.Request{}, printed("2side"))
	b.expect("say $n$A", plain.Request{Env: []string{"A=case"}}, printed("1case"))
	b.expect("say $n$A", plain.Request{Env: []string{"A=case"}}, printed("2case"))
	b.expect("say $n$A", plain.Request{}, printed("1side"))
}

func TestALongAnswer(t *testing.T) {
	long := strings.Repeat("0123456789", 20_000)
	newBench(t, shellWorker(runner.Options{})).expect("say "+long, plain.Request{}, printed(long))
}

func TestAWorkersMemoryIsLimited(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is watched only on Linux")
	}
	b := newBench(t, shellWorker(runner.Options{MaxMemory: 4 << 20}))
	b.expect(`held=$(head -c 8000000 /dev/zero | tr '\0' x); sleep 30`, plain.Request{}, "error=took too much memory: more than 4 MiB")
}

func TestAWorkerMayFinishAndLeavesNoLitter(t *testing.T) {
	b := newBench(t, shellWorker(runner.Options{}))
	b.expect(`trap ': >"${dir%%\"*}/saved"' EXIT; : >litter; say "$(ls)"`, plain.Request{}, printed("litter"))
	b.session.Close()
	if _, err := os.Stat(filepath.Join(b.dir, "saved")); err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(outDir(b.dir)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
