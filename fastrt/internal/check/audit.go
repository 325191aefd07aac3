package check

import (
	"cmp"
	"slices"
	"strings"

	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/builtin"
	"lockstep/fastrt/internal/scalar"
	"lockstep/fastrt/internal/syntax"
	"lockstep/lang"
	"lockstep/protocol"
)

// BlankAudit returns the audit of a program of which only its problems are known.
func BlankAudit(problems []protocol.Problem) *protocol.Audit {
	return &protocol.Audit{
		Schema:      "sabline.audit/1",
		OK:          len(problems) == 0,
		Problems:    problems,
		SafeCommand: protocol.SafeCommandPrefix + "''",
	}
}

// ownFunctions returns the named functions of the entry file, in source order.
func (c *checker) ownFunctions() []*function {
	return slices.DeleteFunc(slices.Clone(c.funcs), func(fn *function) bool {
		return fn.file != c.program.Files[0] || c.byName[fn.Name] != fn
	})
}

// An auditor fills in the audit of a program that has loaded.
type auditor struct{ *protocol.Audit }

func (c *checker) audit(loops []*loop) (audit *protocol.Audit, verdicts []protocol.Loop) {
	a := auditor{BlankAudit(c.problems)}
	a.Secrets, a.Tools = new(protocol.Secrets), new(protocol.ToolNames)
	doubtful, faulty := map[*function]int{}, map[int32]bool{}
	for _, l := range loops {
		verdicts = append(verdicts, protocol.Loop{Function: l.fn.Name, Line: int(l.Line), Verdict: l.verdict})
		if l.verdict == unshown {
			doubtful[l.fn]++
			a.LoopsUnshown++
		}
	}
	for _, p := range c.problems {
		if p.File == c.program.Files[0].Path {
			faulty[int32(p.Line)] = true
		}
	}
	for _, fn := range c.ownFunctions() {
		a.describe(fn, doubtful[fn], faulty[fn.Line])
	}
	for _, fn := range c.funcs {
		for _, part := range fn.parts() {
			part.Walk(func(n *syntax.Node) bool {
				if n.Kind == syntax.Call {
					if b := c.findCallee(fn, n.Text).builtin; b != nil {
						a.note(fn, n, b)
					}
				}
				return n.Kind != syntax.Lambda
			})
		}
	}
	a.finish()
	return a.Audit, verdicts
}

func (a auditor) describe(fn *function, loopsUnshown int, faulty bool) {
	f := protocol.Function{Name: fn.Name, CanFail: fn.fallible, Status: "no promises", LoopsUnshown: loopsUnshown}
	f.Effects = slices.DeleteFunc(slices.Clone(fn.effects), func(name string) bool { return !budget.IsEffect(name) })
	for _, n := range fn.requires {
		f.Requires = append(f.Requires, syntax.ClauseText(n))
	}
	for _, n := range fn.ensures {
		f.Ensures = append(f.Ensures, syntax.ClauseText(n))
	}
	if f.Requires != nil || f.Ensures != nil {
		f.Status = "checked at runtime"
		a.ProvenShare = new(0)
	}
	if faulty {
		f.Status = "error"
	}
	a.Functions = append(a.Functions, f)
	a.Effects = append(a.Effects, f.Effects...)
}

// note records what the call n of a builtin reaches.
func (a auditor) note(fn *function, n *syntax.Node, b *builtin.Builtin) {
	// collect adds to list what argument i names, or else sets computed.
	collect := func(i int, name func(*syntax.Node) (string, bool), list *[]string, computed *bool) {
		if i >= len(n.Kids) {
			return
		}
		if text, ok := name(n.Kids[i]); ok {
			*list = append(*list, text)
		} else {
			*computed = true
		}
	}
	if b.Result == builtin.SecretText {
		a.Secrets.Sources = append(a.Secrets.Sources, b.Name)
	}
	switch {
	case b.Name == "write_file":
		collect(0, pathIn, &a.FSPaths.Write, &a.FSPaths.WriteAny)
	case b.Effect == "fs":
		collect(0, pathIn, &a.FSPaths.Read, &a.FSPaths.ReadAny)
	case b.Name == "request":
		collect(1, hostIn, &a.NetHosts.Hosts, &a.NetHosts.Any)
	case b.Effect == "net":
		collect(0, hostIn, &a.NetHosts.Hosts, &a.NetHosts.Any)
	case b.Effect == "ffi" && b.Params[0] != builtin.Handle:
		collect(0, moduleIn, &a.FFIModules, &a.FFIAny)
	case b.Effect == "tool":
		collect(0, literalIn, &a.Tools.Names, &a.Tools.Any)
	case b.Effect == "declassify":
		a.Secrets.Declassifies = true
		d := protocol.Declassification{Reason: lang.HMACReason, Function: fn.Name, Line: int(n.Line), Builtin: b.Name}
		if b.Result == builtin.Revealed {
			if len(n.Kids) < 2 || n.Kids[1].Kind != syntax.Text {
				return
			}
			d.Reason, d.Builtin = n.Kids[1].Text, ""
		}
		a.Secrets.Declassifications = append(a.Secrets.Declassifications, d)
	}
}

func literalIn(n *syntax.Node) (string, bool) { return n.Text, n.Kind == syntax.Text }

func pathIn(n *syntax.Node) (string, bool) {
	return n.Text, n.Kind == syntax.Text && budget.CanName(n.Text)
}

func moduleIn(n *syntax.Node) (string, bool) {
	module, _, _ := strings.Cut(n.Text, ".")
	return module, n.Kind == syntax.Text && scalar.IsTrimmed(module) && !strings.ContainsAny(module, "@,:")
}

// hostIn returns the host, as a grant spells it, that the URL n is sure to have.
func hostIn(n *syntax.Node) (string, bool) {
	url, assumed := n.Text, "https"
	if n.Kind != syntax.Text {
		url, assumed = fixedStart(n), ""
		_, rest, _ := strings.Cut(url, "://")
		if authority, _, ended := strings.Cut(rest, "/"); !ended || strings.ContainsAny(authority, `?#\`) || strings.ContainsFunc(authority, scalar.IsSpace) {
			return "", false
		}
	}
	u, usable := budget.ParseURL(url, assumed)
	grant := budget.Host{Name: u.Host}
	if u.PortWritten {
		grant.Port = u.Port
	}
	return strings.TrimPrefix(grant.String(), "net:"), usable && scalar.IsTrimmed(u.Host) && !strings.Contains(u.Host, "*")
}

// fixedStart returns the leading literals of a "+" chain, or a literal template
// up to its first hole.
func fixedStart(n *syntax.Node) string {
	if is(n, syntax.Call, "format") && len(n.Kids) > 0 && n.Kids[0].Kind == syntax.Text {
		before, _, _ := strings.Cut(n.Kids[0].Text, "{}")
		return before
	}
	var later []*syntax.Node // last first
	for ; isBinary(n, "+"); n = n.Kids[0] {
		later = append(later, n.Kids[1])
	}
	var start strings.Builder
	for _, operand := range slices.Backward(append(later, n)) {
		if operand.Kind != syntax.Text {
			break
		}
		start.WriteString(operand.Text)
	}
	return start.String()
}

// finish puts the lists in order and draws the conclusions.
func (a auditor) finish() {
	for _, list := range []*[]string{
		&a.Effects, &a.FFIModules, &a.FSPaths.Read, &a.FSPaths.Write, &a.NetHosts.Hosts, &a.Secrets.Sources, &a.Tools.Names,
	} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	slices.SortStableFunc(a.Secrets.Declassifications, func(x, y protocol.Declassification) int {
		return cmp.Or(cmp.Compare(x.Function, y.Function), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Reason, y.Reason))
	})
	if a.FFIAny {
		a.Warnings = append(a.Warnings, lang.ComputedModule())
	}
	var grants []string
	for _, effect := range a.Effects {
		grants = append(grants, cmp.Or(strings.Join(a.scope(effect), ","), effect))
	}
	if grants != nil {
		a.SafeCommand = protocol.SafeCommandPrefix + strings.Join(grants, ",")
	}
}

// scope returns the items of a budget that narrow an effect to what the program names.
func (a auditor) scope(effect string) (items []string) {
	paths := func(direction budget.Direction, named []string, computed bool) {
		if computed {
			named = []string{""}
		}
		for _, path := range named {
			items = append(items, budget.Path{Direction: direction, Path: path}.String())
		}
	}
	switch {
	case effect == "ffi":
		for i, module := range a.FFIModules {
			if i == 0 || budget.IsEffect(module) {
				module = "ffi:" + module
			}
			items = append(items, module)
		}
	case effect == "fs":
		paths(budget.Read, a.FSPaths.Read, a.FSPaths.ReadAny)
		paths(budget.Write, a.FSPaths.Write, a.FSPaths.WriteAny)
	case effect == "net" && !a.NetHosts.Any:
		for _, host := range a.NetHosts.Hosts {
			items = append(items, "net:"+host)
		}
	}
	return items
}
