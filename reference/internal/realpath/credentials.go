package realpath

import (
	"path"
	"slices"
)

// Credentials knows the credential locations of one home.
type Credentials struct {
	dirs, files []string // resolved
}

// CredentialsOf returns the credential locations for home, which starts from
// dir. With no home, only base names mark them.
func CredentialsOf(dir, home string) Credentials {
	if home == "" {
		return Credentials{}
	}
	inHome := func(names ...string) []string {
		for i, name := range names {
			names[i] = Resolve(dir, home+"/"+name)
		}
		return names
	}
	return Credentials{
		dirs:  inHome(".aws", ".ssh", ".config/gcloud"),
		files: inHome(".docker/config.json", ".kube/config", ".netrc"),
	}
}

// Root returns the deepest root of a credential location that holds a resolved
// path, if any does.
func (c Credentials) Root(resolved string) (root string, ok bool) {
	extension := path.Ext(resolved)
	if path.Base(resolved) == ".env" || extension == ".pem" || extension == ".key" || slices.Contains(c.files, resolved) {
		return resolved, true
	}
	for _, dir := range c.dirs {
		if Under(resolved, dir) && len(dir) > len(root) {
			root = dir
		}
	}
	return root, root != ""
}
