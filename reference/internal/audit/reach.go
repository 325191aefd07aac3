package audit

import (
	"cmp"
	"slices"
	"strings"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/address"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/builtin"
	"lockstep/reference/internal/check"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
)

// A reach collects the things of one kind that a program's calls name.
type reach struct {
	// read returns the thing that an argument names, unless it is computed.
	read     func(argument syntax.Expr) (name string, ok bool)
	names    []string
	computed bool
}

// add notes argument i of a call, unless it is missing.
func (r *reach) add(call *syntax.Call, i int) {
	if i >= len(call.Args) {
		return
	}
	if name, ok := r.read(call.Args[i]); ok {
		r.names = append(r.names, name)
	} else {
		r.computed = true
	}
}

func (r *reach) sum() (names []string, computed bool) { return sortedSet(r.names), r.computed }

// addReach says what the calls of builtins in all the loaded files name.
func addReach(a *protocol.Audit, program *loader.Program) {
	modules, hosts, tools := reach{read: moduleOf}, reach{read: hostOf}, reach{read: syntax.TextOf}
	reads, writes := reach{read: pathOf}, reach{read: pathOf}
	a.Secrets = new(protocol.Secrets)
	a.Tools = new(protocol.ToolNames)
	for _, fn := range program.Funcs {
		eachBuiltinCall(program, fn, func(b *builtin.Builtin, call *syntax.Call) {
			addSecrets(a.Secrets, fn, b, call)
			switch b.Name {
			case "py", "py_int", "py_float", "py_json", "py_new":
				modules.add(call, 0)
			case "read_file", "read_file_secret", "file_exists":
				reads.add(call, 0)
			case "write_file":
				writes.add(call, 0)
			case "fetch", "post", "fetch_status":
				hosts.add(call, 0)
			case "request":
				hosts.add(call, 1)
			case "tool", "tool_secret":
				tools.add(call, 0)
			}
		})
	}
	a.FFIModules, a.FFIAny = modules.sum()
	a.FSPaths.Read, a.FSPaths.ReadAny = reads.sum()
	a.FSPaths.Write, a.FSPaths.WriteAny = writes.sum()
	a.NetHosts.Hosts, a.NetHosts.Any = hosts.sum()
	a.Tools.Names, a.Tools.Any = tools.sum()
	a.Secrets.Sources = sortedSet(a.Secrets.Sources)
	slices.SortStableFunc(a.Secrets.Declassifications, func(x, y protocol.Declassification) int {
		return cmp.Or(cmp.Compare(x.Function, y.Function), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Reason, y.Reason))
	})
}

// eachBuiltinCall visits each call of a builtin in fn once, as it is written.
func eachBuiltinCall(program *loader.Program, fn *syntax.Func, visit func(*builtin.Builtin, *syntax.Call)) {
	syntax.WalkFunc(fn, func(n syntax.Node) bool {
		call, ok := n.(*syntax.Call)
		if !ok {
			return true
		}
		if b, _ := check.Callee(program, fn.File, call.Name); b != nil {
			visit(b, call)
		}
		// The get of a list loop repeats the list that its length was given.
		return !call.Implied || call.Name != "get"
	})
}

// addSecrets notes a call in fn, if it gets a secret or lets one out.
func addSecrets(s *protocol.Secrets, fn *syntax.Func, b *builtin.Builtin, call *syntax.Call) {
	entry := protocol.Declassification{Function: fn.Name, Line: call.Line()}
	listed := false
	switch {
	case b.Forms[0].Result.Kind() == types.SecretKind:
		s.Sources = append(s.Sources, b.Name)
	case b.Rule == builtin.Signature:
		entry.Reason = lang.HMACReason
		entry.Builtin = b.Name
		listed = true
	case b.Rule == builtin.Declassify && len(call.Args) > 1:
		entry.Reason, listed = syntax.TextOf(call.Args[1])
	}
	s.Declassifies = s.Declassifies || b.Effect == "declassify"
	if listed {
		s.Declassifications = append(s.Declassifications, entry)
	}
}

func moduleOf(e syntax.Expr) (module string, ok bool) {
	dotted, _ := syntax.TextOf(e)
	module, _, _ = strings.Cut(dotted, ".")
	return module, budget.IsModule(module) && !strings.Contains(module, ":")
}

func pathOf(e syntax.Expr) (path string, ok bool) {
	path, _ = syntax.TextOf(e)
	return path, budget.IsPath(path)
}

// hostOf spells the host of a URL as a grant does, with its port if that is written.
func hostOf(e syntax.Expr) (host string, ok bool) {
	url, whole := syntax.TextOf(e)
	if !whole {
		if url = fixedStart(e); !fixesAuthority(url) {
			return "", false
		}
	}
	u, usable := address.Parse(url)
	grant := budget.Host(u.Host, 0)
	if u.HasPort {
		grant.Port = u.Port
	}
	return grant.Scope(), usable && budget.IsHost(u.Host)
}

// fixedStart returns how a computed Text is sure to start.
func fixedStart(e syntax.Expr) string {
	if call, ok := e.(*syntax.Call); ok && call.Name == "format" && len(call.Args) > 0 {
		template, _ := syntax.TextOf(call.Args[0])
		start, _, _ := strings.Cut(template, builtin.Hole)
		return start
	}
	var start strings.Builder
	for _, term := range terms(e) {
		literal, ok := syntax.TextOf(term)
		if !ok {
			break
		}
		start.WriteString(literal)
	}
	return start.String()
}

// terms returns what e joins with "+", grouping to the left.
func terms(e syntax.Expr) []syntax.Expr {
	chain, ok := e.(*syntax.Chain)
	if !ok || slices.ContainsFunc(chain.Rest, func(o syntax.Operation) bool { return o.Op != "+" }) {
		return []syntax.Expr{e}
	}
	all := terms(chain.First)
	for _, next := range chain.Rest {
		all = append(all, next.Right)
	}
	return all
}

// fixesAuthority reports whether nothing that follows start can change its host.
func fixesAuthority(start string) bool {
	_, rest, _ := strings.Cut(start, "://")
	end := strings.IndexFunc(rest, func(r rune) bool { return strings.ContainsRune(`/?#\`, r) || lexical.IsSpace(r) })
	return address.HasScheme(start) && end > 0 && rest[end] == '/'
}
