package host

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"lockstep/internal/sabline/client"
	"lockstep/internal/sabline/relay"
	"lockstep/internal/vel/python"
	"lockstep/protocol"
)

// A handler takes the frames of a running program, and does the work that it relays.
type handler struct {
	ctx      context.Context
	opts     *Options
	console  *console
	recorder *recorder
	verdict  func(protocol.Verdict)
	web      *relay.HTTP
	python   *python.Session
	confined *protocol.Confinement // the runtime's own, once it has said
}

func newHandler(ctx context.Context, dir string, opts *Options, idle func() bool, recorder *recorder, verdict func(protocol.Verdict)) *handler {
	return &handler{
		ctx: ctx, opts: opts, console: newConsole(ctx, opts, idle), recorder: recorder, verdict: verdict,
		web: relay.NewHTTP(&http.Transport{DialContext: opts.Dial}),
		python: python.New(python.Config{
			Dir: dir, Env: opts.Env, Stdout: opts.Stdout, Stderr: opts.Stderr,
			MemoryCap: opts.memoryCap(), Policy: opts.pythonPolicy(recorder.settled),
		}),
	}
}

// close ends all that was started for the run, and reports output that was lost.
func (h *handler) close() error {
	err := h.console.flush()
	h.python.Close(h.ctx)
	if h.confined != nil {
		h.recorder.confinement = h.python.Lower(*h.confined)
	}
	return err
}

// handle takes one frame, and returns the response if the frame asks for one.
func (h *handler) handle(f client.Frame) (none protocol.Response, err error) {
	switch f.Kind {
	case client.Event:
		err = h.recorder.addEvent(f.Body)
	case client.Confined:
		err = json.Unmarshal(f.Body, &h.confined)
	case client.Test:
		var verdict protocol.Verdict
		if err = cmp.Or(json.Unmarshal(f.Body, &verdict), h.console.flush()); err == nil && h.verdict != nil {
			h.verdict(verdict)
		}
	case client.Call:
		work, err := f.Call()
		if err == nil && !slices.Contains(h.recorder.settled.Grants.Effects, effectOf(work)) {
			err = fmt.Errorf("%w: it relayed a call of %s, which the budget lacks", client.ErrGarbled, effectOf(work))
		}
		if err = cmp.Or(err, h.console.flush()); err != nil {
			return none, err
		}
		answer := h.answer(work)
		// If the run was ended during the work, the program must not catch that as a failure.
		return protocol.Response{Answer: &answer}, context.Cause(h.ctx)
	}
	if err != nil {
		return none, err
	}
	return h.console.handle(f)
}

// effectOf returns the effect that a relayed call needs. The runtime has checked
// the call against the budget already. The host checks the effect again, so that
// a compromised runtime cannot use the host to get round its confinement.
func effectOf(work protocol.Call) string {
	switch {
	case work.HTTP != nil:
		return "net"
	case work.Python != nil:
		return "ffi"
	}
	return "tool"
}

// answer does a piece of relayed work.
func (h *handler) answer(work protocol.Call) protocol.Answer {
	switch {
	case work.HTTP != nil:
		return h.web.Do(h.ctx, work.HTTP)
	case work.Python != nil:
		live := func() protocol.Answer { return h.python.Do(h.ctx, *work.Python) }
		if h.opts.Python == nil {
			return live()
		}
		return h.opts.Python(*work.Python, live)
	case h.opts.Tool == nil:
		return protocol.Answer{Fail: "nothing serves the manifest's tools"}
	}
	reply, err := h.opts.Tool(h.ctx, *work.Tool)
	if err != nil {
		return protocol.Answer{Fail: err.Error()}
	}
	return protocol.Answer{Text: reply}
}
