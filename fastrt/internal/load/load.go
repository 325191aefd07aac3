// Package load reads an entry file and all that it imports. Call [Load].
package load

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"lockstep/fastrt/internal/realpath"
	"lockstep/fastrt/internal/syntax"
	"lockstep/lang"
	"lockstep/protocol"
)

// maxOpen is the most files that may be in the middle of loading at once.
const maxOpen = 1000

// A Program is the declarations of a set of files, in program order.
type Program struct {
	Files   []*File // in the order in which they were read
	Funcs   []Decl  // lambdas too
	Records []Decl
}

// A File is a source file whose bytes have been read.
type File struct {
	Path   string // as errors spell it
	ID     string // the clean absolute path, or Path for a library file
	Data   []byte
	Prefix string // "geo." for a file imported as geo
}

// InLibrary reports whether f is part of the standard library.
func (f *File) InLibrary() bool { return strings.HasPrefix(f.ID, lang.StdlibDir) }

// A Decl is a function, lambda or record.
type Decl struct {
	Name string // the full name
	File *File
	Node *syntax.Node
}

// Problem returns m with a position.
func Problem(m lang.Message, file string, line int32) *protocol.Problem {
	return &protocol.Problem{Code: m.Code, Message: m.Text, Fixes: m.Fixes, File: file, Line: int(line)}
}

// Load loads the program that req names. If there is a problem, the program
// is good only for its list of files.
func Load(req *protocol.Request) (*Program, *protocol.Problem) {
	l := newLoader(req)
	file, tree, problem := l.entry()
	if problem == nil {
		problem = l.link(file, tree)
	}
	return &l.Program, problem
}

// Entry parses the entry file of req alone.
func Entry(req *protocol.Request) (*syntax.File, *protocol.Problem) {
	_, tree, problem := newLoader(req).entry()
	return tree, problem
}

type loader struct {
	Program
	req       *protocol.Request
	given     map[string]protocol.File // the request's sources, by path
	seen      map[string]bool          // by File.ID
	fellBack  map[string]bool          // the candidate paths that led to the library
	declared  map[declaration]*File
	open      int // files being loaded
	generated int // see [syntax.Parse]
}

type declaration struct{ keyword, name string }

// A site is where a file is asked for, and so where faults in reading it go.
type site struct {
	path string
	line int32
}

func (s site) problem(m lang.Message) *protocol.Problem { return Problem(m, s.path, s.line) }

func newLoader(req *protocol.Request) *loader {
	given := make(map[string]protocol.File, len(req.Sources))
	for _, file := range slices.Backward(req.Sources) { // the first of a path counts
		given[file.Path] = file
	}
	return &loader{req: req, given: given, seen: map[string]bool{}, fellBack: map[string]bool{}, declared: map[declaration]*File{}}
}

// source is [protocol.Request.Source], without a search for each import.
func (l *loader) source(path string) protocol.File {
	if file, ok := l.given[path]; ok {
		return file
	}
	onDisk := protocol.Request{Dir: l.req.Dir}
	return onDisk.Source(path)
}

func (l *loader) entry() (*File, *syntax.File, *protocol.Problem) {
	path := l.req.Path
	at := site{path, 1}
	source := l.source(path)
	if source.Fault != "" {
		return nil, nil, at.problem(lang.EntryUnreadable(path, source.Fault))
	}
	file := &File{Path: path, ID: l.identify(path), Data: source.Data}
	tree, problem := l.parse(file, at)
	return file, tree, problem
}

func (l *loader) identify(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.req.Dir, path)
}

func (l *loader) parse(file *File, at site) (*syntax.File, *protocol.Problem) {
	if len(file.Data) > protocol.MaxSource {
		return nil, at.problem(lang.SourceTooLarge(file.Path, protocol.MaxSource))
	}
	l.seen[file.ID] = true
	l.Files = append(l.Files, file)
	if !utf8.Valid(file.Data) {
		return nil, at.problem(lang.NotUTF8(file.Path))
	}
	tree, err := syntax.Parse(file.Data, &l.generated)
	switch imported := l.open > 0; {
	case err == nil:
		return tree, nil
	case imported && !strings.HasSuffix(file.Path, ".vel"):
		return nil, at.problem(lang.NotSource(err.Code, file.Path))
	}
	return nil, Problem(err.Message, file.Path, err.Line)
}

// link loads the imports of a parsed file, then adds its declarations.
func (l *loader) link(file *File, tree *syntax.File) *protocol.Problem {
	l.open++
	defer func() { l.open-- }()
	var records []*syntax.Node
	for _, n := range tree.Decls {
		switch n.Kind {
		case syntax.Record:
			records = append(records, n)
		case syntax.Import:
			if problem := l.follow(file, n); problem != nil {
				return problem
			}
		}
	}
	if problem := l.declare(&l.Funcs, "fn", file, file.Prefix, tree.Funcs); problem != nil {
		return problem
	}
	return l.declare(&l.Records, "record", file, "", records)
}

func (l *loader) declare(list *[]Decl, keyword string, file *File, prefix string, nodes []*syntax.Node) *protocol.Problem {
	for _, n := range nodes {
		d := declaration{keyword, prefix + n.Text}
		if first := l.declared[d]; first != nil {
			return Problem(lang.DeclaredTwice(keyword, d.name, first.Path, file.Path), file.Path, n.Line)
		}
		l.declared[d] = file
		*list = append(*list, Decl{d.name, file, n})
	}
	return nil
}

// follow loads the file that the import n names, unless it has been seen.
func (l *loader) follow(importer *File, n *syntax.Node) *protocol.Problem {
	at := site{importer.Path, n.Line}
	file, problem := l.find(importer, n.Text, at)
	if file == nil {
		return problem
	}
	if len(n.Kids) > 0 {
		file.Prefix = n.Kids[0].Text + "."
	}
	tree, problem := l.parse(file, at)
	if problem != nil {
		return problem
	}
	return l.link(file, tree)
}

// underRoot reports whether the import root, if there is one, lets path be imported.
func (l *loader) underRoot(path string) bool {
	if l.req.ImportRoot == "" {
		return true
	}
	dir := realpath.From(l.req.Dir)
	resolved := dir.Resolve(path)
	return strings.HasSuffix(resolved, ".vel") && realpath.Within(resolved, dir.Resolve(l.req.ImportRoot))
}

// find reads an imported file. It returns neither a file nor a problem for one
// that has been seen.
func (l *loader) find(importer *File, path string, at site) (*File, *protocol.Problem) {
	if !filepath.IsAbs(path) {
		path = importer.Path[:strings.LastIndexByte(importer.Path, '/')+1] + path
	}
	base := path[strings.LastIndexByte(path, '/')+1:]
	id := l.identify(path)
	inLibrary := lang.StdlibDir + base
	if importer.InLibrary() {
		id = inLibrary
	}
	switch {
	case l.seen[id]:
		return nil, nil
	case !importer.InLibrary() && !l.underRoot(path):
		return nil, at.problem(lang.OutsideImportRoot(path, l.req.ImportRoot))
	case l.open == maxOpen:
		return nil, at.problem(lang.PastBound(lang.NestedImports, maxOpen))
	case l.fellBack[path]:
		return nil, nil
	}
	source := protocol.File{Fault: "not in the standard library"}
	if !importer.InLibrary() {
		source = l.source(path)
	}
	if source.Fault == "" {
		return &File{Path: path, ID: id, Data: source.Data}, nil
	}
	data, ok := lang.Stdlib(base)
	if !ok {
		return nil, at.problem(lang.ImportUnreadable(path, source.Fault))
	}
	l.fellBack[path] = true
	if l.seen[inLibrary] {
		return nil, nil
	}
	return &File{Path: inLibrary, ID: inLibrary, Data: data}, nil
}
