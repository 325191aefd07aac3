package budget

import (
	"iter"
	"strings"
	"unicode/utf8"

	"lockstep/fastrt/internal/scalar"
	"lockstep/lang"
	"lockstep/protocol"
)

// A Direction is a way to use a file.
type Direction string

// The directions.
const (
	Read  Direction = "read"
	Write Direction = "write"
)

// A Path is a grant of the fs effect.
type Path struct {
	Direction Direction
	Path      string // "" for any
}

// String spells g as a budget does.
func (g Path) String() string {
	if g.Path == "" {
		return "fs:" + string(g.Direction)
	}
	return "fs:" + string(g.Direction) + ":" + escaper.Replace(g.Path)
}

// CanName reports whether a grant can name path.
func CanName(path string) bool {
	return strings.TrimRightFunc(path, scalar.IsSpace) == path && path != "" && !strings.Contains(path, "\x00") && utf8.ValidString(path)
}

func (p *parser) path(text string) lang.GrantFlaw {
	direction, path, named := strings.Cut(text, ":")
	g := Path{Direction: Direction(direction)}
	if g.Direction != Read && g.Direction != Write {
		return lang.BadDirection
	}
	if named {
		if g.Path = p.dir.Resolve(unescaper.Replace(path)); path == "" || strings.Contains(path, "\x00") || !CanName(g.Path) {
			return lang.BadPath
		}
	}
	p.writtenPaths = append(p.writtenPaths, g)
	return ""
}

// A pathScope is a list of grants, and a trie of them by direction and then by
// component. The root directory's component is the empty one.
type pathScope struct {
	grants []Path
	edges  map[edge]int
	first  []int // for each node, the position of the first grant that ends there, or -1
}

type edge struct {
	from int
	name string
}

// newPathScope returns nil if there are no grants.
func newPathScope(grants []Path) *pathScope {
	if len(grants) == 0 {
		return nil
	}
	s := &pathScope{grants: grants, edges: map[edge]int{}, first: []int{-1}}
	for i, g := range grants {
		node := 0
		for name := range g.steps {
			e := edge{node, name}
			if node = s.edges[e]; node == 0 {
				node = len(s.first)
				s.first = append(s.first, -1)
				s.edges[e] = node
			}
		}
		if s.first[node] < 0 {
			s.first[node] = i
		}
	}
	return s
}

// steps yields the way to g in a trie.
func (g Path) steps(yield func(string) bool) {
	if yield(string(g.Direction)) && g.Path != "" {
		strings.SplitSeq(strings.TrimSuffix(g.Path, "/"), "/")(yield)
	}
}

// covering yields the positions of the grants that cover g, widest first. Of
// repeats it yields the first.
func (s *pathScope) covering(g Path) iter.Seq[int] {
	return func(yield func(int) bool) {
		node := 0
		for name := range g.steps {
			if node = s.edges[edge{node, name}]; node == 0 || s.first[node] >= 0 && !yield(s.first[node]) {
				return
			}
		}
	}
}

// overlaps yields each grant of s with each of wider that covers it.
func (s *pathScope) overlaps(wider *pathScope, yield func(i, j int, common Path)) {
	for i, g := range s.grants {
		for j := range wider.covering(g) {
			yield(i, j, g)
		}
	}
}

// Paths returns the grants of fs, or nil if it is unscoped or not granted.
func (b *Budget) Paths() []Path {
	if b.paths == nil || !b.Grants("fs") {
		return nil
	}
	return b.paths.grants
}

// PermitsPath returns the first grant that permits the resolved path in any of
// the directions.
func (b *Budget) PermitsPath(path string, directions ...Direction) (grant string, ok bool) {
	if b.paths == nil {
		return "fs", true
	}
	first := len(b.paths.grants)
	for _, direction := range directions {
		for i := range b.paths.covering(Path{direction, path}) {
			first = min(first, i)
		}
	}
	if first == len(b.paths.grants) {
		return "", false
	}
	return b.paths.grants[first].String(), true
}

// Names reports whether a grant that is at or under root permits path, which is
// under root too, in any of the directions.
func (b *Budget) Names(root, path string, directions ...Direction) bool {
	if b.paths == nil {
		return false
	}
	for _, direction := range directions {
		for i := range b.paths.covering(Path{direction, path}) {
			if len(b.paths.grants[i].Path) >= len(root) {
				return true
			}
		}
	}
	return false
}

func (s *pathScope) describe() protocol.Scope[protocol.PathGrant] {
	if s == nil {
		return nil
	}
	return convert(s.grants, func(g Path) protocol.PathGrant {
		return protocol.PathGrant{Direction: string(g.Direction), Path: unlessZero(g.Path)}
	})
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
