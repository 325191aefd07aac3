package guard

import (
	"lockstep/lang"
	"lockstep/reference/internal/budget"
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

// needs returns the narrowest grants of which any one permits the access.
func (a Access) needs(resolved string) []budget.Grant {
	reading, writing := budget.Path(budget.Read, resolved), budget.Path(budget.Write, resolved)
	switch a {
	case Probe:
		return []budget.Grant{reading, writing}
	case Write:
		return []budget.Grant{writing}
	default:
		return []budget.Grant{reading}
	}
}

// File permits and counts an access to a path that holds no NUL. It returns the
// resolved path, which is the one to use.
func (g *Guard) File(at Site, access Access, path string) (resolved string, err error) {
	resolved = realpath.Resolve(g.req.Dir, path)
	if g.exposesCredentials(access, resolved) {
		return "", g.refuse(at, lang.CredentialsGuarded(at.Builtin, path, resolved))
	}
	grant, ok := g.budget.Permit(access.needs(resolved)...)
	if !ok {
		return "", g.refuse(at, lang.PathNotGranted(at.Builtin, path, resolved))
	}
	if err := g.recorder.Grant(grant.String()); err != nil {
		return "", err
	}
	return resolved, g.spend(at)
}

// exposesCredentials reports whether the rule on credential locations forbids an access.
func (g *Guard) exposesCredentials(access Access, resolved string) bool {
	root, guarded := g.policy.Credentials.Root(resolved)
	switch {
	case !guarded || access == Write:
		return false
	case access == Read:
		return true
	default:
		return !g.budget.Names(root, access.needs(resolved)...)
	}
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
	for _, ceiling := range g.policy.Ceilings {
		if realpath.Resolve(g.req.Dir, ceiling.Path) == resolved {
			return true
		}
	}
	return false
}
