package host_test

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"lockstep/host"
	"lockstep/runtimes"
)

// occupy starts a run in a pool of one, which lasts until release is called.
func occupy(t *testing.T, queue int) (pool *host.Pool, release func() *host.Result) {
	command, _ := runtimes.Command(runtimes.Fast)
	pool, err := host.NewPool(t.Context(), host.PoolOptions{Size: 1, Queue: queue}, command...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	input, feed := io.Pipe()
	running, done := make(chan error), make(chan *host.Result)
	go func() {
		result, _ := pool.Run(t.Context(), program("print(1) read_line()"), host.Options{Stdin: input, Stdout: onWrite(func() error { close(running); return nil })})
		done <- result
	}()
	<-running
	return pool, func() *host.Result { feed.Close(); return <-done }
}

func TestAPoolBoundsItsQueue(t *testing.T) {
	pool, release := occupy(t, 2)
	errs := make(chan error)
	for range 5 {
		go func() {
			_, err := pool.Run(t.Context(), program(""), host.Options{})
			errs <- err
		}()
	}
	for range 3 {
		if err := <-errs; err != host.ErrBusy {
			t.Errorf("a call past the queue got %v", err)
		}
	}
	release()
	if err := errors.Join(<-errs, <-errs); err != nil {
		t.Errorf("the calls in the queue got %v", err)
	}
}

func TestAContextEndsTheWaitForAPool(t *testing.T) {
	pool, release := occupy(t, 1)
	defer release()
	for range 2 { // the first gives its place up
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		if result, err := pool.Run(ctx, program(""), host.Options{}); result != nil || err != context.DeadlineExceeded {
			t.Errorf("got %v, %v", result, err)
		}
		cancel()
	}
}

func TestClosingAPoolLetsItsRunsFinish(t *testing.T) {
	pool, release := occupy(t, 1)
	go pool.Close()
	if _, err := pool.Check(t.Context(), program(""), host.CheckOptions{}); err != host.ErrClosed {
		t.Errorf("a call that was not under way got %v", err)
	}
	if result := release(); result == nil || result.Status != 0 {
		t.Errorf("the run that was under way got %+v", result)
	}
}

func TestAPoolOfNoRuntimeDoesNotStart(t *testing.T) {
	if _, err := host.NewPool(t.Context(), host.PoolOptions{}, t.TempDir()+"/absent"); err == nil {
		t.Error("it started")
	}
}
