// Package loader reads a program: the entry file and all that it imports.
package loader

import (
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/realpath"
	"lockstep/reference/internal/syntax"
)

// maxOpen is the most files that may be in the course of loading at once.
const maxOpen = 1000

// A Source is a file whose bytes were read.
type Source struct {
	Path    string // as errors name it
	ID      string // the cleaned absolute path; for a library file, Path
	Library bool   // it is in the standard library
	Data    []byte
}

// Load returns the program of a request, or the first problem in loading it.
// Either way it returns the files that were loaded, in order.
func Load(req *protocol.Request) (*Program, []Source, *problem.Problem) {
	l := newLoader(req)
	file, bad := l.entry()
	if bad == nil {
		bad = l.link(file)
	}
	if bad != nil {
		return nil, l.sources, bad
	}
	l.program.Entry = file
	return l.program, l.sources, nil
}

// Entry returns the tree of the request's entry file alone.
func Entry(req *protocol.Request) (*syntax.File, *problem.Problem) { return newLoader(req).entry() }

type loader struct {
	req     *protocol.Request
	program *Program
	sources []Source
	seen    map[string]bool // by ID
	open    int
	counter syntax.Counter
}

func newLoader(req *protocol.Request) *loader {
	return &loader{req: req, program: newProgram(), seen: map[string]bool{}}
}

func (l *loader) entry() (*syntax.File, *problem.Problem) {
	source := l.onDisk(l.req.Path)
	bad := l.read(&source, lang.EntryUnreadable)
	if bad == nil {
		bad = l.admit(source)
	}
	if bad != nil {
		bad.Place(source.Path, 1)
		return nil, bad
	}
	return syntax.Parse(source.Path, source.Data, &l.counter)
}

// link loads the imports of file, and then adds its declarations to the program.
func (l *loader) link(file *syntax.File) *problem.Problem {
	l.open++
	defer func() { l.open-- }()
	for _, decl := range file.Imports {
		candidate := l.onDisk(beside(file.Path, decl.Path))
		if file.Library {
			candidate = inLibrary(decl.Path)
		}
		if bad := l.load(candidate, decl.Alias); bad != nil {
			bad.Place(file.Path, decl.Line())
			return bad
		}
	}
	return l.program.add(file)
}

// load loads an imported file, unless it has been seen. A problem that belongs
// at the import comes back without a place.
func (l *loader) load(source Source, alias string) *problem.Problem {
	if l.seen[source.ID] {
		return nil
	}
	if !l.withinRoot(source) {
		return problem.New(lang.OutsideImportRoot(source.Path, l.req.ImportRoot))
	}
	if l.open == maxOpen {
		return problem.New(lang.PastBound(lang.NestedImports, maxOpen))
	}
	if bad := l.read(&source, lang.ImportUnreadable); bad != nil {
		if fallback := inLibrary(source.Path); fallback.Data != nil {
			return l.load(fallback, alias)
		}
		return bad
	}
	if bad := l.admit(source); bad != nil {
		return bad
	}
	file, bad := syntax.Parse(source.Path, source.Data, &l.counter)
	switch {
	case bad != nil && !strings.HasSuffix(source.Path, ".vel"):
		return problem.New(lang.NotSource(bad.Code, source.Path))
	case bad != nil:
		return bad
	}
	file.Alias, file.Library = alias, source.Library
	return l.link(file)
}

// withinRoot reports whether the import root, if there is one, lets source be imported.
func (l *loader) withinRoot(source Source) bool {
	if l.req.ImportRoot == "" || source.Library {
		return true
	}
	resolved := realpath.Resolve(l.req.Dir, source.Path)
	return strings.HasSuffix(resolved, ".vel") && realpath.Under(resolved, realpath.Resolve(l.req.Dir, l.req.ImportRoot))
}

// read gives source its bytes, or words the fault with unreadable.
func (l *loader) read(source *Source, unreadable func(path, fault string) lang.Message) *problem.Problem {
	if source.Library {
		if source.Data == nil {
			return problem.New(unreadable(source.Path, "no such file or directory"))
		}
		return nil
	}
	file := l.req.Source(source.Path)
	if file.Fault != "" {
		return problem.New(unreadable(source.Path, file.Fault))
	}
	source.Data = file.Data
	return nil
}

// admit counts source as loaded if it is within the size limit, and tests that
// it is text.
func (l *loader) admit(source Source) *problem.Problem {
	if len(source.Data) > protocol.MaxSource {
		return problem.New(lang.SourceTooLarge(source.Path, protocol.MaxSource))
	}
	l.seen[source.ID] = true
	l.sources = append(l.sources, source)
	if !utf8.Valid(source.Data) {
		return problem.New(lang.NotUTF8(source.Path))
	}
	return nil
}

// onDisk names the file with the given spelling, without reading it.
func (l *loader) onDisk(spelling string) Source {
	if filepath.IsAbs(spelling) {
		return Source{Path: spelling, ID: filepath.Clean(spelling)}
	}
	return Source{Path: spelling, ID: filepath.Join(l.req.Dir, spelling)}
}

// inLibrary returns the library file with the base name of spelling. It has no
// data if there is no such file.
func inLibrary(spelling string) Source {
	_, base := path.Split(spelling)
	source := Source{Path: lang.StdlibDir + base, ID: lang.StdlibDir + base, Library: true}
	if data, ok := lang.Stdlib(base); ok {
		source.Data = data
	}
	return source
}

// beside returns the candidate path for an import's text in the file importer.
func beside(importer, text string) string {
	if filepath.IsAbs(text) {
		return text
	}
	dir, _ := path.Split(importer)
	return dir + text
}
