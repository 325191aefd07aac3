package host

import (
	"cmp"
	"context"
	"io"
	"math/big"
	"net"
	"net/http"
	"strings"
	"time"

	"lockstep/internal/client"
	"lockstep/internal/relay"
	"lockstep/protocol"
)

// Options are what a run is given. The zero Options run with the io budget, no
// input, no environment and no limits, and drop the output.
type Options struct {
	Budget Budget
	Args   []string
	// Env is the environment, in the form of [os.Environ].
	Env []string

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Event, if set, is called with the JSON of each event of the audit stream.
	// The bytes are good only during the call.
	Event func(event []byte)
	// Tool serves the tools of the budget's manifest. It gets only calls that
	// are allowed, and returns a JSON object with the call's "id" and a "result"
	// or an "error", as docs/budgets.md describes. An error ends the run with E324.
	Tool func(context.Context, protocol.ToolCall) (reply string, err error)
	// Dial, if set, makes the connections of the network builtins, which are
	// only ever to hosts that the budget grants.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)

	Seed       *big.Int
	FreezeTime *time.Time
	// MaxRead is the size in bytes of the largest file that the program may read.
	MaxRead *int64
	// MaxSteps and MaxSize are the step and size limits.
	MaxSteps, MaxSize *int64
}

// Run runs a program to its end, or until ctx is done. How the program fared,
// coded errors and refusals included, is in the reply. An error means that
// there is no reply, and is a [*BudgetError] if the budget cannot be used.
func (r *Runtime) Run(ctx context.Context, program Program, opts Options) (*protocol.RunReply, error) {
	req := program.request(protocol.OpRun)
	r.bind(req, opts.Budget)
	req.Args, req.Env, req.Stream = opts.Args, environment(opts.Env), opts.Event != nil
	req.Seed, req.MaxRead, req.Steps, req.Size = opts.Seed, opts.MaxRead, opts.MaxSteps, opts.MaxSize
	if opts.FreezeTime != nil {
		req.FreezeTime = new(opts.FreezeTime.Unix())
	}

	console, web := newConsole(ctx, opts, r.process.Idle), relay.NewHTTP(&http.Transport{DialContext: opts.Dial})
	defer web.Close()
	reply, err := call[protocol.RunReply](ctx, r, req, func(f client.Frame) (protocol.Response, error) {
		if f.Kind != client.Call {
			return console.take(f)
		}
		work, err := f.Call()
		if err = cmp.Or(err, console.flush()); err != nil {
			return protocol.Response{}, err
		}
		return protocol.Response{Answer: new(opts.answer(ctx, work, web))}, nil
	})
	switch err = cmp.Or(err, console.flush()); {
	case err != nil:
		return nil, err
	case reply.Invalid != "":
		return nil, &BudgetError{reply.Invalid}
	}
	return reply, nil
}

// answer does a piece of relayed work.
func (o *Options) answer(ctx context.Context, work protocol.Call, web *relay.HTTP) protocol.Answer {
	switch {
	case work.HTTP != nil:
		return web.Do(ctx, work.HTTP)
	case work.Python != nil:
		return relay.NoPython()
	case o.Tool == nil:
		return protocol.Answer{Fail: "nothing serves the manifest's tools"}
	}
	reply, err := o.Tool(ctx, *work.Tool)
	if err != nil {
		return protocol.Answer{Fail: err.Error()}
	}
	return protocol.Answer{Text: reply}
}

func environment(entries []string) map[string]string {
	env := map[string]string{}
	for _, entry := range entries {
		// Names that differ only in invalid bytes would be one key twice in JSON.
		name, value, _ := strings.Cut(entry, "=")
		env[strings.ToValidUTF8(name, "\uFFFD")] = value
	}
	return env
}
