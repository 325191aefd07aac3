package host

import (
	"os"

	"lockstep/protocol"
)

// A Program is an entry file, and the directory from which its path, its
// imports and the paths in its budget are found.
type Program struct {
	Dir   string // absolute
	Entry protocol.File
	// Name, if set, replaces the entry file's path in the receipt.
	Name string
	// ImportRoot, if set, is the directory that imports must stay under.
	ImportRoot string
}

// Load reads the program at path, from the working directory. A file that
// cannot be read is no error here: checking or running it gives E001.
func Load(path string) (Program, error) {
	dir, err := os.Getwd()
	return Program{Dir: dir, Entry: protocol.ReadFile(path, protocol.MaxSource)}, err
}

func (p Program) request(op protocol.Op) *protocol.Request {
	return &protocol.Request{
		Op: op, Dir: p.Dir, Path: p.Entry.Path, Name: p.Name,
		Sources: []protocol.File{p.Entry}, ImportRoot: p.ImportRoot,
	}
}
