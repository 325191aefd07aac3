package gen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A shortfall is the one way in which what a program is granted falls short, if it does.
type shortfall int

const (
	noShortfall shortfall = iota
	shortScope            // a sibling path, another port, a held argument
	shortCount            // one operation too few
	shortEffect           // left out, or denied
	shortManifest
)

// grant gives the sample the budget, profile, ceilings and manifest for a main with the
// given effects.
func (g *generator) grant(used effects) {
	p := noShortfall
	switch {
	case g.toolCalls > 0 && g.chance(8): // few programs have a manifest, and it has many ways to refuse
		p = shortManifest
	case len(g.needs) > 0 && g.chance(20):
		p = oneOf(g.Choices, shortScope, shortScope, shortScope, shortCount, shortCount, shortEffect, shortManifest)
	case !used.within(ioEffect) && g.chance(3):
		p = shortEffect
	}
	s := g.sample
	if g.toolCalls > 0 {
		s.Manifest = g.manifest(p == shortManifest)
	}
	grants := []string{"io"}
	if used != ioEffect || g.chance(15) {
		grants = g.grants(used, p)
		s.Allow = new(g.spell(grants))
	}
	switch {
	case g.chance(6):
		g.chooseProfile(used)
	case g.chance(9):
		for range g.between(1, 2) {
			s.Ceilings = append(s.Ceilings, g.ceiling(grants))
		}
	case s.Allow != nil && p == noShortfall && g.chance(8) && !g.writes:
		s.Allow = new("all")
		s.Deny = strings.Join(someOf(g.Choices, (^used).names()), ",")
	}
}

// spareGrants are of no use to any program. None permits a write.
var spareGrants = []string{
	"clock", "rand", "env", "declassify", "fs:read:spare", "fs:read:spare/a%2Cb@7", "net:spare.test", "net:*.spare.test:443@007",
	"ffi:csv", "tool:spare", "tool:spare:k=v*", "tool:spare@2",
}

func (g *generator) grants(used effects, p shortfall) []string {
	if p == shortEffect {
		name := pick(g.Choices, used.names())
		if g.chance(50) {
			g.sample.Deny = name
		} else {
			used &^= 1 << slices.Index(effectNames, name)
		}
	}
	grants := (used &^ (fsEffect | netEffect | ffiEffect | toolEffect)).names()
	missed := -1
	if p == shortScope || p == shortManifest && g.toolCalls == 0 {
		missed = g.below(len(g.needs))
	}
	for i, n := range g.needs {
		grant := pick(g.Choices, n.fits)
		switch {
		case i == missed:
			grant = pick(g.Choices, n.misses)
		case missed >= 0:
			grant = n.fits[0] // a wider one might make up for the miss
		case grant == "fs:read" && !g.writes && g.chance(50):
			grant = "fs"
		}
		if n.effect.within(used) {
			grants = append(grants, grant)
		}
	}
	grants = g.count(grants, "fs", g.fileOps, p)
	grants = g.count(grants, "net", g.requests, p)
	grants = g.count(grants, "tool", g.toolCalls, p)
	if g.chance(35) {
		grants = append(grants, pick(g.Choices, spareGrants), pick(g.Choices, spareGrants))
	}
	shuffle(g.Choices, grants)
	return grants
}

// count may limit an effect of which the run makes so many operations.
func (g *generator) count(grants []string, effect string, operations int, p shortfall) []string {
	i := slices.IndexFunc(grants, func(grant string) bool { return strings.HasPrefix(grant, effect) })
	switch {
	case i < 0:
		return grants
	case p == shortCount:
		operations--
	case !g.chance(45):
		return grants
	case g.chance(25):
		operations++
	}
	limit := "@" + strconv.Itoa(operations)
	if effect == "tool" {
		return append(grants, effect+limit)
	}
	grants[i] += limit
	return grants
}

// spell writes a budget, at times in a way that is untidy and means the same.
func (g *generator) spell(grants []string) string {
	if g.chance(15) {
		return " " + strings.Join(grants, oneOf(g.Choices, ", ", ",,", " ,\t")) + oneOf(g.Choices, "", ",", " ")
	}
	return strings.Join(grants, ",")
}

func someOf(c *Choices, options []string) []string {
	return slices.DeleteFunc(slices.Clone(options), func(string) bool { return !c.chance(40) })
}

// chooseProfile nearly always picks one that has the effects. The widest writes only under
// the sample's directory.
func (g *generator) chooseProfile(used effects) {
	profiles := []struct {
		name    string
		effects effects
	}{
		{"locked-down", ioEffect},
		{"default", ioEffect | clockEffect | randEffect | fsEffect},
		{"trusted", ^(ffiEffect | declassifyEffect)},
	}
	for _, p := range profiles[g.below(len(profiles)):] {
		if used.within(p.effects) || g.chance(5) {
			g.sample.Profile = p.name
			if !g.chance(25) {
				g.sample.Allow = nil
			}
			return
		}
	}
}

// ceiling returns one that covers the grants, exactly or with room, or that barely does not.
func (g *generator) ceiling(grants []string) string {
	allow := slices.Clone(grants)
	switch n := g.below(20); {
	case len(allow) == 0 || n < 8:
	case n < 11:
		allow = []string{"all"}
	case n < 18:
		for i, grant := range allow {
			allow[i] = grant[:strings.IndexAny(grant+":", ":@")]
		}
		allow = append(allow, "io", "clock")
	default:
		i := g.below(len(allow))
		if scope, _, _ := strings.Cut(allow[i], "@"); strings.HasPrefix(scope, "fs") || strings.HasPrefix(scope, "net") {
			allow[i] = scope + "@0"
		} else {
			allow = slices.Delete(allow, i, i+1)
		}
	}
	return fmt.Sprintf(`{"schema": "sabline.ceiling/1", "allow": %q%s}`,
		strings.Join(allow, ","), oneOf(g.Choices, "", `, "description": "build hosts"`))
}

// manifest offers the tools that the program calls. If tight, it barely forbids a call.
func (g *generator) manifest(tight bool) string {
	calls := g.toolCalls
	cost := 0.0
	last := g.tools[len(g.tools)-1]
	for _, t := range g.tools {
		cost += t.cost
	}
	var entries, allow []string
	for _, t := range offeredTools {
		entries = append(entries, fmt.Sprintf(`%q: {"cost": %v, %s}`, t.name, t.cost, t.entry))
		allow = append(allow, strconv.Quote("tool:"+t.name+":"+pick(g.Choices, t.held)))
	}
	if tight {
		i := slices.IndexFunc(offeredTools, func(t tool) bool { return t.name == last.name })
		switch g.below(5) {
		case 0:
			calls--
		case 1:
			cost = max(cost-0.01, 0)
		case 2:
			allow[i] = strconv.Quote("tool:" + last.name + ":" + pick(g.Choices, last.heldOff))
		case 3:
			entries = slices.Delete(entries, i, i+1)
		case 4:
			return ""
		}
	}
	manifest := `{"schema": "sabline.tools/1", "tools": {` + strings.Join(entries, ", ") + "}"
	if tight || g.chance(30) {
		manifest += `, "allow": [` + strings.Join(allow, ", ") + "]"
	}
	if tight || g.chance(35) {
		manifest += fmt.Sprintf(`, "ceiling": {"calls": %d, "cost": %.2f, "unit": "credits"}`, calls, cost)
	}
	return manifest + "}"
}
