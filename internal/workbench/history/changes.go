package history

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Changes are the lines that are new in a working tree.
type Changes struct {
	spans map[string][]span // by slash-separated path
}

// A span is the lines from first to last, counted from 1.
type span struct{ first, last int }

// Touch reports whether any of a file's lines from first to last is new.
func (c Changes) Touch(file string, first, last int) bool {
	return slices.ContainsFunc(c.spans[file], func(s span) bool { return s.first <= last && first <= s.last })
}

// ChangesSince returns the lines under dir that have been added or edited since the
// work there parted from ref, whether or not they are committed. Paths are from dir.
// A file that has only moved has none.
func ChangesSince(ctx context.Context, dir, ref string) (Changes, error) {
	root, err := git(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return Changes{}, fmt.Errorf("finding what has changed since %s needs git and a checkout: %w", ref, err)
	}
	commit, err := (&Repository{Root: root}).Resolve(ctx, ref)
	if err != nil {
		return Changes{}, err
	}
	base, err := git(ctx, dir, "merge-base", commit.Hash, "HEAD")
	if err != nil {
		return Changes{}, fmt.Errorf("%s and HEAD have no commit in common; if the clone is shallow, run git fetch --unshallow", ref)
	}
	// Unlike "git diff", this neither writes the index nor heeds the user's choice of format.
	patch, err := git(ctx, dir, "diff-index", "--patch", "--unified=0", "--find-renames", "--relative", "--no-prefix", base, "--")
	if err != nil {
		return Changes{}, err
	}
	c := readPatch(patch)
	untracked, err := git(ctx, dir, "ls-files", "-z", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(untracked, "\x00") {
		c.spans[name] = []span{{1, math.MaxInt}}
	}
	return c, err
}

// hunkHead matches the start and the length, if that is not 1, of a hunk's new lines.
var hunkHead = regexp.MustCompile(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

func readPatch(patch string) Changes {
	c := Changes{spans: map[string][]span{}}
	var file string
	inHeader := false // after it, "+++ " is an added line that starts with "++ "
	for line := range strings.SplitSeq(patch, "\n") {
		inHeader = inHeader || strings.HasPrefix(line, "diff --git ")
		if name, ok := strings.CutPrefix(line, "+++ "); ok && inHeader {
			file = strings.TrimSuffix(name, "\t") // which follows a name with a blank in it
			if unquoted, err := strconv.Unquote(file); err == nil && file[0] == '"' {
				file = unquoted
			}
			inHeader = false
		}
		if hunk := hunkHead.FindStringSubmatch(line); hunk != nil && hunk[2] != "0" {
			first, _ := strconv.Atoi(hunk[1]) // both are digits
			length, _ := strconv.Atoi(cmp.Or(hunk[2], "1"))
			c.spans[file] = append(c.spans[file], span{first, first + length - 1})
		}
	}
	return c
}
