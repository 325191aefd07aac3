package budget

import (
	"errors"
	"maps"
	"math/big"
	"strings"

	"lockstep/lang"
	"lockstep/reference/internal/lexical"
)

// maxDigits is the length of the longest count, leading zeros included.
const maxDigits = 4300

// Parse returns the budget that text grants, with its relative paths starting
// from dir. The error words the first bad item.
func Parse(text, dir string) (*Budget, error) {
	if lexical.Trim(text) == "all" {
		text = strings.Join(effects[:], ",")
	}
	p := parser{Budget: newBudget(), dir: dir, plain: map[string]bool{}, held: map[string]map[string][]string{}}
	for item := range strings.SplitSeq(text, ",") {
		if err := p.item(lexical.Trim(item)); err != nil {
			return nil, err
		}
	}
	return p.finish(), nil
}

// Deny returns b without the effects that text lists. The error words the
// first item that is no effect.
func (b *Budget) Deny(text string) (*Budget, error) {
	less := *b
	less.granted, less.counts = maps.Clone(b.granted), maps.Clone(b.counts)
	for item := range strings.SplitSeq(text, ",") {
		item = lexical.Trim(item)
		switch {
		case less.granted[item]:
			less.drop(item)
		case item != "" && !IsEffect(item):
			return nil, errors.New(lang.UnknownDenial(item))
		}
	}
	return &less, nil
}

// A parser adds up the items of a budget. Each method that reads an item
// returns its first flaw, or "".
type parser struct {
	*Budget
	dir       string
	inModules bool // the last item was a module, so the next may be one too

	plain      map[string]bool // the effects and tool grants that some item leaves unscoped
	pathGrants []Path
	hostGrants []Host
	held       map[string]map[string][]string // by tool named and by argument, the patterns
}

func (p *parser) item(item string) error {
	mayBeModule := p.inModules && item != "" && !strings.ContainsAny(item, ":@")
	p.inModules = false
	effect, rest := item, ""
	if end := strings.IndexAny(item, ":@"); end >= 0 {
		effect, rest = item[:end], item[end:]
	}

	var flaw lang.GrantFlaw
	switch {
	case IsEffect(item):
		p.plain[effect] = true
	case mayBeModule:
		effect = "ffi"
		flaw = p.module(item)
	case item == "" || item == "''" || item == `""`:
		return nil
	case effect == "ffi" && rest[0] == ':':
		flaw = p.module(lexical.Trim(rest[1:]))
	case effect == "fs":
		flaw = p.counted(effect, rest, p.path)
	case effect == "net":
		flaw = p.counted(effect, rest, p.host)
	case effect == "tool":
		flaw = p.tool(rest)
	default:
		return errors.New(lang.UnknownGrant(item))
	}
	if flaw != "" {
		return errors.New(lang.BadGrant(item, flaw))
	}
	p.granted[effect] = true
	return nil
}

// finish lets each plain grant absorb the scoped ones.
func (p *parser) finish() *Budget {
	p.modules = sortedSet(p.modules)
	p.paths = newPathScope(p.pathGrants)
	p.hosts = newHostScope(p.hostGrants)
	p.tools = p.namedTools()
	for grant := range p.plain {
		p.removeScope(grant)
	}
	return p.Budget
}

func (p *parser) module(text string) lang.GrantFlaw {
	module, _, _ := strings.Cut(text, ".")
	if strings.Contains(text, "@") || !IsModule(module) {
		return lang.BadModule
	}
	p.modules = append(p.modules, module)
	p.inModules = true
	return ""
}

// IsModule reports whether a grant can name a top-level module.
func IsModule(module string) bool {
	return module != "" && lexical.IsTrimmed(module) && !strings.ContainsAny(module, "@,")
}

// counted reads what follows "fs" or "net": [ ":" scope ] [ "@" count ]
func (p *parser) counted(effect, rest string, readScope func(string) lang.GrantFlaw) lang.GrantFlaw {
	rest, digits, hasCount := strings.Cut(rest, "@")
	if hasCount && !p.count(effect, digits) {
		return lang.BadCount
	}
	if scope, scoped := strings.CutPrefix(rest, ":"); scoped {
		return readScope(scope)
	}
	p.plain[effect] = true
	return ""
}

// count applies a count, and reports whether digits is one.
func (p *parser) count(counted, digits string) bool {
	if !lexical.IsDigits(digits) || len(digits) > maxDigits {
		return false
	}
	n, _ := new(big.Int).SetString(digits, 10)
	p.limit(counted, n)
	return true
}

// The escapes of paths, hosts and patterns.
var (
	escapes   = strings.NewReplacer(",", "%2C", "@", "%40", "[", "%5B", "]", "%5D", "%", "%25")
	unescapes = strings.NewReplacer("%2C", ",", "%2c", ",", "%40", "@", "%5B", "[", "%5b", "[", "%5D", "]", "%5d", "]", "%25", "%")
)
