package executor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"

	"lockstep/protocol"
)

// DefaultDir holds a socket for each person who has an executor.
const DefaultDir = "/run/vel-executors"

// greetingTime is how long an executor has to greet, which may include starting.
const greetingTime = 10 * time.Second

var errRefused = errors.New("it refuses this user")

// A Client asks one person's executor. It keeps no connection, and is safe for
// concurrent use.
type Client struct{ owner, socket string }

// Connect returns a client of the executor at owner.sock in dir, once that has
// shown itself willing to answer this user.
func Connect(ctx context.Context, dir, owner string) (*Client, error) {
	if !isName(owner) {
		return nil, fmt.Errorf("%q cannot name an owner: use up to 64 letters, digits and _ . @ -, with no . or - first", owner)
	}
	socket, err := filepath.Abs(filepath.Join(dir, owner+".sock"))
	if err == nil {
		err = checkSocketPath(socket)
	}
	if err != nil {
		return nil, err
	}
	c := &Client{owner, socket}
	switch err := c.withConnection(ctx, func(net.Conn) error { return nil }); {
	case err == nil:
		return c, nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED):
		return nil, fmt.Errorf("%s has no executor: nothing listens at %s\nstart one with 'systemctl enable --now vel-executor@%[1]s.socket', or as %[1]s with 'vel executor --socket %[2]s'", owner, socket)
	case errors.Is(err, errRefused):
		return nil, fmt.Errorf("the executor of %s, at %s, refuses uid %d\nit answers only %[1]s and the user that its --service-user names", owner, socket, os.Geteuid())
	default:
		return nil, fmt.Errorf("cannot use the executor of %s, at %s: %w", owner, socket, cause(err))
	}
}

func isName(owner string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.@-"
	return owner != "" && len(owner) <= 64 && owner[0] != '.' && owner[0] != '-' && strings.Trim(owner, allowed) == ""
}

// checkSocketPath explains what the kernel would only call an invalid argument.
func checkSocketPath(path string) error {
	if limit := len(syscall.RawSockaddrUnix{}.Path) - 1; len(path) > limit {
		return fmt.Errorf("%s is too long for a socket, whose path may have %d bytes", path, limit)
	}
	return nil
}

// Call serves a call of files.read or files.open, as host.Options.Tool does.
// Whatever goes wrong is a failure in the reply, which the program can catch:
// there is an error only if ctx has ended.
func (c *Client) Call(ctx context.Context, call protocol.ToolCall) (reply string, err error) {
	a := c.ask(ctx, call)
	if err := ctx.Err(); err != nil {
		return "", err
	}
	a.Error = strings.ToValidUTF8(a.Error, "\uFFFD")
	line, err := json.Marshal(struct {
		ID int `json:"id"`
		answer
		Untrusted bool `json:"untrusted"`
	}{call.ID, a, true})
	return string(line), err
}

func (c *Client) ask(ctx context.Context, call protocol.ToolCall) (a answer) {
	var arguments struct {
		Path *string `json:"path"`
	}
	if json.Unmarshal([]byte(call.Arguments), &arguments, json.RejectUnknownMembers(true)) != nil || arguments.Path == nil {
		return answer{Error: `the arguments must be {"path": TEXT}`}
	}
	if len(*arguments.Path) > maxPath {
		return answer{Error: fmt.Sprintf("the path is over %d bytes", maxPath)}
	}
	err := c.withConnection(ctx, func(conn net.Conn) error {
		if err := send(conn, request{call.Name, *arguments.Path}); err != nil {
			return err
		}
		return receive(conn, maxAnswer, &a)
	})
	if err == nil && (a.Result == nil) == (a.Error == "") {
		err = errors.New("it must give one of a result and an error")
	}
	if err != nil {
		return answer{Error: fmt.Sprintf("the executor of %s did not answer: %v", c.owner, cause(err))}
	}
	return a
}

// withConnection calls talk with a connection on which the executor has greeted.
func (c *Client) withConnection(ctx context.Context, talk func(net.Conn) error) error {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", c.socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	var g greeting
	conn.SetDeadline(time.Now().Add(greetingTime))
	switch err := receive(conn, maxGreeting, &g); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("no greeting of %s came: %w", version, cause(err))
	case g.Protocol != version:
		return fmt.Errorf("it speaks %q, not %s", g.Protocol, version)
	case g.Error == busy:
		return errors.New("it is busy; try again")
	case g.Error != "":
		return errRefused
	}
	conn.SetDeadline(time.Now().Add(callTime))
	return talk(conn)
}

// cause returns why a connection failed, without the socket's path.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	switch op, _ := errors.AsType[*net.OpError](err); {
	case op != nil:
		return op.Err
	case err == io.EOF:
		return errors.New("it closed the connection")
	}
	return err
}
