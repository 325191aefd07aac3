package plain

import "lockstep/internal/workbench/casefiles"

// Save writes a case so that the [Suite] that it stems from, or [Load], finds it at
// path. Its input goes in path.stdin. If it has more from its parent, such as
// neighbours or settings, path.origin says so. Either is removed if it is not needed.
func Save(path string, c Case) error {
	c = c.Made()
	r := c.Trials[0].Request
	d := casefiles.Derived{Program: c.Program, Input: r.Stdin, From: r.source, Overridden: c.Terms != nil || len(r.Args)+len(r.Env) > 0}
	if r.source != nil && r.source.FedItself {
		d.Input = nil
	}
	return casefiles.Save(path, d)
}

// Remove deletes what Save wrote.
func Remove(path string) error { return casefiles.Remove(path) }
