package executor

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"strings"
	"sync"
	"testing"

	"lockstep/protocol"
)

// start serves dir/home at dir/ann.sock, until stop or the end of the test.
func start(t *testing.T, dir string) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() {
		ended <- Serve(ctx, Config{Socket: dir + "/ann.sock", Home: dir + "/home", Ready: func(_, _ string) { ended <- nil }})
	}()
	must(t, <-ended)
	stop = sync.OnceFunc(func() {
		cancel()
		must(t, <-ended)
	})
	t.Cleanup(stop)
	return stop
}

func connect(t *testing.T, dir string) *Client {
	c, err := Connect(t.Context(), dir, "ann")
	must(t, err)
	return c
}

// dial connects to dir/ann.sock, and reads the greeting.
func dial(t *testing.T, dir string) (conn net.Conn, greeting string) {
	conn, err := net.Dial("unix", dir+"/ann.sock")
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	greeting, err = bufio.NewReader(conn).ReadString('\n')
	must(t, err)
	return conn, strings.TrimSpace(greeting)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %q", err, want)
	}
}

func wantReply(t *testing.T, c *Client, tool, arguments, want string) {
	t.Helper()
	got, err := c.Call(t.Context(), protocol.ToolCall{ID: 7, Name: tool, Arguments: arguments})
	if want = `{"id":7,` + want + `,"untrusted":true}`; got != want || err != nil {
		t.Errorf("%s %.40s gives %.200s (%v), want %.200s", tool, arguments, got, err, want)
	}
}

func TestReplies(t *testing.T) {
	dir := tree(t, "home/a")
	must(t, os.WriteFile(dir+"/home/empty", nil, 0o666))
	must(t, os.WriteFile(dir+"/home/full", make([]byte, maxText), 0o666))
	stop := start(t, dir)
	c := connect(t, dir)
	var calls sync.WaitGroup
	for _, test := range []struct{ tool, arguments, want string }{
		{"files.read", `{"path": "~/a"}`, `"result":"home/a"`},
		{"files.read", `{"path": "empty"}`, `"result":""`},
		{"files.read", `{"path": "full"}`, `"result":"` + strings.Repeat(`\u0000`, maxText) + `"`},
		{"files.read", `{"path": ".."}`, `"error":"cannot read \"..\": it is outside the home"`},
		{"files.open", `{"path": "a.key"}`, `"error":"cannot read \"a.key\": it is a credential location"`},
		{"files.write", `{"path": "a"}`, `"error":"there is no tool \"files.write\", only files.read and files.open"`},
		{"files.read", `{"path": 1}`, `"error":"the arguments must be {\"path\": TEXT}"`},
		{"files.read", `{"path": "` + strings.Repeat("a", maxPath+1) + `"}`, `"error":"the path is over 4096 bytes"`},
	} {
		calls.Go(func() { wantReply(t, c, test.tool, test.arguments, test.want) })
	}
	calls.Wait()

	stop()
	wantReply(t, c, "files.read", `{"path": "a"}`, `"error":"the executor of ann did not answer: no such file or directory"`)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Call(ended, protocol.ToolCall{Name: "files.read", Arguments: `{"path": "a"}`}); err != context.Canceled {
		t.Errorf("a call whose context has ended gives %v", err)
	}
}

func TestBadRequests(t *testing.T) {
	dir := tree(t, "home/a")
	start(t, dir)
	for _, line := range []string{
		"hello\n", `{"tool":"files.read","path":"a","text":"new"}` + "\n", `{"tool":"files.read","path":"a","path":"b"}` + "\n",
		`{"tool":"files.read","path":"` + "\xff\"}\n", strings.Repeat(" ", maxRequest),
	} {
		conn, _ := dial(t, dir)
		io.WriteString(conn, line)
		if got, _ := io.ReadAll(conn); !strings.HasPrefix(string(got), `{"error":"the request is not one of lockstep.executor/1: `) {
			t.Errorf("%.60q gives %s", line, got)
		}
	}
}

// serveQuotas is an executor of dir/home that has just those quotas.
func serveQuotas(t *testing.T, dir string, quotas map[uint32]quota) {
	l, err := listen(dir + "/ann.sock")
	must(t, err)
	ended := make(chan error)
	go func() { ended <- server{dir + "/home", quotas}.accept(t.Context(), l) }()
	t.Cleanup(func() { must(t, <-ended) })
}

func TestAStrangerIsRefusedUnheard(t *testing.T) {
	dir := tree(t, "home/a")
	serveQuotas(t, dir, nil)
	conn, greeting := dial(t, dir)
	if rest, _ := io.ReadAll(conn); greeting != `{"protocol":"lockstep.executor/1","error":"refused"}` || len(rest) > 0 {
		t.Errorf("a stranger is told %s%s", greeting, rest)
	}
	_, err := Connect(t.Context(), dir, "ann")
	wantError(t, err, fmt.Sprintf("at %s/ann.sock, refuses uid %d", dir, os.Geteuid()))
}

func TestConnectionsAreBounded(t *testing.T) {
	dir := tree(t, "home/a")
	mine := quota{make(chan struct{}, 1), make(chan struct{}, 1)}
	serveQuotas(t, dir, map[uint32]quota{uint32(os.Geteuid()): mine})
	mine.connections <- struct{}{}
	_, err := Connect(t.Context(), dir, "ann")
	wantError(t, err, "it is busy")
	<-mine.connections

	// A peer that says nothing is told so, and loses its connection.
	conn, _ := dial(t, dir)
	if got, err := io.ReadAll(conn); err != nil || !strings.Contains(string(got), "timeout") {
		t.Errorf("a silent peer gets %s (%v)", got, err)
	}
	mine.connections <- struct{}{} // blocks unless the token was given back
}

func TestConnectSaysWhatIsWrong(t *testing.T) {
	dir := tree(t)
	for _, owner := range []string{"", ".", "..", "../ann", "a/b", "/ann", "-ann", "a\x00", "a b", strings.Repeat("a", 65)} {
		_, err := Connect(t.Context(), dir, owner)
		wantError(t, err, "cannot name an owner")
	}
	_, err := Connect(t.Context(), dir, "ann")
	wantError(t, err, "ann has no executor: nothing listens at "+dir+"/ann.sock")
	_, err = Connect(t.Context(), dir+strings.Repeat("/long", 30), "ann")
	wantError(t, err, "too long for a socket")

	other, err := net.Listen("unix", dir+"/ann.sock")
	must(t, err)
	defer other.Close()
	for greeting, want := range map[string]string{
		"": "it closed the connection",
		`{"protocol":"lockstep.executor/2","more":1}` + "\n": `it speaks "lockstep.executor/2"`,
		"220 ready\n": "no greeting of lockstep.executor/1 came",
	} {
		go func() {
			if conn, err := other.Accept(); err == nil {
				io.WriteString(conn, greeting)
				conn.Close()
			}
		}()
		_, err = Connect(t.Context(), dir, "ann")
		wantError(t, err, want)
	}
}

func TestOnlyAStaleSocketIsReplaced(t *testing.T) {
	dir := tree(t, "home/a", "file.sock", "link.sock -> ann.sock")
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: dir + "/ann.sock"})
	must(t, err)
	stale.SetUnlinkOnClose(false)
	stale.Close()
	_, err = Connect(t.Context(), dir, "ann")
	wantError(t, err, "ann has no executor")

	stop := start(t, dir)
	for name, want := range map[string]string{"ann.sock": "another process listens there", "file.sock": "not a socket", "link.sock": "not a socket"} {
		wantError(t, Serve(t.Context(), Config{Socket: dir + "/" + name, Home: dir}), want)
		_, err := os.Lstat(dir + "/" + name)
		must(t, err)
	}
	connect(t, dir)
	stop()
	if _, err := os.Lstat(dir + "/ann.sock"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the socket is left behind (%v)", err)
	}

	// An executor whose socket has been taken away leaves its successor's alone.
	stop = start(t, dir)
	must(t, os.Remove(dir+"/ann.sock"))
	start(t, dir)
	stop()
	connect(t, dir)
}
