package budget

import (
	"errors"
	"slices"
	"strings"

	"lockstep/fastrt/internal/realpath"
	"lockstep/fastrt/internal/scalar"
	"lockstep/lang"
)

// Parse returns the budget that text grants, which may be "all".
func Parse(text string, dir *realpath.Resolver) (*Budget, error) {
	if scalar.Trim(text) == "all" {
		text = strings.Join(effects[:], ",")
	}
	p := parser{Budget: new(Budget), dir: dir}
	for item := range strings.SplitSeq(text, ",") {
		item = scalar.Trim(item)
		switch flaw, known := p.item(item); {
		case !known:
			return nil, errors.New(lang.UnknownGrant(item))
		case flaw != "":
			return nil, errors.New(lang.BadGrant(item, flaw))
		}
	}
	return p.finish(), nil
}

// A parser gathers grants. Its methods return "" for an item with no flaw.
type parser struct {
	*Budget
	dir       *realpath.Resolver
	inModules bool // whether a bare word is one more module

	unscoped     Budget // the effects that some item grants whole
	writtenPaths []Path
	writtenHosts []Host
	writtenTools map[string]*writtenTool
}

func (p *parser) item(item string) (flaw lang.GrantFlaw, known bool) {
	effect, rest := item, ""
	if i := strings.IndexAny(item, ":@"); i >= 0 {
		effect, rest = item[:i], item[i:]
	}
	if p.inModules = p.inModules && item != "" && rest == "" && !IsEffect(item); p.inModules {
		return p.module(item), true
	}
	switch {
	case !p.set(effect, true):
		return "", item == "" || item == "''" || item == `""`
	case rest == "":
		p.unscoped.set(effect, true)
	case effect == "ffi" && rest[0] == ':':
		flaw = p.module(scalar.Trim(rest[1:]))
		p.inModules = true
	case effect == "fs":
		flaw = p.counted(effect, rest, &p.fsCount, p.path)
	case effect == "net":
		flaw = p.counted(effect, rest, &p.netCount, p.host)
	case effect == "tool":
		flaw = p.tool(rest)
	default:
		return "", false
	}
	return flaw, true
}

func (p *parser) module(text string) lang.GrantFlaw {
	module, _, _ := strings.Cut(text, ".")
	if strings.Contains(text, "@") || !scalar.IsTrimmed(module) {
		return lang.BadModule
	}
	p.modules = append(p.modules, module)
	return ""
}

// counted reads what follows "fs" or "net": a scope, a count, or both.
func (p *parser) counted(effect, rest string, limit *Count, scope func(string) lang.GrantFlaw) lang.GrantFlaw {
	rest, digits, hasCount := strings.Cut(rest, "@")
	if hasCount {
		count, ok := parseCount(digits)
		if !ok {
			return lang.BadCount
		}
		*limit = limit.min(count)
	}
	if rest == "" {
		p.unscoped.set(effect, true)
		return ""
	}
	return scope(rest[1:])
}

func (p *parser) finish() *Budget {
	p.modules = sortedSet(p.modules)
	if p.unscoped.Grants("ffi") {
		p.modules = nil
	}
	if !p.unscoped.Grants("fs") {
		p.paths = newPathScope(p.writtenPaths)
	}
	if !p.unscoped.Grants("net") {
		p.hosts = newHostScope(p.writtenHosts)
	}
	p.finishTools()
	return p.Budget
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}

var (
	escaper   = strings.NewReplacer(",", "%2C", "@", "%40", "[", "%5B", "]", "%5D", "%", "%25")
	unescaper = strings.NewReplacer("%2C", ",", "%2c", ",", "%40", "@", "%5B", "[", "%5b", "[", "%5D", "]", "%5d", "]", "%25", "%")
)
