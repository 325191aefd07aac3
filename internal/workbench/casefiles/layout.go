package casefiles

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/gate"
)

// A home is a directory in which cases run.
type home struct {
	// dir is its filename with no links, so that ".." means there what it means to
	// a program that is run there.
	dir      string
	support  []placed
	supports map[string]bool // the filenames of support, as they would be from dir
}

// newHome returns the home at an absolute filename. A saved case's home may be gone.
func newHome(dir string, support []*file) *home {
	h := &home{dir: dir, supports: map[string]bool{}}
	if resolved, err := resolve(dir); err == nil {
		h.dir = resolved
	}
	for _, f := range support {
		if path, err := pathFrom(dir, f.filename); err == nil {
			h.support = append(h.support, placed{f, path})
			h.supports[filepath.Join(h.dir, path)] = true
		}
	}
	return h
}

// A placed is a file with its path from a case's directory.
type placed struct {
	*file
	path string
}

// Name returns the name of the file in which the program is laid out.
func (c *Case) Name() string { return path.Base(c.runsAs) }

// Layout returns the files to lay out, with the program first, and the working
// directory among them. That is "" unless some file lies above the program. The
// files' bytes are shared between cases, and must not be written in.
func (c *Case) Layout() (files []gate.File, workingDir string) {
	others := slices.Concat(c.home.support, c.placedNeighbours())
	depth := 0
	for _, p := range others {
		depth = max(depth, levelsUp(p.path))
	}
	elements := strings.Split(filepath.ToSlash(c.home.dir), "/")
	workingDir = path.Join(elements[max(1, len(elements)-depth):]...)

	files = append(make([]gate.File, 0, 1+len(others)), gate.File{Name: path.Join(workingDir, c.Name()), Data: c.Program, Executable: c.executable})
	taken := map[string]bool{".": true, files[0].Name: true}
	for _, p := range others {
		f := gate.File{Name: path.Join(workingDir, p.path), Data: p.data, Executable: p.executable, Support: true}
		if p.isDir {
			f.Type = fs.ModeDir
		}
		if !taken[f.Name] {
			files = append(files, f)
		}
		taken[f.Name] = true
	}
	return files, workingDir
}

func (c *Case) placedNeighbours() []placed {
	neighbours := make([]placed, len(c.neighbours))
	for i, f := range c.neighbours {
		// It was reached from that directory, so it has a path from there.
		path, _ := pathFrom(c.home.dir, f.filename)
		neighbours[i] = placed{f, path}
	}
	return neighbours
}

// levelsUp returns how many directories a clean path climbs before it descends.
func levelsUp(path string) (levels int) {
	for element := range strings.SplitSeq(path, "/") {
		if element != ".." {
			break
		}
		levels++
	}
	return levels
}
