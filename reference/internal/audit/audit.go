// Package audit says what a program may do, from its text alone. Call [Of].
package audit

import (
	"slices"
	"strings"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/loader"
	"lockstep/reference/internal/loops"
	"lockstep/reference/internal/syntax"
)

const schema = "sabline.audit/1"

// Unloaded returns the audit of a program that could not be loaded.
func Unloaded(problems []protocol.Problem) *protocol.Audit {
	a := &protocol.Audit{Schema: schema, Problems: problems}
	a.SafeCommand = safeCommand(a)
	return a
}

// Of returns the audit of a program, given its problems and its loops.
func Of(program *loader.Program, problems []protocol.Problem, verdicts []loops.Loop) *protocol.Audit {
	a := &protocol.Audit{Schema: schema, OK: len(problems) == 0, Problems: problems}
	addFunctions(a, program.Entry, verdicts)
	addReach(a, program)
	if a.FFIAny {
		a.Warnings = append(a.Warnings, lang.ComputedModule())
	}
	a.SafeCommand = safeCommand(a)
	return a
}

// addFunctions describes the named functions of the audited file.
func addFunctions(a *protocol.Audit, file *syntax.File, verdicts []loops.Loop) {
	unshown := map[*syntax.Func]int{}
	for _, loop := range verdicts {
		if loop.Verdict == loops.Unshown {
			unshown[loop.In]++
			a.LoopsUnshown++
		}
	}
	faulty := map[int]bool{} // by line
	for _, p := range a.Problems {
		faulty[p.Line] = faulty[p.Line] || p.File == file.Path
	}
	for _, decl := range file.Decls {
		fn, ok := decl.(*syntax.Func)
		if !ok {
			continue
		}
		entry := protocol.Function{
			Name:         fn.Name,
			Effects:      slices.DeleteFunc(sortedSet(fn.Uses), func(name string) bool { return !budget.IsEffect(name) }),
			CanFail:      fn.CanFail,
			Requires:     texts(fn.Requires),
			Ensures:      texts(fn.Ensures),
			Status:       "no promises",
			LoopsUnshown: unshown[fn],
		}
		if len(fn.Requires)+len(fn.Ensures) > 0 {
			entry.Status = "checked at runtime"
			a.ProvenShare = new(0)
		}
		if faulty[fn.Line()] {
			entry.Status = "error"
		}
		a.Functions = append(a.Functions, entry)
		a.Effects = append(a.Effects, entry.Effects...)
	}
	a.Effects = sortedSet(a.Effects)
}

func texts(clauses []*syntax.Clause) (all []string) {
	for _, clause := range clauses {
		all = append(all, clause.Text())
	}
	return all
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// safeCommand returns the command whose budget grants what a shows and no more.
func safeCommand(a *protocol.Audit) string {
	var items []string
	for _, effect := range a.Effects {
		scoped := scopedGrants(a, effect)
		if scoped == nil {
			scoped = []string{effect}
		}
		items = append(items, scoped...)
	}
	if items == nil {
		items = []string{"''"}
	}
	return protocol.SafeCommandPrefix + strings.Join(items, ",")
}

// scopedGrants returns the items that narrow an effect, if a shows any.
func scopedGrants(a *protocol.Audit, effect string) (items []string) {
	switch {
	case effect == "ffi":
		for i, module := range a.FFIModules {
			if i == 0 || budget.IsEffect(module) { // which, bare, would grant that effect
				module = budget.Module(module).String()
			}
			items = append(items, module)
		}
	case effect == "fs":
		items = slices.Concat(
			pathGrants(budget.Read, a.FSPaths.Read, a.FSPaths.ReadAny),
			pathGrants(budget.Write, a.FSPaths.Write, a.FSPaths.WriteAny),
		)
	case effect == "net" && !a.NetHosts.Any:
		for _, host := range a.NetHosts.Hosts {
			items = append(items, "net:"+host)
		}
	}
	return items
}

func pathGrants(direction budget.Direction, paths []string, computed bool) (items []string) {
	if computed {
		return []string{budget.Path(direction, "").String()}
	}
	for _, path := range paths {
		items = append(items, budget.Path(direction, path).String())
	}
	return items
}
