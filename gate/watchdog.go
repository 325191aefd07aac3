package gate

import (
	"context"
	"time"
)

// A watchdog gives each trial of a case a context that ends when its time is up.
// It is one context until that happens, since making another is a fair part of
// what a small trial costs.
type watchdog struct {
	ctx    context.Context // nil until it is needed
	cancel context.CancelCauseFunc
	timer  *time.Timer
}

// start returns the context of a trial. parent must be the same until release.
func (w *watchdog) start(parent context.Context, timeout time.Duration) context.Context {
	if w.ctx != nil {
		w.timer.Reset(timeout)
		return w.ctx
	}
	w.ctx, w.cancel = context.WithCancelCause(parent)
	cancel := w.cancel
	w.timer = time.AfterFunc(timeout, func() { cancel(ErrTimedOut) })
	return w.ctx
}

// stop ends a trial, and reports whether its time was up.
func (w *watchdog) stop() (late bool) {
	late = !w.timer.Stop()
	if late {
		w.release()
	}
	return late
}

// release ends the context, if there is one.
func (w *watchdog) release() {
	if w.ctx != nil {
		w.cancel(nil)
		w.ctx = nil
	}
}
