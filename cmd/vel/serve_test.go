package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"lockstep/internal/testing/testenv"
)

const token = "open-sesame"

// A server is a running "vel serve".
type server struct {
	*place
	cmd     *exec.Cmd
	address string
}

func serve(p *place, flags ...string) *server {
	p.write("token", "\uFEFF"+token+"\r\n")
	cmd := p.command(append([]string{"serve", "--listen", "127.0.0.1:0", "--token-file", "token"}, flags...)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	stderr, err := cmd.StderrPipe()
	p.must(err)
	p.must(cmd.Start())
	p.Cleanup(func() { cmd.Wait() })
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	address, ok := strings.CutPrefix(strings.TrimSpace(line), "vel: listening on http://")
	if !ok {
		p.Fatalf("it said %q", line)
	}
	return &server{p, cmd, address}
}

// send makes one exchange. It may be called from any goroutine.
func (s *server) send(client *http.Client, method, path, authorization string, req request) (status int, r reply) {
	body, _ := json.Marshal(req)
	exchange, _ := http.NewRequestWithContext(s.Context(), method, "http://"+s.address+path, bytes.NewReader(body))
	exchange.Header.Set("Authorization", authorization)
	response, err := client.Do(exchange)
	if err == nil {
		defer response.Body.Close()
		status = response.StatusCode
		err = json.UnmarshalRead(response.Body, &r)
	}
	if err != nil {
		s.Error(err)
	}
	return status, r
}

func (s *server) post(operation string, req request) (int, reply) {
	return s.send(http.DefaultClient, "POST", "/v1/"+operation, "Bearer "+token, req)
}

func httpDoor(p *place, flags ...string) door {
	s := serve(p, flags...)
	return func(operation string, req request) reply {
		status, r := s.post(operation, req)
		if want := map[string]int{"": 200, "bad_request": 400, "past_max_allow": 403, "past_ceiling": 403, "too_large": 413}[r.Reason]; status != want {
			p.Errorf("%s came with the status %d", r, status)
		}
		return r
	}
}

func TestServeWantsItsToken(t *testing.T) {
	testenv.Landlock(t)
	s := serve(newPlace(t))
	for _, tt := range []struct {
		method, path, authorization string
		status                      int
	}{
		{"POST", "/v1/run", "bearer " + token, 200},
		{"POST", "/v1/run", "", 401},
		{"POST", "/v1/run", "Bearer", 401},
		{"POST", "/v1/check", "Bearer " + token + "x", 401},
		{"POST", "/v1/audit", "Basic " + token, 401},
		{"GET", "/", "", 401},
		{"GET", "/", "Bearer " + token, 404},
		{"GET", "/v1/run", "Bearer " + token, 405},
	} {
		if status, r := s.send(http.DefaultClient, tt.method, tt.path, tt.authorization, request{"source": hello}); status != tt.status || (r.Message == "") != (status == 200) {
			t.Errorf("%+v: got %d, %s", tt, status, r)
		}
	}
}

func TestServeRefusesWhenFullAndDrainsAtSIGTERM(t *testing.T) {
	testenv.Landlock(t)
	arrived, release := make(chan bool), make(chan bool)
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		close(arrived)
		<-release
		fmt.Fprint(w, "at last")
	}))
	defer slow.Close()
	allow := "io,net:" + slow.Listener.Addr().String()
	s := serve(newPlace(t), "--jobs", "1", "--queue", "0", "--max-allow", allow)
	var held sync.WaitGroup
	held.Go(func() {
		source := fmt.Sprintf(`fn main() uses io, net { check fetch(%q) { ok body { print(body) } fail why { print(why) } } }`, slow.URL)
		if _, r := s.post("run", request{"source": source, "allow": allow}); r.Stdout != "at last\n" {
			t.Errorf("the run that was under way gave %s", r)
		}
	})
	<-arrived
	if status, r := s.post("run", request{"source": hello}); status != 429 || r.Reason != "busy" {
		t.Errorf("a second run got %d, %s", status, r)
	}

	s.must(s.cmd.Process.Signal(syscall.SIGTERM))
	for ; ; time.Sleep(time.Millisecond) { // until it takes no new connection
		conn, err := net.Dial("tcp", s.address)
		if err != nil {
			break
		}
		conn.Close()
	}
	close(release)
	held.Wait()
	s.must(s.cmd.Wait())
}

func TestServeGivesEachOfManyClientsItsOwnAnswer(t *testing.T) {
	testenv.Landlock(t)
	p := newPlace(t)
	p.vel = testenv.Build(t, "./cmd/vel")
	s := serve(p, "--jobs", "4", "--queue", "24")
	var next, answered, busy, refused atomic.Int64
	var clients sync.WaitGroup
	for range 32 {
		clients.Go(func() {
			client := &http.Client{Transport: new(http.Transport)}
			defer client.CloseIdleConnections()
			for n := next.Add(1); n <= 2000; n = next.Add(1) {
				name := fmt.Sprint(n, ".vel")
				allow := "io"
				if n%10 == 0 {
					allow = "io,env"
				}
				req := request{"source": fmt.Sprintf(`fn main() uses io { print(%d) print(read_line()) }`, n), "name": name, "stdin": name, "allow": allow}
				switch status, r := s.send(client, "POST", "/v1/run", "Bearer "+token, req); {
				case status == 200 && allow == "io" && r.String() == fmt.Sprintf("lockstep.run/1 %d %s receipt %[2]s ok", n, name):
					answered.Add(1)
				case status == 403 && allow != "io" && r.Reason == "past_max_allow":
					refused.Add(1)
				case status == 429 && r.Reason == "busy":
					busy.Add(1)
					time.Sleep(100 * time.Millisecond)
				default:
					t.Errorf("request %d got %d, %s (%s)", n, status, r, r.Message)
				}
			}
		})
	}
	clients.Wait()
	t.Logf("%d ran, %d were past --max-allow, and %d found it busy", answered.Load(), refused.Load(), busy.Load())
	if answered.Load() == 0 || refused.Load() == 0 {
		t.Error("the test needs both runs and refusals")
	}
}
