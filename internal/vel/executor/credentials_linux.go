package executor

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// credentials are the fixed credential locations of one home.
type credentials struct {
	paths []string      // where each is named, and where links take it
	files []fs.FileInfo // those that exist, which a mount or folded case may give other names
}

// locateCredentials finds them for a home whose path has no link.
func locateCredentials(home string) (c credentials) {
	for _, location := range []string{".aws", ".ssh", ".config/gcloud", ".docker/config.json", ".kube/config", ".netrc"} {
		path := filepath.Join(home, location)
		c.paths = append(c.paths, path, followLinks(path))
		if info, err := os.Stat(path); err == nil {
			c.files = append(c.files, info)
		}
	}
	return c
}

// followLinks resolves as much of an absolute path as exists.
func followLinks(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if path == "/" {
		return path
	}
	return filepath.Join(followLinks(filepath.Dir(path)), filepath.Base(path))
}

// cover reports whether a clean absolute path is at or under a location.
func (c credentials) cover(path string) bool {
	return slices.ContainsFunc(c.paths, func(location string) bool { return strings.HasPrefix(path+"/", location+"/") })
}

// include reports whether a file is itself a location.
func (c credentials) include(file fs.FileInfo) bool {
	return slices.ContainsFunc(c.files, func(location fs.FileInfo) bool { return os.SameFile(location, file) })
}

// isCredentialName reports whether a file of that name is a credential wherever
// it is. Case is folded, as the file system may fold it.
func isCredentialName(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return name == ".env" || strings.HasSuffix(name, ".pem") || strings.HasSuffix(name, ".key")
}
