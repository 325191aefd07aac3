package gen

import (
	"regexp"
	"slices"
	"strings"
)

// Spoil makes s ill-formed, or nearly so. It changes the tree, the tokens or the bytes of
// one source file, or the budget, or a ceiling, or the manifest. A program that may use
// files or the network is left with no grant past its directory and the .test hosts.
func Spoil(c *Choices, s *Sample) {
	// A copy of the sample may share these.
	s.Sources, s.Ceilings = slices.Clone(s.Sources), slices.Clone(s.Ceilings)
	switch n := c.below(20); {
	case len(s.Sources) > 0 && n < 16:
		spoilSource(c, s, min(c.below(len(s.Sources)), c.below(len(s.Sources))))
	case s.Manifest != "" && c.chance(70):
		s.Manifest = spoilPolicy(c, s.Manifest)
	case n == 19 || len(s.Ceilings) > 0:
		if len(s.Ceilings) == 0 {
			s.Ceilings = []string{`{"schema": "sabline.ceiling/1", "allow": "io,clock", "description": "all hosts"}`}
		}
		i := c.below(len(s.Ceilings))
		s.Ceilings[i] = spoilPolicy(c, s.Ceilings[i])
	default:
		spoilBudget(c, s)
	}
	dropWideGrants(s)
}

func spoilSource(c *Choices, s *Sample, i int) {
	s.Steps, s.Size = 0, 0 // it may now run away
	source := &s.Sources[i].Text
	switch n := c.below(10); {
	case n < 7 && i < len(s.trees) && Print(s.trees[i]) == *source:
		s.trees = slices.Clone(s.trees)
		s.trees[i] = spoilTree(c, s.trees[i])
		*source = Print(s.trees[i])
	case n < 9:
		*source = spoilTokens(c, *source, sourceToken, strayTokens)
	default:
		*source = spoilBytes(c, *source)
	}
}

var (
	sourceToken = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\d+\.\d+|\w+|->|[=!<>]=|\S`)
	strayTokens = append(strings.Fields(`
		and check else ensures fail false fn for if import invariant let not or record requires return true try uses while
		any as in of ok to List Map Money Secret Unit result main -> == != <= >= < > = + - * / % ( ) { } [ ] , : . // += ; ! é
		0 007 2. .5 2e3 1_000 9223372036854775807 9223372036854775808 -9223372036854775808 "" "\q" " [] {} ()`), "\n")

	strayBytes = []string{
		"", " ", "\n", "\r", "\r\n", "\t", "\f", "\x00", "\ufeff", "\u00a0", "\u2028", "é", "١", "\xff", "\xc3", "\xc0\x80", "\xed\xa0\x80",
		`\`, "#", "'", "0", "_", ".", "-",
	}
)

// spoilTokens drops, repeats, replaces or swaps a token of text, or cuts text off at one.
func spoilTokens(c *Choices, text string, token *regexp.Regexp, strays []string) string {
	spans := token.FindAllStringIndex(text, -1)
	if len(spans) == 0 {
		return text + pick(c, strays)
	}
	i := c.below(len(spans))
	before, this, after := text[:spans[i][0]], text[spans[i][0]:spans[i][1]], text[spans[i][1]:]
	switch c.below(8) {
	case 0, 1:
		return before + after
	case 2:
		return before + this + " " + this + after
	case 3, 4:
		return before + pick(c, strays) + after
	case 5:
		return before + pick(c, strays) + " " + this + after
	case 6:
		if i+1 < len(spans) {
			next := spans[i+1]
			return before + text[next[0]:next[1]] + text[spans[i][1]:next[0]] + this + text[next[1]:]
		}
	}
	return before
}

// spoilBytes puts something in at one place, perhaps over a byte. It keeps out of any
// quoted text that may be a path, since no budget holds an import.
func spoilBytes(c *Choices, text string) string {
	at := c.below(len(text) + 1)
	end := min(at+c.below(2), len(text))
	for _, span := range sourceToken.FindAllStringIndex(text, -1) {
		if span[0] <= at && at < span[1] && text[span[0]] == '"' && strings.ContainsAny(text[span[0]:span[1]], "./") {
			at, end = span[0], span[0]
		}
	}
	return text[:at] + pick(c, strayBytes) + text[end:]
}

var (
	budgetToken = regexp.MustCompile(`\w+|\W`)
	strayPieces = strings.Fields(`: @ , * . = % %2 %40 [ ] 0 65536 99999999999999999999 read write io net ffi tool '' É`)
	strayGrants = append(strings.Fields(`
		all IO io@1 io:x ffi: ffi@2 ffi:a@1 ffi:.a ffi:re,io,csv fs: fs@ fs@x fs@1@2 fs:exec:in fs:read: fs:read:in@-1
		net: net:. net:a.test: net:a.test:0 net:a.test:65536 net:https://a.test net:*.test net:a.*.test net:*.0.0.1 net:[a.test net:[]
		net:[a.test]:1 tool: tool@ tool@x@5 tool:9 tool:a:k tool:a:k= tool:a:k=** tool:a:k=v@2 tool:a:k=v%402 '' ""`),
		"fs:read:in\x00", "fs:read:in @1", "\x1cio\u3000", "net: a.test", "net@"+strings.Repeat("0", 4301))
)

func spoilBudget(c *Choices, s *Sample) {
	allow := "io"
	if s.Allow != nil {
		allow = *s.Allow
	}
	switch c.below(8) {
	case 0, 1, 2:
		allow = spoilTokens(c, allow, budgetToken, strayPieces)
	case 3, 4:
		allow += "," + pick(c, strayGrants)
	case 5:
		allow = pick(c, strayGrants) + "," + allow
	case 6:
		s.Deny = oneOf(c, "io", "fs:read", "all", " net , ,Io", ",")
	case 7:
		s.Profile = oneOf(c, "locked-down", "default", "Default", "none")
	}
	s.Allow = &allow
}

var (
	jsonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[\w.]+|\S`)
	strayJSON = strings.Fields(`null true -1 0 1.5 1e999 NaN 9223372036854775808 [] {} "" "x" "io,,fs:exec" "schema" "allow" "cost"
		"description" "files.read" "secret" "integer" "sabline.ceiling/2" "velaris.tools/1" "\ud800" , : [ }`)
)

// spoilPolicy spoils the JSON of a ceiling or a manifest.
func spoilPolicy(c *Choices, text string) string {
	switch c.below(8) {
	case 0, 1, 2, 3:
		// One value or key for another leaves the text JSON, so the tests of its shape are reached.
		spans := slices.DeleteFunc(jsonToken.FindAllStringIndex(text, -1), func(span []int) bool {
			return strings.ContainsAny(text[span[0]:span[0]+1], "{}[],:")
		})
		if len(spans) > 0 {
			span := pick(c, spans)
			return text[:span[0]] + pick(c, strayJSON) + text[span[1]:]
		}
	case 4:
		return strings.Replace(text, "{", oneOf(c, `{"allow": "io", `, `{"extra": 1, `, "\ufeff{", `{"description": null, `), 1)
	case 5:
		return spoilBytes(c, text)
	}
	return spoilTokens(c, text, jsonToken, strayJSON)
}

// reaches are the effects by which a program could touch what is not the sample's own.
var reaches = []struct {
	words []string       // one of which is in a program that may have the effect
	grant *regexp.Regexp // matches what may grant it
	local *regexp.Regexp // matches a grant that, with no "..", is of the sample's own
}{
	{
		[]string{"write_file", "read_file", "file_exists"},
		regexp.MustCompile(`^\W*(fs|all)\b`),
		regexp.MustCompile(`^\s*fs:(read|write):[\w.]`),
	},
	{
		[]string{"fetch", "post", "request", "http.vel", "rest.vel"},
		regexp.MustCompile(`^\W*(net|all)\b`),
		regexp.MustCompile(`(?i)^\s*net:[^:@]*\.test\.?([:@]|\s*$)`),
	},
}

// dropWideGrants takes away any grant by which s could reach past its own files and hosts. Once
// it is spoiled there is no telling which it names, or is granted.
func dropWideGrants(s *Sample) {
	for _, reach := range reaches {
		mayReach := func(f File) bool {
			return slices.ContainsFunc(reach.words, func(word string) bool { return strings.Contains(f.Text, word) })
		}
		if !slices.ContainsFunc(s.Sources, mayReach) {
			continue
		}
		if s.Profile == "trusted" {
			s.Profile = "default"
		}
		if s.Allow != nil {
			grants := slices.DeleteFunc(strings.Split(*s.Allow, ","), func(grant string) bool {
				return reach.grant.MatchString(grant) && (!reach.local.MatchString(grant) || strings.Contains(grant, ".."))
			})
			s.Allow = new(strings.Join(grants, ","))
		}
	}
}
