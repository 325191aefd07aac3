package budget

import (
	"maps"
	"slices"
)

// Meet returns the widest budget that both a and b cover. Its paths and hosts
// are in the order of a's.
func Meet(a, b *Budget) *Budget {
	m := newBudget()
	modules, someModule := meetModules(a, b)
	paths, somePath := meetScopes(a.paths, b.paths)
	hosts, someHost := meetScopes(a.hosts, b.hosts)
	tools, someTool := meetTools(a, b)
	m.modules, m.paths, m.hosts, m.tools = modules, newPathScope(paths), newHostScope(hosts), tools
	for _, side := range []*Budget{a, b} {
		for counted, n := range side.counts {
			m.limit(counted, n)
		}
	}

	emptied := map[string]bool{"ffi": !someModule, "fs": !somePath, "net": !someHost, "tool": !someTool}
	for _, effect := range effects {
		if a.granted[effect] && b.granted[effect] && !emptied[effect] {
			m.granted[effect] = true
		} else {
			m.drop(effect)
		}
	}
	for _, name := range m.toolNames() {
		if _, granted := m.Tool(name); !granted {
			delete(m.counts, ToolGrant(name))
		}
	}
	return m
}

// meetModules returns the scope of the modules that both grant, and whether there are any.
func meetModules(a, b *Budget) (modules []string, ok bool) {
	for _, module := range sortedSet(slices.Concat(a.modules, b.modules)) {
		if a.GrantsModule(module) && b.GrantsModule(module) {
			modules = append(modules, module)
		}
	}
	return modules, modules != nil || a.modules == nil && b.modules == nil
}

// meetTools returns the scope of the tools that both grant, and whether there are any.
func meetTools(a, b *Budget) (tools map[string]Holds, ok bool) {
	if a.tools == nil && b.tools == nil {
		return nil, true
	}
	tools = map[string]Holds{}
	for _, name := range sortedSet(slices.Concat(a.toolNames(), b.toolNames())) {
		holdsA, inA := a.Tool(name)
		holdsB, inB := b.Tool(name)
		if holds, ok := meetHolds(holdsA, holdsB); ok && inA && inB {
			tools[name] = holds
		}
	}
	return tools, len(tools) > 0
}

// meetHolds holds each argument that either holds, to the common patterns where
// both do. It reports false if some argument is left with none.
func meetHolds(a, b Holds) (holds Holds, ok bool) {
	holds = Holds{}
	maps.Copy(holds, a)
	for argument, patterns := range b {
		if others, both := a[argument]; both {
			patterns = newPatterns(slices.DeleteFunc(slices.Clone(patterns.All), func(p string) bool { return !others.has(p) }))
		}
		if len(patterns.All) == 0 {
			return nil, false
		}
		holds[argument] = patterns
	}
	return holds, true
}
