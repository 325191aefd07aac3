package main

import (
	"archive/tar"
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"lockstep/internal/testing/testenv"
	"lockstep/internal/vel/executor"
)

// With this variable the test binary is a peer that checks nothing: it sends its
// argument to that socket, and prints all that comes back.
const rawPeer = "VEL_TEST_RAW_PEER"

func init() {
	if socket := os.Getenv(rawPeer); socket != "" {
		conn, err := net.Dial("unix", socket)
		if err != nil {
			panic(err)
		}
		fmt.Fprintln(conn, os.Args[1])
		io.Copy(os.Stdout, conn)
		os.Exit(0)
	}
}

// Programs that take their paths, and a URL, as arguments.
const (
	readsItself = `fn main() uses io, fs {
    check read_file(get(args(), 0)) { ok text { print(text) } fail why { print(why) } }
}`
	asksExecutor = `fn main() uses io, tool {
    for path in args() {
        check tool("files.read", json_of({"path": path})) { ok text { print(text) } fail why { print(why) } }
    }
}`
	listsArchives = `fn first(path: Text) -> Text or fail uses tool {
    let listing = try tool("files.open", json_of({"path": path}))
    return try json_get(listing, "entries[0].name")
}
fn main() uses io, tool {
    for path in args() {
        check first(path) { ok name { print(name) } fail why { print(why) } }
    }
}`
	fetchesTwice = `fn main() uses io, net, tool {
    check fetch(get(args(), 0)) { ok text { print(text) } fail why { print(why) } }
    check tool("files.read", "{\"path\": \"~/notes/a.txt\"}") { ok text { print(text) } fail why { print(why) } }
    check fetch(get(args(), 0)) { ok text { print(text) } fail why { print(why) } }
}`
)

// newHousehold makes a place that any user may enter, with a copy of vel, ann's
// home and an empty directory for sockets. Its path is short enough for them.
func newHousehold(t *testing.T) *place {
	dir, err := os.MkdirTemp("", "vel")
	p := &place{T: t, dir: dir, vel: filepath.Join(dir, "vel")}
	p.must(err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	self, err := os.ReadFile("/proc/self/exe")
	p.must(err)

	var notes bytes.Buffer
	w := tar.NewWriter(&notes)
	p.must(w.WriteHeader(&tar.Header{Name: "first.txt"}))
	p.must(w.Close())
	for name, text := range map[string]string{
		"home/notes/a.txt": "a note", "home/diary": "a diary", "home/.ssh/id": "a key", "away": "elsewhere",
		"home/notes/whole.tar": notes.String(), "home/notes/cut.tar": notes.String()[:512],
		"itself.vel": readsItself, "ask.vel": asksExecutor, "list.vel": listsArchives, "fetch.vel": fetchesTwice, "vel": string(self),
	} {
		p.write(name, text)
		p.must(os.Chmod(p.path(name), 0o755))
	}
	p.must(os.Symlink(p.path("away"), p.path("home/notes/out")))
	p.must(os.Mkdir(p.path("sockets"), 0o777))
	p.must(os.Chmod(p.path("sockets"), 0o755))
	p.must(os.Chmod(dir, 0o755))
	return p
}

// listening starts cmd, and returns once it has written its first line to standard
// error. Calling stop sends it SIGTERM, and demands a clean end.
func (p *place) listening(cmd *exec.Cmd, want string) (stop func()) {
	p.Helper()
	stderr, err := cmd.StderrPipe()
	p.must(err)
	p.must(cmd.Start())
	p.Cleanup(func() { cmd.Wait() }) // the test's context has killed it
	if line, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.HasPrefix(line, want) {
		p.Fatalf("%s began with %q, want %q", cmd, line, want)
	}
	return func() {
		p.Helper()
		p.must(cmd.Process.Signal(syscall.SIGTERM))
		p.must(cmd.Wait())
	}
}

// says runs cmd, and demands a status, and output with each of lines in turn.
func (p *place) says(cmd *exec.Cmd, status int, lines ...string) {
	p.Helper()
	out, err := cmd.CombinedOutput()
	rest := string(out)
	ok := cmd.ProcessState.ExitCode() == status
	for _, line := range lines {
		if ok {
			_, rest, ok = strings.Cut(rest, line)
		}
	}
	if !ok {
		p.Errorf("%s: %v, and:\n%s\nwant status %d and %q", cmd, err, out, status, lines)
	}
}

func TestExecutorBetweenRealUsers(t *testing.T) {
	testenv.Need(t, "root, to run as three other users", os.Geteuid() == 0)
	testenv.Landlock(t)
	const root, person, service, stranger = 0, 61001, 61002, 61003
	p := newHousehold(t)
	for dir, uid := range map[string]int{"home": person, "sockets": person, "receipts": service} {
		p.must(os.MkdirAll(p.path(dir), 0o777))
		p.must(filepath.WalkDir(p.path(dir), func(path string, _ os.DirEntry, _ error) error { return os.Lchown(path, uid, uid) }))
	}
	p.must(os.Chmod(p.path("home"), 0o700))
	as := func(uid uint32, args ...string) *exec.Cmd {
		cmd := p.command(args...)
		cmd.Env, cmd.SysProcAttr = []string{}, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		return cmd
	}
	socket := p.path("sockets/ann.sock")
	p.says(as(person, "executor", "--socket", socket), 2, "uid 61001 has no home in /etc/passwd; give --home DIR")
	stop := p.listening(as(person, "executor", "--socket", socket, "--home", "home", "--service-user", fmt.Sprint(service)), "vel: serving")

	var fetches atomic.Int32
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "fetch ", fetches.Add(1)) }))
	defer web.Close()

	for _, runtime := range bothRuntimes {
		run := func(uid uint32, program, allow string, args ...string) *exec.Cmd {
			return as(uid, append([]string{"run", program, "--runtime", runtime, "--allow", allow, "--owner", "ann", "--executors", "sockets"}, args...)...)
		}
		const notes = "io,tool:files.read:path=~/notes/*"
		p.says(run(person, "itself.vel", "io,fs", "home/notes/a.txt"), 0, "a note")
		p.says(run(service, "itself.vel", "io,fs", "home/notes/a.txt"), 0, "cannot read")
		p.says(run(service, "ask.vel", notes, "~/notes/a.txt"), 0, "a note")
		p.says(run(person, "ask.vel", notes, "~/notes/a.txt"), 0, "a note")
		p.says(run(service, "ask.vel", notes, "~/diary"), 1, "E321")
		p.says(run(stranger, "ask.vel", notes, "~/notes/a.txt"), 2, "refuses uid 61003")
		p.says(run(root, "ask.vel", notes, "~/notes/a.txt"), 2, "refuses uid 0")

		// This grant holds no path, so each refusal is the executor's.
		p.says(run(service, "ask.vel", "io,tool", "~/.ssh/id", "~/../away", "~/notes/out", "~/diary"), 0,
			"a credential location", "outside the home", "outside the home", "a diary")
		p.says(run(service, "list.vel", "io,tool:files.open", "~/notes/whole.tar", "~/notes/cut.tar"), 0,
			"first.txt", `cannot read "~/notes/cut.tar": the archive is truncated`)

		fetches.Store(0)
		name := "receipts/" + runtime
		p.says(run(service, "fetch.vel", notes+",net:127.0.0.1", "--receipt", name, web.URL), 1, "fetch 1", "a note", "E310")
		r := p.receipt(name)
		if fetches.Load() != 1 || r.Tainted == nil || r.Tainted.Line != 3 || r.Tainted.Budget != notes || len(r.Refusals) != 1 || r.Refusals[0].What.Line != 4 {
			t.Errorf("after %d fetches the receipt is %s", fetches.Load(), p.read(name))
		}
	}

	const greeting = `{"protocol":"lockstep.executor/1"}` + "\n"
	for _, test := range []struct {
		uid        uint32
		path, want string
	}{
		{service, "~/notes/a.txt", greeting + `{"result":"a note"}`},
		{service, "~/.ssh/id", greeting + `{"error":"cannot read \"~/.ssh/id\": it is a credential location"}`},
		{service, "../away", greeting + `{"error":"cannot read \"../away\": it is outside the home"}`},
		{service, "~/notes/out", greeting + `{"error":"cannot read \"~/notes/out\": it is outside the home"}`},
		{stranger, "~/notes/a.txt", `{"protocol":"lockstep.executor/1","error":"refused"}`},
	} {
		cmd := as(test.uid, fmt.Sprintf(`{"tool":"files.read","path":%q}`, test.path))
		cmd.Env = []string{rawPeer + "=" + socket}
		if got, err := cmd.Output(); string(got) != test.want+"\n" || err != nil {
			t.Errorf("uid %d asks for %s and gets (%v):\n%s", test.uid, test.path, err, got)
		}
	}

	stop()
	if _, err := os.Lstat(socket); !os.IsNotExist(err) {
		t.Errorf("the socket outlives SIGTERM (%v)", err)
	}
}

func TestExecutorIsActivatedBySocket(t *testing.T) {
	activate := testenv.Program(t, "systemd-socket-activate")
	testenv.Landlock(t)
	p := newHousehold(t)
	socket := p.path("sockets/ann.sock")
	stop := p.listening(exec.CommandContext(t.Context(), activate, "--listen", socket, p.vel, "executor", "--home", p.path("home")), "Listening on")
	p.says(p.command("run", "ask.vel", "--allow=io,tool", "--owner=ann", "--executors=sockets", "~/notes/a.txt"), 0, "a note")
	p.says(p.command("run", "list.vel", "--allow=io,tool", "--owner=ann", "--executors=sockets", "~/notes/whole.tar"), 0, "first.txt")
	stop()
	if _, err := os.Lstat(socket); err != nil {
		t.Errorf("the executor removed a socket that is systemd's: %v", err)
	}
}

func TestTheOwnersToolsAreOfferedAtEachDoorAndBesideAManifest(t *testing.T) {
	testenv.Landlock(t)
	p := newHousehold(t)
	defer p.listening(p.command("executor", "--socket", "sockets/ann.sock", "--home", "home"), "vel: ")()
	const notes = "io,tool:files.read:path=~/notes/*"
	for name, open := range bothDoors {
		ask := open(p, "--owner", "ann", "--executors", "sockets", "--max-allow", notes)
		r := ask("run", request{"source": asksExecutor, "allow": notes, "args": []string{"~/notes/a.txt", "~/diary"}})
		if r.String() != "lockstep.run/1 a note E321 main.vel receipt main.vel refused" || r.Receipt.Predicate.Tainted == nil {
			t.Errorf("%s: got %s", name, r)
		}
		if r := ask("run", request{"source": asksExecutor, "allow": "io,tool:files.read"}); r.Reason != "past_max_allow" {
			t.Errorf("%s: a wider grant got %s", name, r)
		}
	}

	p.write("tools.json", `{"schema": "sabline.tools/1", "tools": {"where": {}}}`)
	p.write("both.vel", `fn note() -> Text or fail uses tool { return try tool("files.read", json_of({"path": try tool("where", "")})) }
		fn main() uses io, tool { check note() { ok text { print(text) } fail why { print(why) } } }`)
	cmd := p.command("run", "both.vel", "--allow=io,tool", "--tools=tools.json", "--owner=ann", "--executors=sockets")
	cmd.Stdin = strings.NewReader(`{"id": 1, "result": "notes/a.txt"}`)
	p.says(cmd, 0, `["files.open","files.read","where"]`, `"tool":"where"`, `"text":"a note"`, `"calls_used":2`)
}

func TestExecutorUnits(t *testing.T) {
	analyze := testenv.Program(t, "systemd-analyze")
	p := newHousehold(t)
	verify := func(edits ...string) *exec.Cmd {
		cmd := exec.Command(analyze, "verify", "--recursive-errors=no")
		for _, kind := range []string{"socket", "service"} {
			unit, err := os.ReadFile(filepath.Join(testenv.Root(t), "scripts/systemd/vel-executor@."+kind))
			p.must(err)
			p.write("vel-executor@."+kind, strings.NewReplacer(append(edits, "/usr/local/bin/vel", p.vel)...).Replace(string(unit)))
			cmd.Args = append(cmd.Args, p.path("vel-executor@ann."+kind))
		}
		return cmd
	}
	p.says(verify(), 0)
	units := p.read("vel-executor@.socket") + p.read("vel-executor@.service")
	for _, line := range []string{
		"ListenStream=" + executor.DefaultDir + "/%i.sock", "DirectoryMode=0755", "User=%i", "ProtectHome=read-only", "PrivateNetwork=yes",
	} {
		if !strings.Contains(units, "\n"+line+"\n") {
			t.Errorf("the units lack %s", line)
		}
	}
	p.says(verify("ProtectHome=", "ProtectHouse="), 1, "ProtectHouse")
	p.says(verify("SocketMode=0666", "SocketMode=open"), 1, "open")
}
