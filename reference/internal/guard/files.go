package guard

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/policy"
	"lockstep/reference/internal/realpath"
)

// An Access is a way to use a file.
type Access uint8

// The accesses.
const (
	Read Access = iota
	ReadSecret
	Probe // to see whether it exists
	Write
)

// directions gives the directions of the grants that permit each access.
var directions = map[Access][]budget.Direction{
	Read:       {budget.Read},
	ReadSecret: {budget.Read},
	Probe:      {budget.Read, budget.Write},
	Write:      {budget.Write},
}

// File permits and counts an access to a path that holds no NUL. It returns
// the resolved path, which is the one to use.
func (g *Guard) File(at Site, access Access, path string) (resolved string, err error) {
	resolved = realpath.Resolve(g.req.Dir, path)
	if root, guarded := g.policy.Credentials.Root(resolved); guarded && access != Write {
		if access == Read || !g.budget.NamesPath(resolved, root, directions[access]...) {
			return "", g.refuse(at, lang.CredentialsGuarded(at.Builtin, path, resolved))
		}
	}
	grant, ok := g.budget.PermitsPath(resolved, directions[access]...)
	if !ok {
		return "", g.refuse(at, lang.PathNotGranted(at.Builtin, path, resolved))
	}
	if err := g.recorder.Grant(grant); err != nil {
		return "", err
	}
	return resolved, g.count(at)
}

// MaxRead returns the size of the largest file that may be read.
func (g *Guard) MaxRead() int64 { return g.policy.MaxRead }

// FileSize permits the reading of a file that has at least size bytes.
func (g *Guard) FileSize(at Site, path string, size int64) error {
	if size > g.MaxRead() {
		return g.refuse(at, lang.FileTooLarge(path, size, g.MaxRead()))
	}
	return nil
}

// IsCeiling reports whether a resolved path is that of one of the run's ceilings.
func (g *Guard) IsCeiling(resolved string) bool {
	return slices.ContainsFunc(g.policy.Ceilings, func(c policy.Ceiling) bool {
		return realpath.Resolve(g.req.Dir, c.Path) == resolved
	})
}
