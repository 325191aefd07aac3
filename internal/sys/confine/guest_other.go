//go:build !linux

package confine

func (g *Guest) open() { g.applied = enter(g.policy) }

// Prepare returns no steps, since this system has no confinement.
func (g *Guest) Prepare(pid int, reads []string) (Steps, error) { return Steps{}, nil }
