package sides

import (
	"context"
	"encoding/binary"
	"os"
	"slices"

	"lockstep/gate"
	"lockstep/internal/workbench/gocover"
	"lockstep/internal/workbench/runner"
)

// coverage is the stage that lists the blocks that a side ran, eight bytes each. No
// trial compares it.
const coverage gate.Stage = "coverage"

// runCovered runs a program that may have been built with "go build -cover", and
// gives it the directory counters to say what it ran.
func (s *commandSession) runCovered(ctx context.Context, program runner.Program, stdin []byte, counters string) (gate.Observation, error) {
	if err := os.MkdirAll(counters, 0o777); err != nil {
		return nil, err
	}
	program.Own = append(program.Own, counters)
	program.Env = append(slices.Clip(program.Env), "GOCOVERDIR="+counters)
	seen, err := runner.Observation(s.runner.Run(ctx, program, stdin))
	// Counters that cannot be read only leave one case without its coverage.
	if blocks, _ := gocover.Take(counters); err == nil && len(blocks) > 0 {
		seen[coverage], _ = binary.Append(nil, binary.LittleEndian, blocks) // numbers can always be written
	}
	return seen, err
}

// Covered returns the blocks that ran, if a [Command] with Coverage made the observation.
func Covered(seen gate.Observation) []uint64 {
	blocks := make([]uint64, len(seen[coverage])/8)
	binary.Decode(seen[coverage], binary.LittleEndian, blocks) // there are bytes enough
	return blocks
}
