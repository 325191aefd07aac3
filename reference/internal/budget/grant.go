package budget

import (
	"strings"

	"lockstep/reference/internal/realpath"
)

// A Grant is one item of a budget, decoded and without its count. Only the
// fields of its effect are set, and none of those if it grants the whole effect.
type Grant struct {
	Effect string

	Module string // of ffi

	Direction Direction // of fs
	Path      string    // resolved; "" for any

	Host string // of net; it may be a wildcard
	Port int    // 0 for any

	Tool     string // of tool
	Argument string // "" if no argument is held
	Pattern  string
}

// A Direction is what a grant lets a program do to a file.
type Direction string

// The directions.
const (
	Read  Direction = "read"
	Write Direction = "write"
)

// Plain returns the grant of a whole effect.
func Plain(effect string) Grant { return Grant{Effect: effect} }

// Module returns the grant of a top-level module.
func Module(name string) Grant { return Grant{Effect: "ffi", Module: name} }

// Path returns the grant of a path and all that is under it, or for "" of any path.
func Path(direction Direction, path string) Grant {
	return Grant{Effect: "fs", Direction: direction, Path: path}
}

// Host returns the grant of a host at a port, or for 0 at any port.
func Host(name string, port int) Grant { return Grant{Effect: "net", Host: name, Port: port} }

// Tool returns the grant of a tool with any arguments.
func Tool(name string) Grant { return Grant{Effect: "tool", Tool: name} }

// Hold returns the grant of a tool with one argument held to a pattern.
func Hold(tool, argument, pattern string) Grant {
	return Grant{Effect: "tool", Tool: tool, Argument: argument, Pattern: pattern}
}

func (g Grant) isPlain() bool { return g == Plain(g.Effect) }

// covers reports whether g permits all that h does. It is not for tools, whose
// grants restrict one another and so cannot be compared one by one.
func (g Grant) covers(h Grant) bool {
	switch {
	case g.Effect != h.Effect:
		return false
	case g.isPlain():
		return true
	case g.Effect == "ffi":
		return g.Module == h.Module
	case g.Effect == "fs":
		return g.Direction == h.Direction && pathCovers(g.Path, h.Path)
	default:
		return hostCovers(g.Host, h.Host) && portCovers(g.Port, h.Port)
	}
}

func pathCovers(outer, inner string) bool {
	return outer == "" || realpath.Under(inner, outer)
}

// hostCovers reports whether outer is inner, or is inner with a star in the
// place of its first label.
func hostCovers(outer, inner string) bool {
	label, domain, _ := strings.Cut(inner, ".")
	return outer == inner || label != "" && outer == "*."+domain
}

func portCovers(outer, inner int) bool { return outer == 0 || outer == inner }
