package budget

import (
	"slices"
	"strings"
	"unicode/utf8"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/realpath"
)

// A Direction is what a grant lets a program do to a file.
type Direction string

// The directions.
const (
	Read  Direction = "read"
	Write Direction = "write"
)

// A Path is one grant of the fs effect.
type Path struct {
	Direction Direction
	Path      string // "" for any
}

// String spells the grant.
func (p Path) String() string {
	parts := []string{"fs", string(p.Direction)}
	if p.Path != "" {
		parts = append(parts, escapes.Replace(p.Path))
	}
	return strings.Join(parts, ":")
}

func (p Path) onWire() protocol.PathGrant {
	grant := protocol.PathGrant{Direction: string(p.Direction)}
	if p.Path != "" {
		grant.Path = &p.Path
	}
	return grant
}

// steps returns the parts of p, widest first. One grant covers another exactly
// when its steps begin the other's.
func (p Path) steps() []string {
	steps := []string{string(p.Direction)}
	if p.Path == "" {
		return steps
	}
	return append(steps, strings.Split(strings.TrimSuffix(p.Path, "/"), "/")...)
}

// path reads the scope of an fs item: direction [ ":" path ]
func (p *parser) path(scope string) lang.GrantFlaw {
	direction, written, hasPath := strings.Cut(scope, ":")
	grant := Path{Direction: Direction(direction)}
	if grant.Direction != Read && grant.Direction != Write {
		return lang.BadDirection
	}
	if hasPath {
		grant.Path = realpath.Resolve(p.dir, unescapes.Replace(written))
		if written == "" || strings.Contains(written, "\x00") || !IsPath(grant.Path) {
			return lang.BadPath
		}
	}
	p.pathGrants = append(p.pathGrants, grant)
	return ""
}

// IsPath reports whether a grant can spell path.
func IsPath(path string) bool {
	last, _ := utf8.DecodeLastRuneInString(path)
	return path != "" && !strings.Contains(path, "\x00") && utf8.ValidString(path) && !lexical.IsSpace(last)
}

// A pathScope is some fs grants in order, and a tree of their steps.
type pathScope struct {
	grants []Path
	root   pathNode
}

type pathNode struct {
	granted  bool
	position int // of the first grant that ends here
	children map[string]*pathNode
}

// newPathScope returns the scope of grants, or nil if there are none.
func newPathScope(grants []Path) *pathScope {
	if len(grants) == 0 {
		return nil
	}
	s := &pathScope{grants: grants}
	for position, grant := range slices.Backward(grants) {
		node := &s.root
		for _, step := range grant.steps() {
			node = node.child(step)
		}
		node.granted, node.position = true, position
	}
	return s
}

func (n *pathNode) child(step string) *pathNode {
	if n.children == nil {
		n.children = map[string]*pathNode{}
	}
	if n.children[step] == nil {
		n.children[step] = new(pathNode)
	}
	return n.children[step]
}

func (s *pathScope) all() []Path {
	if s == nil {
		return nil
	}
	return s.grants
}

func (s *pathScope) covering(p Path) (positions []int) {
	node := &s.root
	for _, step := range p.steps() {
		if node = node.children[step]; node == nil {
			break
		}
		if node.granted {
			positions = append(positions, node.position)
		}
	}
	return positions
}

func (s *pathScope) overlaps(p Path) []overlap[Path] {
	return each(s.covering(p), func(position int) overlap[Path] { return overlap[Path]{position, p} })
}

// Paths returns the grants to which fs is scoped, in order.
func (b *Budget) Paths() []Path { return b.paths.all() }

// PermitsPath returns the first grant that permits a resolved path in one of
// the directions, if any does.
func (b *Budget) PermitsPath(resolved string, directions ...Direction) (grant string, ok bool) {
	if b.paths == nil {
		return "fs", b.granted["fs"]
	}
	return firstCovering(b.paths, each(directions, func(d Direction) Path { return Path{d, resolved} })...)
}

// NamesPath reports whether some grant that permits a resolved path in one of
// the directions is itself at or under root.
func (b *Budget) NamesPath(resolved, root string, directions ...Direction) bool {
	return b.paths != nil && slices.ContainsFunc(directions, func(d Direction) bool {
		for _, position := range b.paths.covering(Path{d, resolved}) {
			if realpath.Under(b.paths.grants[position].Path, root) {
				return true
			}
		}
		return false
	})
}
