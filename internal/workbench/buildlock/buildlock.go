// Package buildlock keeps commands that run at once in one project from building
// its sides while another builds or runs them.
//
// The locks are files in the user's cache, so the project is not written to. Where
// there is no cache, or it cannot be locked, commands go on without them.
package buildlock

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// A Lock is that of one project's built sides. It is for one goroutine.
//
// It is two files. "sides" is held alone to build, and shared to run what was
// built. That would make commands which start together run one after another,
// each waiting to build. So those who wait to build share "queue", and nobody
// begins to run until it is empty.
type Lock struct {
	dir     string // "" if there is nowhere for the files
	waiting func()
}

// For returns the lock of the project in dir. waiting is called, at most once, if
// another command holds it for long.
func For(dir string, waiting func()) *Lock {
	l := &Lock{waiting: waiting}
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	if cache, err := os.UserCacheDir(); err == nil {
		l.dir = filepath.Join(cache, "lockstep", "builds-1", fmt.Sprintf("%.16x", sha256.Sum256([]byte(dir))))
	}
	return l
}

// The ways to hold a file, as lockedfile tells them apart.
const (
	shared = os.O_RDONLY
	alone  = os.O_RDWR
)

// Build calls build while no other command builds or runs the sides, and then
// does as [Lock.Use].
func (l *Lock) Build(ctx context.Context, build func() error) error {
	leaveQueue := l.hold(ctx, "queue", shared)
	release := l.hold(ctx, "sides", alone)
	err := ctx.Err()
	if err == nil {
		err = build()
	}
	release()
	leaveQueue()
	if err != nil {
		return err
	}
	l.hold(ctx, "queue", alone)()
	return l.Use(ctx)
}

// Use waits for any build to end, and holds off others until ctx ends.
func (l *Lock) Use(ctx context.Context) error {
	context.AfterFunc(ctx, l.hold(ctx, "sides", shared))
	return ctx.Err()
}

// hold waits for a file's lock, or for ctx to end, and returns what releases it.
func (l *Lock) hold(ctx context.Context, name string, how int) (release func()) {
	if l.dir == "" || os.MkdirAll(l.dir, 0o700) != nil {
		return func() {}
	}
	held := make(chan func())
	go func() {
		release := func() {}
		if file, err := lockedfile.OpenFile(filepath.Join(l.dir, name), how|os.O_CREATE, 0o600); err == nil {
			release = func() { file.Close() }
		}
		select {
		case held <- release:
		case <-ctx.Done():
			release()
		}
	}()
	patience := time.After(time.Second)
	for {
		select {
		case release := <-held:
			return release
		case <-ctx.Done():
			return func() {}
		case <-patience:
			if l.waiting != nil {
				l.waiting()
				l.waiting = nil
			}
		}
	}
}
