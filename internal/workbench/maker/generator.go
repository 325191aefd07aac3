package maker

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lockstep/internal/sys/capped"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/settings"
)

const (
	// seedMark is what stands for the seed in a generator's command line.
	seedMark = "{seed}"
	// maxGenerated is how many bytes a generator may write to each stream.
	maxGenerated = 16 << 20
)

// Generator returns a function that runs the project's generator, and returns
// what it prints. If the generator hangs, fails or prints nothing, the error wraps
// [ErrSeedLost].
func Generator(s *settings.Settings) func(context.Context, int32) ([]byte, error) {
	return func(ctx context.Context, seed int32) ([]byte, error) {
		if !strings.Contains(s.Generator, seedMark) {
			return nil, fmt.Errorf("%s: the generator's command has no %s, so its cases could not be made again", s.Path, seedMark)
		}
		line := strings.ReplaceAll(s.Generator, seedMark, fmt.Sprint(seed))
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("it timed out after %v", s.Timeout))
		defer cancel()

		stdout, stderr := capped.NewBuffer(maxGenerated), capped.NewBuffer(maxGenerated)
		stdout.Overflow = func() { stop(fmt.Errorf("it wrote more than %d MiB", maxGenerated>>20)) }
		stderr.Overflow = stdout.Overflow
		err := s.Run(ctx, line, stdout, stderr)
		switch {
		case ctx.Err() != nil:
			err = context.Cause(ctx)
		case err == nil && stdout.String() == "":
			err = errors.New("it printed no program")
		case err == nil:
			return []byte(stdout.String()), nil
		}
		if said := strings.TrimSpace(stderr.String()); said != "" {
			err = fmt.Errorf("%w, saying: %s", err, printable.Clip(said, 1<<10))
		}
		return nil, fmt.Errorf("the generator %q %w: %w", line, ErrSeedLost, err)
	}
}
