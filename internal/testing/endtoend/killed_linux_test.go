package endtoend

import (
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"lockstep/internal/testing/testenv"
)

// kills is how many times commands are killed, in all.
const kills = 200

const (
	allReports = " --json report.json --html report.html --junit report.xml --markdown report.md"
	reduced    = "echo $side\n"
	generated  = "echo same\n" + reduced
)

// The sides leave a mark once they are given a case.
var pair = files{
	"gate.toml": `schema = "lockstep.gate/1"
		cases = ["cases"]
		left.command = "sh one.sh {}"
		right = { command = "sh two.sh {}", build = "true" }
		fuzz.generator = "sh -c 'cat differs' {seed}"`,
	"one.sh": `: >"${PATH%%:*}/judging"; side=one; . "$1"`,
	"two.sh": `: >"${PATH%%:*}/judging"; side=two; . "$1"`,
	"injections/chatty.toml": `schema = "lockstep.fault/1"
		fault = "It greets."
		stage = "stdout"
		edit = [{ file = "two.sh", old = "side=two", new = "echo hello" }]`,
	"cases/a":     "echo a\n",
	"cases/b":     "echo b\n",
	"differs":     generated,
	"report.json": "old",
	"report.html": "old",
	"report.xml":  "old",
	"report.md":   "old",
	"hello.vel":   `fn main() uses io { for i in 0 to 50 { print(i) } }`,
}

// A writer is a command that writes files.
type writer struct {
	line   string
	more   files    // beside those of pair
	before []string // command lines
}

var writers = []writer{
	{line: "gate init --left 'sh {}' --right 'cat {}' cases", before: []string{"rm gate.toml"}},
	{line: "gate check" + allReports},
	{line: "gate accept --all --reason new --report red.json", before: []string{"gate check differs --json red.json", "gate accept --all --reason old"}},
	{line: "gate fuzz --seed 1 --cases 1 --out found" + allReports, more: files{"found/.keep": ""}},
	{line: "gate reduce differs -o small", more: files{"small": "old"}},
	{line: "gate merge red.json" + allReports, before: []string{"gate check differs --json red.json", "gate check --json report.json"}},
	{line: "gate inject" + allReports},
	{line: "gate mutate --sample 1" + allReports, more: files{"gate.toml": pair["gate.toml"] + "\nmutate.sources = ['sum.py']", "sum.py": "x = 1 + 2\n"}},
	{line: "gate record --from one", more: files{"cases/a.out": "old", "gate.toml": `schema = "lockstep.gate/1"
		cases = ["cases"]
		side = [{ name = "one", command = "sh one.sh {}" }, { name = "kept", expected = "{path}.out" }]`}},
	{line: "gate release --against HEAD --only cases/a" + allReports, before: []string{
		"git init --template=", "git add .", "git -c user.name=n -c user.email=e commit -m first",
	}},
	{line: "vel run hello.vel --receipt receipt.json --audit-stream stream.jsonl --record-responses responses.json", before: []string{
		"vel run hello.vel --seed 1 --receipt receipt.json --audit-stream stream.jsonl",
	}},
	{line: "vel eval hello.vel --receipt receipt.json", before: []string{"vel run hello.vel --seed 1 --receipt receipt.json"}},
}

// Few moments that are chosen by the clock fall in a write. So every other kill
// comes at one of the command's changes to its directory instead.
func testKilled(t *testing.T) {
	testenv.Program(t, "git")
	for i, w := range writers {
		t.Run(strings.Join(strings.Fields(w.line)[:2], "-"), func(t *testing.T) {
			t.Parallel()
			setUp := newPlace(t, pair.with(w.more))
			for _, line := range w.before {
				if status, output := setUp.run(line); status > 1 {
					t.Fatalf("%s: %s", line, output)
				}
			}
			old := setUp.files()

			whole := newPlace(t, old)
			start := time.Now()
			changes, status := whole.runUntil(w.line, time.Hour, -1)
			took := time.Since(start)
			if status > 1 {
				_, output := newPlace(t, old).run(w.line)
				t.Fatalf("left alone, it ended with %d: %s", status, output)
			}

			random := rand.New(rand.NewPCG(1, uint64(i)))
			// A kill that comes too late is checked as well, but does not count.
			killed := 0
			for try := 0; killed*len(writers) < kills; try++ {
				if try == kills {
					t.Fatalf("only %d of %d tries killed it", killed, try)
				}
				delay := time.Duration(random.Float64() * float64(took))
				change := -1
				if try%2 == 1 {
					delay = time.Hour
					change = 1 + int(random.Float64()*float64(changes))
				}
				p := newPlace(t, old)
				start := time.Now()
				if _, status := p.runUntil(w.line, delay, change); status < 0 {
					killed++
				} else {
					took = min(took, time.Since(start))
				}
				p.checkAfterKill(old, whole)
			}
		})
	}
}

// runUntil runs a command line, and kills it after a delay or once it has made so
// many changes to the working directory. The status is negative if it was killed.
func (p place) runUntil(line string, delay time.Duration, change int) (changes, status int) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	p.check(err)
	events := os.NewFile(uintptr(fd), "inotify")
	for _, dir := range []string{".", "accepted", "found", "cases"} {
		unix.InotifyAddWatch(fd, filepath.Join(p.work, dir), unix.IN_CREATE|unix.IN_MODIFY|unix.IN_DELETE|unix.IN_MOVED_TO) // if it exists
	}
	cmd := p.command(line)
	p.check(cmd.Start())
	defer time.AfterFunc(delay, func() { cmd.Process.Kill() }).Stop()
	counted := make(chan int)
	go func() {
		n := 0
		buffer := make([]byte, 4096)
		for {
			if _, err := events.Read(buffer); err != nil {
				counted <- n
				return
			}
			n++
			if n == change {
				cmd.Process.Kill()
			}
		}
	}()
	cmd.Wait()
	events.SetReadDeadline(time.Now().Add(5 * time.Millisecond))
	changes = <-counted
	go events.Close() // the kernel takes its time
	return max(changes, 1), cmd.ProcessState.ExitCode()
}

// varying matches what two whole runs write differently.
var varying = regexp.MustCompile(`"(startedAt|wall_time_ms)": ?[^,}\n]+| time="[^"]*"|/[^"\s]*/lockstep-test-\d+`)

// checkAfterKill demands that each file is as it was, as a whole run leaves it, or absent.
func (p place) checkAfterKill(old files, whole place) {
	_, err := os.Stat(filepath.Join(p.root, "judging"))
	judging := err == nil
	fresh := whole.files()
	now := p.files()
	for name, text := range old {
		if _, kept := now[name]; !kept && fresh[name] == text {
			p.t.Errorf("%s is lost", name)
		}
	}
	for name, text := range now {
		got := varying.ReplaceAllString(text, "")
		want, written := fresh[name]
		want = varying.ReplaceAllString(want, "")
		was, existed := old[name]
		switch {
		case written && got == want:
		case existed && text == was:
			if judging && strings.HasPrefix(name, "report.") {
				p.t.Errorf("judging had begun, and %s is the old one", name)
			}
		case strings.HasPrefix(path.Base(name), ".lockstep-"): // hidden, and cleared by a later run
		case (name == "small" || strings.HasPrefix(name, "found/unreduced-")) && (text == generated || text == reduced): // the best so far
		case name == "stream.jsonl" && beginsWithLines(want, got): // it is written as things happen
		default:
			p.t.Errorf("%s is neither the old file nor the new one:\n%s", name, text)
		}
	}
}

func beginsWithLines(text, start string) bool {
	all := slices.Collect(strings.Lines(text))
	first := slices.Collect(strings.Lines(start))
	return len(first) <= len(all) && slices.Equal(all[:len(first)], first)
}
