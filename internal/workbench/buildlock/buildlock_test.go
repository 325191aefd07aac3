package buildlock

import (
	"context"
	"errors"
	"testing"
)

func project(t *testing.T) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return t.TempDir()
}

func TestABuildWaitsForThoseWhoUseTheSides(t *testing.T) {
	dir := project(t)
	using, finish := context.WithCancel(t.Context())
	defer finish()
	for range 2 {
		if err := For(dir, nil).Use(using); err != nil {
			t.Fatal(err)
		}
	}
	err := For(dir, finish).Build(t.Context(), func() error {
		if using.Err() == nil {
			return errors.New("it built while the sides were in use")
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestAnInterruptEndsTheWait(t *testing.T) {
	dir := project(t)
	err := For(dir, nil).Build(t.Context(), func() error {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		return For(dir, interrupt).Use(ctx)
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("using the sides during a build gave %v", err)
	}
}

// Neither context ends, so the second build could not follow the first's use.
func TestCommandsThatStartTogetherRunTogether(t *testing.T) {
	dir := project(t)
	queued := make(chan struct{})
	second := make(chan error)
	first := For(dir, nil).Build(t.Context(), func() error {
		go func() {
			second <- For(dir, func() { close(queued) }).Build(t.Context(), func() error { return nil })
		}()
		<-queued
		return nil
	})
	if err := errors.Join(first, <-second); err != nil {
		t.Error(err)
	}
}
