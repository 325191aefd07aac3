package triage

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
)

// errorWord matches what tells an error message from other text: some English
// words, or a position such as "x.lua:3: ".
var errorWord = regexp.MustCompile(`(?i)error|exception|\w\.[a-z]+:\d+: |\b(panic|fatal|fail(s|ed|ure)?|cannot|can't|not|doesn't|invalid|illegal|bad|must|requires|(un)?expected|unsupported|undefined|unknown|too|only|out of|attempt to)\b`)

// errorLine returns the line of text that best says what went wrong: the first
// with an error's words, or else the first. It passes over lines that the other
// side wrote too, and indented ones, which are stack traces and quoted source.
func errorLine(text, other string) string {
	shared := strings.Split(other, "\n")
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || line[0] == ' ' || line[0] == '\t' || slices.Contains(shared, line)
	})
	if len(lines) == 0 {
		return ""
	}
	return strings.TrimSpace(lines[max(0, slices.IndexFunc(lines, errorWord.MatchString))])
}

// particulars are the parts of a message that vary from case to case, each with
// what takes its place in a template. They are replaced in this order.
var particulars = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d `), ""},
	{regexp.MustCompile(`"(\\.|[^"\\])*"|‘[^’]*’|\B'[^']*'\B|` + "`[^`']*[`']"), "…"},
	{regexp.MustCompile(`\([^()]*\)`), "(…)"},
	{regexp.MustCompile(`[^\s:]*\w\.\w+(:\d+)+:? ?`), ""},
	{regexp.MustCompile(`(^|\s)[.{}\w]*/[^\s:]*/[^\s:]*|\b[\w-]+\.[a-z]\w*\b`), "$1…"},
	{regexp.MustCompile(`\b(key|table|field|variable|label) \S+ (is|was|has|already)\b`), "$1 … $2"},
	{regexp.MustCompile(`(^|[^\w.])\d[\w.]*`), "${1}N"},
}

// template returns a message without its times, quotations, files, keys and numbers.
func template(message string) string {
	for _, p := range particulars {
		message = p.pattern.ReplaceAllString(message, p.with)
	}
	return clip(strings.Trim(message, " \t:"))
}

func clip(s string) string { return printable.Clip(printable.UTF8(s), 120) }

// ErrorLines returns the lines of its program that a failure's errors name, in
// order and counting from 1.
func (failure Failure) ErrorLines() (lines []int) {
	f := failure[0]
	messages := []string{f.Left, f.Right}
	for _, o := range f.Outputs {
		messages = append(messages, errorLine(o.Left, o.Right), errorLine(o.Right, o.Left))
	}
	messages = slices.DeleteFunc(messages, func(message string) bool { return !errorWord.MatchString(message) })
	errors := wrote(f, stderr) // whole, since the line may be in a stack trace
	for _, message := range append(messages, errors[:]...) {
		if line := lineNamed(f, message); line > 0 {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// position matches "x.lua:3", `"x.py", line 3`, "x.pl line 3", "line 3" and `"line":3`.
var position = regexp.MustCompile(`([\w-][\w.-]*\.\w+)(?:: ?|\W{1,3}line\W{1,2})(\d+)|\bline\W{1,3}(\d+)`)

// lineNamed returns the first line of f's program that a text names, or 0. A line
// of another file is not one.
func lineNamed(f gate.Finding, text string) int {
	name := path.Base(f.Case)
	for _, match := range position.FindAllStringSubmatch(text, -1) {
		file := match[1]
		line, err := strconv.Atoi(cmp.Or(match[2], match[3]))
		if (file == "" || strings.HasSuffix(name, file)) && err == nil && line <= f.Lines() {
			return line
		}
	}
	return 0
}
