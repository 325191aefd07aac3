package budget

import (
	"errors"
	"math/big"
	"regexp"
	"strings"
	"unicode/utf8"

	"lockstep/lang"
	"lockstep/reference/internal/address"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/realpath"
)

// maxDigits is the length of the longest count.
const maxDigits = 4300

// The shapes of an item's parts. A digit is ASCII, except in numericLabels.
var (
	word          = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.-]*$`)
	finalCount    = regexp.MustCompile(`@[0-9]+$`)
	bracketedHost = regexp.MustCompile(`^\[([^\]]+)\](?::([0-9]+))?$`)
	bareHost      = regexp.MustCompile(`^([^\[/:][^/:]*)(?::([0-9]+))?$`)
	numericLabels = regexp.MustCompile(`^\p{Nd}+(\.\p{Nd}+)*$`)
)

var decode = strings.NewReplacer(
	"%2C", ",", "%2c", ",",
	"%40", "@",
	"%5B", "[", "%5b", "[",
	"%5D", "]", "%5d", "]",
	"%25", "%",
).Replace

// Parse returns the budget that text grants, with its relative paths starting
// from dir. The error words the first bad item.
func Parse(text, dir string) (*Budget, error) {
	if lexical.Trim(text) == "all" {
		text = strings.Join(effects, ",")
	}
	p := parser{dir: dir}
	inModules := false // the last item named a module, so this one may too
	for item := range strings.SplitSeq(text, ",") {
		item = lexical.Trim(item)
		anotherModule := inModules && item != "" && !strings.ContainsAny(item, ":@") && !IsEffect(item)
		inModules = anotherModule || strings.HasPrefix(item, "ffi:")

		var flaw lang.GrantFlaw
		switch {
		case anotherModule:
			flaw = p.module(item)
		case item == "" || item == "''" || item == `""`:
		case IsEffect(item):
			p.grant(Plain(item))
		case strings.HasPrefix(item, "ffi:"):
			flaw = p.module(strings.TrimPrefix(item, "ffi:"))
		case strings.HasPrefix(item, "fs:") || strings.HasPrefix(item, "fs@"):
			flaw = p.counted(item, p.path)
		case strings.HasPrefix(item, "net:") || strings.HasPrefix(item, "net@"):
			flaw = p.counted(item, p.host)
		case strings.HasPrefix(item, "tool@"):
			flaw = p.count(Plain("tool"), strings.TrimPrefix(item, "tool@"))
		case strings.HasPrefix(item, "tool:"):
			flaw = p.tool(strings.TrimPrefix(item, "tool:"))
		default:
			return nil, errors.New(lang.UnknownGrant(item))
		}
		if flaw != sound {
			return nil, errors.New(lang.BadGrant(item, flaw))
		}
	}
	p.grantCountedTools()
	return newBudget(p.grants, p.counts), nil
}

// A parser gathers the grants and counts of a text. Each method reads one part
// of an item, and returns its first flaw.
type parser struct {
	Budget
	dir string
}

// sound is the flaw of an item that has none.
const sound lang.GrantFlaw = ""

func (p *parser) grant(g Grant) { p.grants = append(p.grants, g) }

// count reads what follows an "@".
func (p *parser) count(of Grant, digits string) lang.GrantFlaw {
	if !lexical.IsDigits(digits) || len(digits) > maxDigits {
		return lang.BadCount
	}
	limit, _ := new(big.Int).SetString(digits, 10)
	p.counts = append(p.counts, count{of, limit})
	return sound
}

// module reads a module's name, of which only the first component matters.
func (p *parser) module(dotted string) lang.GrantFlaw {
	name, _, _ := strings.Cut(lexical.Trim(dotted), ".")
	if strings.Contains(dotted, "@") || !IsModule(name) {
		return lang.BadModule
	}
	p.grant(Module(name))
	return sound
}

// counted reads an item of fs or net, which is EFFECT [":" SCOPE] ["@" COUNT].
func (p *parser) counted(item string, readScope func(string) lang.GrantFlaw) lang.GrantFlaw {
	item, digits, hasCount := strings.Cut(item, "@")
	effect, scope, hasScope := strings.Cut(item, ":")
	if hasCount && p.count(Plain(effect), digits) != sound {
		return lang.BadCount
	}
	if hasScope {
		return readScope(scope)
	}
	p.grant(Plain(effect))
	return sound
}

// path reads DIRECTION [":" PATH].
func (p *parser) path(scope string) lang.GrantFlaw {
	first, written, hasPath := strings.Cut(scope, ":")
	direction := Direction(first)
	if direction != Read && direction != Write {
		return lang.BadDirection
	}
	if !hasPath {
		p.grant(Path(direction, ""))
		return sound
	}
	if written == "" || strings.Contains(written, "\x00") {
		return lang.BadPath
	}
	resolved := realpath.Resolve(p.dir, decode(written))
	if !IsPath(resolved) {
		return lang.BadPath
	}
	p.grant(Path(direction, resolved))
	return sound
}

// host reads HOST [":" PORT], where the host may be in brackets.
func (p *parser) host(scope string) lang.GrantFlaw {
	scope = lexical.Trim(scope)
	parts := bracketedHost.FindStringSubmatch(scope)
	if parts == nil {
		parts = bareHost.FindStringSubmatch(scope)
	}
	if parts == nil {
		return lang.BadHost
	}
	name, digits := address.Normal(decode(parts[1])), parts[2]
	port, inRange := address.Port(digits)
	switch {
	case digits != "" && !inRange:
		return lang.BadPort
	case name == "" || !lexical.IsTrimmed(name):
		return lang.BadHost
	case strings.Contains(name, "*") && !isWildcard(name):
		return lang.BadWildcard
	}
	p.grant(Host(name, port))
	return sound
}

func isWildcard(name string) bool {
	domain, starred := strings.CutPrefix(name, "*.")
	return starred && strings.Contains(domain, ".") && !strings.Contains(domain, "*") && !numericLabels.MatchString(domain)
}

// tool reads NAME ["@" COUNT] or NAME ":" ARGUMENT "=" PATTERN.
func (p *parser) tool(scope string) lang.GrantFlaw {
	suffix := finalCount.FindString(scope)
	name, hold, holds := strings.Cut(strings.TrimSuffix(scope, suffix), ":")
	argument, pattern, _ := strings.Cut(hold, "=")
	digits, hasCount := strings.CutPrefix(suffix, "@")
	switch {
	case len(digits) > maxDigits:
		return lang.BadCount
	case !IsWord(name):
		return lang.BadToolName
	case holds && hasCount:
		return lang.CountedHold
	case holds && (!IsWord(argument) || pattern == "" || strings.Contains(pattern, "**")):
		return lang.BadHold
	case holds:
		p.grant(Hold(name, argument, decode(pattern)))
	case hasCount:
		return p.count(Tool(name), digits)
	default:
		p.grant(Tool(name))
	}
	return sound
}

// grantCountedTools adds the grants that only a count has implied. "tool:T@N"
// grants T if no other item does, and "tool@N" every tool if no item names one.
func (p *parser) grantCountedTools() {
	for _, tool := range namedTools(&p.Budget) {
		if !p.GrantsTool(tool) {
			p.grant(Tool(tool))
		}
	}
	if p.limit(Plain("tool")) != nil && !p.Grants("tool") {
		p.grant(Plain("tool"))
	}
}

// IsWord reports whether a grant can name a tool or an argument of this name.
func IsWord(name string) bool { return word.MatchString(name) }

// IsModule reports whether a grant can name a top-level module.
func IsModule(name string) bool {
	return name != "" && lexical.IsTrimmed(name) && !strings.ContainsAny(name, ",@")
}

// IsPath reports whether a grant can spell path.
func IsPath(path string) bool {
	last, _ := utf8.DecodeLastRuneInString(path)
	return path != "" && utf8.ValidString(path) && !strings.Contains(path, "\x00") && !lexical.IsSpace(last)
}

// IsHost reports whether a grant can name the one host of this normal name.
func IsHost(name string) bool {
	return name != "" && lexical.IsTrimmed(name) && !strings.Contains(name, "*")
}
