package campaign

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/project"
)

const (
	// seedMark is what stands for the seed in a generator's command line.
	seedMark = "{seed}"
	// maxGenerated is how many bytes a generator may write to each stream.
	maxGenerated = 16 << 20
)

// generator returns a function that runs the project's generator, and returns
// what it prints.
func generator(p *project.Project) func(context.Context, int32) ([]byte, error) {
	return func(ctx context.Context, seed int32) ([]byte, error) {
		if !strings.Contains(p.Generator, seedMark) {
			return nil, fmt.Errorf("%s: the generator's command has no %s, so its cases could not be made again", p.Path, seedMark)
		}
		line := strings.ReplaceAll(p.Generator, seedMark, fmt.Sprint(seed))
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout, fmt.Errorf("it timed out after %v", p.Timeout))
		defer cancel()

		stdout, stderr := &capped{overflow: stop}, &capped{overflow: stop}
		err := p.Run(ctx, line, stdout, stderr)
		switch {
		case ctx.Err() != nil:
			err = context.Cause(ctx)
		case err == nil && len(stdout.text) == 0:
			err = errors.New("it printed no program")
		case err == nil:
			return stdout.text, nil
		}
		if said := bytes.TrimSpace(stderr.text); len(said) > 0 {
			err = fmt.Errorf("%w, saying: %s", err, printable.Clip(string(said), 1<<10))
		}
		return nil, fmt.Errorf("the generator %q failed: %w", line, err)
	}
}

// A capped keeps what is written to it, and calls overflow if that is too much.
type capped struct {
	text     []byte
	overflow func(error)
}

func (c *capped) Write(text []byte) (int, error) {
	if len(c.text)+len(text) > maxGenerated {
		c.overflow(fmt.Errorf("it wrote more than %d MiB", maxGenerated>>20))
	} else {
		c.text = append(c.text, text...)
	}
	return len(text), nil
}
