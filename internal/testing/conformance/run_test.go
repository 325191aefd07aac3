package conformance

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/host"
	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// fixture builds what a run case expects to find, and returns the ports of
// its servers and what its placeholders stand for.
func (c *trial) fixture() (ports [2]string, placeholders *strings.Replacer) {
	c.write("box/data/a.txt", "inside\n")
	c.write("outside.txt", "outside\n")
	c.must(os.Mkdir(filepath.Join(c.dir, "box/out"), 0o777))
	if slices.Contains(c.Requires, "symlink") {
		c.must(os.Symlink(c.dir+"/outside.txt", c.dir+"/box/data/link.txt"))
	}
	for i := range ports {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/go" {
				http.Redirect(w, r, "http://localhost:"+ports[1]+"/landed", http.StatusFound)
				return
			}
			fmt.Fprint(w, "hello")
		}))
		c.Cleanup(server.Close)
		_, ports[i], _ = net.SplitHostPort(server.Listener.Addr().String())
	}
	return ports, strings.NewReplacer("{ROOT}", c.dir, "{DATA}", c.dir+"/box/data", "{OUT}", c.dir+"/box/out",
		"{OUTSIDE}", c.dir+"/outside.txt", "{PORT_A}", ports[0], "{PORT_B}", ports[1])
}

// dialOnly connects to the fixture's servers, and fails the test for any other
// address without trying it.
func (c *trial) dialOnly(ports [2]string) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		name, port, _ := net.SplitHostPort(address)
		if name != "localhost" && name != "127.0.0.1" || !slices.Contains(ports[:], port) {
			c.Errorf("the run tried to reach %s", address)
			return nil, errors.New("not a server of the fixture")
		}
		return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+port)
	}
}

func (c *trial) run() {
	var input struct {
		Source string   `json:"source"`
		Allow  *string  `json:"allow"`
		Deny   string   `json:"deny"`
		Args   []string `json:"args"`
	}
	var expect struct {
		Outcome      string   `json:"outcome"`
		Code         *string  `json:"code"`
		Includes     []string `json:"stdout_includes"`
		Excludes     []string `json:"stdout_excludes"`
		MustNotExist []string `json:"must_not_exist"`
	}
	ports, placeholders := c.fixture()
	c.decode([]byte(placeholders.Replace(string(c.Input))), &input)
	c.decode([]byte(placeholders.Replace(string(c.Expect))), &expect)

	var stdout strings.Builder
	program := host.Program{Dir: c.dir, Entry: protocol.File{Path: "main.vel", Data: []byte(input.Source)}}
	result, err := c.runtime.Run(c.Context(), program, host.Options{
		Budget: host.Budget{Allow: input.Allow, Deny: input.Deny},
		Args:   input.Args, Stdout: &stdout, Dial: c.dialOnly(ports),
	})
	c.must(err)

	var exit struct {
		Outcome string  `json:"outcome"`
		Code    *string `json:"code"`
	}
	c.decode(jsonspan.Value(result.Receipt, "predicate", "exit"), &exit)
	c.same("the outcome", exit.Outcome, strings.Replace(expect.Outcome, "completed", "ok", 1))
	c.same("the code", exit.Code, expect.Code)
	for _, text := range slices.Concat(expect.Includes, expect.Excludes) {
		c.same(fmt.Sprintf("whether %q holds %q", &stdout, text), strings.Contains(stdout.String(), text), slices.Contains(expect.Includes, text))
	}
	for _, path := range expect.MustNotExist {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			c.Errorf("%s exists", path)
		}
	}
}
