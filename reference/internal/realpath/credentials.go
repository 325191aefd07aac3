package realpath

import (
	"path"
	"slices"
	"sync"
)

// Credentials knows the credential locations of one home.
type Credentials struct {
	// inHome resolves them when first asked, which most runs never do.
	inHome func() (dirs, files []string)
}

// CredentialsOf returns the credential locations for home, which starts from
// dir. With no home, only base names mark them.
func CredentialsOf(dir, home string) Credentials {
	resolve := func(names ...string) []string {
		if home == "" {
			return nil
		}
		for i, name := range names {
			names[i] = Resolve(dir, home+"/"+name)
		}
		return names
	}
	return Credentials{sync.OnceValues(func() (dirs, files []string) {
		return resolve(".aws", ".ssh", ".config/gcloud"), resolve(".docker/config.json", ".kube/config", ".netrc")
	})}
}

// Root returns the deepest root of a credential location that holds a resolved
// path, if any does.
func (c Credentials) Root(resolved string) (root string, ok bool) {
	dirs, files := c.inHome()
	extension := path.Ext(resolved)
	if path.Base(resolved) == ".env" || extension == ".pem" || extension == ".key" || slices.Contains(files, resolved) {
		return resolved, true
	}
	for _, dir := range dirs {
		if Under(resolved, dir) && len(dir) > len(root) {
			root = dir
		}
	}
	return root, root != ""
}
