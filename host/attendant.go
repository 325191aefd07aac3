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

// An attendant takes the frames of a running program, and does the work that it relays.
type attendant struct {
	ctx     context.Context
	opts    *Options
	console *console
	record  *record
	verdict func(protocol.Verdict)
	web     *relay.HTTP
	python  *python.Session
}

func attend(ctx context.Context, dir string, opts *Options, idle func() bool, record *record, verdict func(protocol.Verdict)) *attendant {
	return &attendant{
		ctx: ctx, opts: opts, console: newConsole(ctx, opts, idle), record: record, verdict: verdict,
		web:    relay.NewHTTP(&http.Transport{DialContext: opts.Dial}),
		python: python.New(python.Config{Dir: dir, Env: opts.Env, Stdout: opts.Stdout, Stderr: opts.Stderr, MemoryCap: opts.memoryCap()}),
	}
}

// close ends all that was started for the run, and reports output that was lost.
func (a *attendant) close() error {
	err := a.console.flush()
	a.web.Close()
	a.python.Close()
	return err
}

func (a *attendant) take(f client.Frame) (none protocol.Response, err error) {
	switch f.Kind {
	case client.Event:
		err = a.record.hear(f.Body)
	case client.Confined:
		err = json.Unmarshal(f.Body, &a.record.confinement)
	case client.Test:
		var verdict protocol.Verdict
		if err = cmp.Or(json.Unmarshal(f.Body, &verdict), a.console.flush()); err == nil && a.verdict != nil {
			a.verdict(verdict)
		}
	case client.Call:
		work, err := f.Call()
		if err == nil && !slices.Contains(a.record.settled.Grants.Effects, effectOf(work)) {
			err = fmt.Errorf("%w: it relayed a call of %s, which the budget lacks", client.ErrGarbled, effectOf(work))
		}
		if err = cmp.Or(err, a.console.flush()); err != nil {
			return none, err
		}
		answer := a.answer(work)
		// Work that the run's end broke off must not pass for a failure to be caught.
		return protocol.Response{Answer: &answer}, context.Cause(a.ctx)
	}
	if err != nil {
		return none, err
	}
	return a.console.take(f)
}

// effectOf returns the effect of the work that [attendant.answer] would do. The
// runtime makes every decision, but one that has been taken over must not get
// from the host a whole effect that the kernel denies it.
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
func (a *attendant) answer(work protocol.Call) protocol.Answer {
	switch {
	case work.HTTP != nil:
		return a.web.Do(a.ctx, work.HTTP)
	case work.Python != nil:
		live := func() protocol.Answer { return a.python.Do(a.ctx, *work.Python) }
		if a.opts.Python == nil {
			return live()
		}
		return a.opts.Python(*work.Python, live)
	case a.opts.Tool == nil:
		return protocol.Answer{Fail: "nothing serves the manifest's tools"}
	}
	reply, err := a.opts.Tool(a.ctx, *work.Tool)
	if err != nil {
		return protocol.Answer{Fail: err.Error()}
	}
	return protocol.Answer{Text: reply}
}
