package casefiles

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// A template makes the path of a case's input, or of its expected output, from
// the path of the case. Such a file is the case's companion.
type template string

// The placeholders.
const (
	wholePath = "{path}"
	pathStem  = "{stem}"
)

const (
	stdinSuffix = ".stdin"

	defaultStdin template = wholePath + stdinSuffix
	// itself feeds a case its own program.
	itself template = wholePath
	// theGroup is no file, but the group of that name in a split file.
	theGroup template = "{expected}"
	// besideSaved stands for theGroup in a saved case, which has no groups.
	besideSaved template = wholePath + ".expected"
)

var placeholder = regexp.MustCompile(`\{\w*\}`)

func parseTemplate(root, text string) (template, error) {
	if text == "" {
		return "", errors.New("it is empty")
	}
	for i, name := range placeholder.FindAllString(text, -1) {
		if i > 0 || name != wholePath && name != pathStem {
			return "", fmt.Errorf("%q has %s, and a file's name may have only one placeholder: %s or %s", text, name, wholePath, pathStem)
		}
	}
	if filepath.IsAbs(text) {
		relative, err := pathFrom(root, text)
		return template(relative), err
	}
	return template(strings.TrimPrefix(filepath.ToSlash(text), "./")), nil
}

// of returns the path of a case's companion.
func (t template) of(casePath string) string {
	before, name, after := t.cut()
	switch name {
	case wholePath:
		return path.Clean(before + casePath + after)
	case pathStem:
		return path.Clean(before + stem(casePath) + after)
	}
	return path.Clean(string(t))
}

// shared reports whether the template names one file for all cases.
func (t template) shared() bool {
	_, name, _ := t.cut()
	return name == ""
}

// cut divides the template at its placeholder. If it has none, name is "".
func (t template) cut() (before, name, after string) {
	for _, name := range []string{wholePath, pathStem} {
		if before, after, found := strings.Cut(string(t), name); found {
			return before, name, after
		}
	}
	return string(t), "", ""
}

// fits reports whether a path has the form of a companion, whether or not it has a
// case. It returns what stands for the placeholder. A bare placeholder would fit
// every path, so it fits none.
func (t template) fits(companion string) (middle string, ok bool) {
	before, name, after := t.cut()
	if name == "" || before+after == "" {
		return "", false
	}
	middle, hasStart := strings.CutPrefix(companion, before)
	middle, hasEnd := strings.CutSuffix(middle, after)
	return middle, hasStart && hasEnd
}
