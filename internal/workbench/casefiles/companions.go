package casefiles

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"syscall"

	"lockstep/internal/sys/userfile"
)

// readCompanions gives a case its input and its expected outputs.
func (l *loader) readCompanions(c *Case, stdin template) error {
	c.FedItself = stdin == itself
	if !c.FedItself {
		input, found, err := l.companion(stdin, c.path)
		if err != nil {
			return err
		}
		c.Input = input
		l.hasInput = l.hasInput || found || c.saved
	}
	for _, side := range slices.Sorted(maps.Keys(l.expected)) {
		t := l.expectedOf(c, side)
		if t == theGroup {
			continue
		}
		output, found, err := l.companion(t, c.path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a shared one may be yet to be recorded
			return err
		}
		if found {
			c.expect(side, output)
			if how := savedOddly(output); how != "" {
				l.notes.add("expected output", "had "+how+", and the bytes were compared as they are", t.of(c.path))
			}
		}
	}
	return nil
}

// savedOddly names what an editor or a checkout may have done to an expected output,
// or returns "". That is not undone, since a program may rightly write the same.
func savedOddly(output []byte) string {
	crlf := bytes.Count(output, []byte("\r\n"))
	switch {
	case userfile.IsUTF16(output):
		return "UTF-16 in place of UTF-8"
	case bytes.HasPrefix(output, []byte("\uFEFF")):
		return "a byte-order mark"
	case crlf > 0 && crlf == bytes.Count(output, []byte("\n")):
		return "CRLF line endings"
	}
	return ""
}

// expectedOf returns the template of a case's expected output on one side.
func (r rules) expectedOf(c *Case, side string) template {
	if c.saved && r.expected[side] == theGroup {
		return besideSaved
	}
	return r.expected[side]
}

func (c *Case) expect(side string, output []byte) {
	if c.Expected == nil {
		c.Expected = map[string][]byte{}
	}
	c.Expected[side] = output
}

// companion reads the file that a template names for a case. It is an error for
// there to be none only if all cases share it.
func (l *loader) companion(t template, casePath string) (data []byte, found bool, err error) {
	path := t.of(casePath)
	if data, found := l.companions[path]; found {
		return data, true, nil
	}
	f, err := readFile(l.filename(path))
	if !t.shared() && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	l.companions[path] = f.data
	return f.data, true, nil
}

// withoutCompanions leaves out the files that a setting names, or that have the form
// of one that it would name.
func (l *loader) withoutCompanions(paths []string) []string {
	templates := slices.DeleteFunc(append(slices.Sorted(maps.Values(l.expected)), l.stdin), func(t template) bool { return t == theGroup })
	companions := map[string]bool{}
	for _, path := range paths {
		for _, t := range templates {
			if companion := t.of(path); companion != path || t.shared() {
				companions[companion] = true
			}
		}
		if l.hasGroup(expectedGroup) && l.isSaved(path) {
			companions[besideSaved.of(path)] = true
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return companions[path] || l.isSupport[l.filename(path)] || l.looksLikeCompanion(path, templates)
	})
}

// looksLikeCompanion reports whether a path fits a template. It notes one whose case
// is nowhere, which may have been a case itself or lost one.
func (l *loader) looksLikeCompanion(companion string, templates []template) bool {
	fits := false
	for _, t := range templates {
		middle, ok := t.fits(companion)
		if !ok {
			continue
		}
		fits = true
		if l.has(middle) {
			return true
		}
		namesakes := l.index.list(l.filename(path.Dir(middle))).byStem[path.Base(middle)]
		if _, name, _ := t.cut(); name == pathStem && slices.ContainsFunc(namesakes, func(name string) bool {
			return !fitsAny(templates, path.Join(path.Dir(middle), name))
		}) {
			return true
		}
	}
	if fits {
		l.notes.add("file", "had the form of an input or an expected output, but no case", companion)
	}
	return fits
}

func fitsAny(templates []template, path string) bool {
	return slices.ContainsFunc(templates, func(t template) bool {
		_, ok := t.fits(path)
		return ok
	})
}
