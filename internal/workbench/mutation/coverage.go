package mutation

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"

	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/worktree"
)

// A coverage tells which mutants' code the sides of one copy have run. It knows that
// only of Go, and takes any other code to have run.
type coverage struct {
	log    string  // the file to which probes append their numbers
	always []bool  // by mutant: it has no probe, or the build ran it
	files  [][]int // for each file with probes, its mutants
}

// probeImports and probeCode go into each file that has probes, so they need no
// package of their own, and suit any build and any version of Go. A probe's number is
// that of its mutant. Each file has one more, after those, which says that the file
// is in a program that started, and can write to the log.
const (
	probeImports = `lockstepOS "os"; lockstepAtomic "sync/atomic"; lockstepStrconv "strconv"`
	probeCode    = `

var lockstepReached%[1]d [%[1]d + 1]uint32

func init() { lockstepReach%[1]d(%[1]d) }

func lockstepReach%[1]d(lockstepProbe int) {
	if lockstepAtomic.LoadUint32(&lockstepReached%[1]d[lockstepProbe]) == 0 {
		lockstepAtomic.StoreUint32(&lockstepReached%[1]d[lockstepProbe], 1)
		lockstepLog, _ := lockstepOS.OpenFile(%[2]q, lockstepOS.O_WRONLY|lockstepOS.O_APPEND, 0)
		lockstepLog.WriteString(lockstepStrconv.Itoa(lockstepProbe) + " ")
		lockstepLog.Close()
	}
}
`
)

// watch builds a copy with a probe at each Go mutant. If it does not build with them,
// it is left without.
func watch(ctx context.Context, copied *worktree.Built, sources Sources, mutants []mutator.Mutant) (*coverage, error) {
	unwatched := &coverage{log: copied.Path("reached"), always: slices.Repeat([]bool{true}, len(mutants))}
	if err := os.WriteFile(unwatched.log, nil, 0o666); err != nil {
		return nil, err
	}
	if p := copied.Project; p.Sandbox {
		p.Writable = append(slices.Clip(p.Writable), unwatched.log)
	}
	c := &coverage{log: unwatched.log, always: slices.Clone(unwatched.always)}
	patch, err := c.insertProbes(sources, mutants)
	if err != nil || len(patch) == 0 {
		return unwatched, err
	}
	switch err := copied.Patch(ctx, patch); {
	case errors.Is(err, worktree.ErrUnbuilt):
		return unwatched, copied.Restore(ctx)
	case err != nil:
		return nil, err
	}
	logged, err := c.readLog()
	for i := range c.always {
		c.always[i] = c.always[i] || logged[i]
	}
	return c, err
}

func (c *coverage) insertProbes(sources Sources, mutants []mutator.Mutant) (worktree.Patch, error) {
	places := map[string]map[int]mutator.Place{} // by file, then by mutant
	for i, m := range mutants {
		if path.Ext(m.File) != ".go" {
			continue
		}
		if places[m.File] == nil {
			places[m.File] = map[int]mutator.Place{}
		}
		places[m.File][i] = m.Place()
	}
	patch := worktree.Patch{}
	for _, name := range slices.Sorted(maps.Keys(places)) {
		own := len(mutants) + len(c.files)
		reach := func(i int) string { return fmt.Sprintf("lockstepReach%d(%d)", own, i) }
		probed, placed, err := mutator.InsertProbes(name, sources.Files[name], places[name], probeImports, reach)
		if err != nil {
			return nil, err
		}
		if len(placed) == 0 {
			continue
		}
		patch[name] = fmt.Appendf(probed, probeCode, own, c.log)
		c.files = append(c.files, placed)
		for _, i := range placed {
			c.always[i] = false
		}
	}
	return patch, nil
}

// take reports, for each mutant, whether its code may have run since the last call.
func (c *coverage) take() ([]bool, error) {
	logged, err := c.readLog()
	reaches := slices.Clone(c.always)
	for file, placed := range c.files {
		silent := !logged[len(c.always)+file] // which proves nothing
		for _, i := range placed {
			reaches[i] = reaches[i] || logged[i] || silent
		}
	}
	return reaches, err
}

// readLog empties the log, and returns the numbers that were in it.
func (c *coverage) readLog() (map[int]bool, error) {
	log, err := os.Open(c.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	logged := map[int]bool{}
	words := bufio.NewScanner(log)
	words.Split(bufio.ScanWords)
	for words.Scan() {
		if number, err := strconv.Atoi(words.Text()); err == nil {
			logged[number] = true
		}
	}
	return logged, errors.Join(words.Err(), os.Truncate(c.log, 0))
}
