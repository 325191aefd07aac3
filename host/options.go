package host

import (
	"context"
	"errors"
	"io"
	"math/big"
	"net"
	"strings"
	"time"

	"lockstep/protocol"
)

// Options are what a run is given. The zero Options run confined, with the io
// budget, no input, no environment and no limits, and drop the output.
type Options struct {
	Budget Budget
	// MaxAllow, if set, is a budget that must cover the run's.
	MaxAllow *string
	Args     []string
	// Env is the environment, in the form of [os.Environ].
	Env []string

	// A run that is killed while it waits for Stdin leaves that read behind.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Event, if set, is called with the JSON of each event of the audit stream.
	// The bytes are good only during the call.
	Event func(event []byte)
	// NoReceipt does without the receipt. To have one even if it is killed, a
	// run must report each effect as it goes, which slows one that has millions.
	NoReceipt bool

	// Tool serves the tools of the budget's manifest. It gets only calls that
	// are allowed, and returns a JSON object with the call's "id" and a "result"
	// or an "error", as docs/sabline/budgets.md describes. An error ends the run with E324.
	Tool func(context.Context, protocol.ToolCall) (reply string, err error)
	// Dial, if set, makes the connections of the network builtins, which are
	// only ever to hosts that the budget grants.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Python, if set, answers each Python call that is allowed. It may have live
	// put the call to the run's own python3.
	Python func(call protocol.PythonCall, live func() protocol.Answer) protocol.Answer

	Seed       *big.Int
	FreezeTime *time.Time
	// MaxRead is the size in bytes of the largest file that the program may read.
	MaxRead *int64
	// MaxSteps and MaxSize are the step and size limits, which the runtime holds.
	MaxSteps, MaxSize *int64
	// A run that passes one of its Limits is killed, with E610 or E611.
	Limits

	// Closing Stop, or making StopFile, asks the run to end with E615. It is
	// killed if it has not after Grace, which is [DefaultGrace] if it is zero.
	Stop     <-chan struct{}
	StopFile string
	Grace    time.Duration

	// Without names optimisations for the runtime to turn off, or is "all". A run
	// that goes differently without one has found a fault in it.
	Without []string

	// NoConfine leaves the budget to the runtime alone, without the kernel.
	NoConfine bool
	// StrictConfinement holds Python to the budget's own files, and gives it no
	// network and no new process, whichever modules are granted.
	StrictConfinement bool
	// RequireConfinement, if set, refuses with E326 to run at a lower level.
	RequireConfinement protocol.Level
}

// request returns what to ask of a runtime, but for the budget, the stop file and the
// level of confinement.
func (o *Options) request(op protocol.Op, program Program) (*protocol.Request, error) {
	if o.NoConfine && (o.RequireConfinement != "" || o.StrictConfinement) {
		return nil, errors.New("confinement cannot be both turned off and required")
	}
	req := program.request(op)
	req.Args, req.Env = o.Args, environment(o.Env)
	req.Stream = o.Event != nil || !o.NoReceipt
	req.Seed, req.MaxRead, req.Steps, req.Size = o.Seed, o.MaxRead, o.MaxSteps, o.MaxSize
	req.Without = o.Without
	req.Confine = new(!o.NoConfine)
	req.MemoryCap = o.memoryCap()
	if o.FreezeTime != nil {
		req.FreezeTime = new(o.FreezeTime.Unix())
	}
	return req, o.validate()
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
