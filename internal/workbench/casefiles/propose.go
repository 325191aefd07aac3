package casefiles

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Proposal is a guess at the settings for some directories, from the names of
// their files. A template is "" if there is nothing to propose.
type Proposal struct {
	Cases           []string
	Stdin, Expected string
	// Extension is that of the cases' files, such as ".c".
	Extension string
	// These count files: the cases, those of them that have an input and an expected
	// output, and the files that the proposal has no use for.
	Files, WithStdin, WithExpected, Others int
}

// The extensions that suites commonly give to files that are not programs. Where
// two fit equally well, the earlier is taken.
const (
	inputExtensions    = ".stdin .in .input .inp"
	expectedExtensions = ".expected .expect .exp .stdout .out .output .ok .good .golden .gold .ref .result .ans .json .txt"
	otherExtensions    = ".h .hpp .md .rst .stderr .err .origin"
)

// Propose looks below those of the patterns that are directories, which start from
// dir. It returns any other pattern as it is.
func Propose(dir string, patterns []string) (Proposal, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return Proposal{}, err
	}
	f := finder{root: root, skips: hidden, notes: new(notes)}
	below := map[string][]string{} // by pattern
	has := map[string]bool{}
	for _, pattern := range patterns {
		if !isDir(rules{root: root}.filename(pattern)) {
			continue
		}
		if below[pattern], err = f.files(pattern); err != nil {
			return Proposal{}, err
		}
		for _, path := range below[pattern] {
			has[path] = true
		}
	}

	p := bestProposal(has)
	for _, pattern := range patterns {
		isCase := func(file string) bool { return path.Ext(file) == p.Extension }
		switch {
		case p.Others == 0 || p.Extension == "" || len(below[pattern]) == 0:
			p.Cases = append(p.Cases, pattern)
		case slices.ContainsFunc(below[pattern], isCase):
			p.Cases = append(p.Cases, path.Join(filepath.ToSlash(pattern), "**", "*"+p.Extension))
		}
	}
	if p.Stdin == string(defaultStdin) {
		p.Stdin = ""
	}
	return p, nil
}

// bestProposal tries each extension as that of the cases.
func bestProposal(has map[string]bool) Proposal {
	byExtension := map[string][]string{}
	for file := range has {
		byExtension[path.Ext(file)] = append(byExtension[path.Ext(file)], file)
	}
	var best Proposal
	for _, extension := range slices.Sorted(maps.Keys(byExtension)) {
		cases := byExtension[extension]
		p := Proposal{Extension: extension, Files: len(cases)}
		p.Stdin, p.WithStdin = bestTemplate(cases, inputExtensions, has)
		p.Expected, p.WithExpected = bestTemplate(cases, expectedExtensions, has)
		p.Others = len(has) - p.Files - p.WithStdin - p.WithExpected
		if best.Files == 0 || p.merit() > best.merit() {
			best = p
		}
	}
	return best
}

// merit is the number of files that a proposal accounts for, marked down if its cases
// look like something else.
func (p Proposal) merit() float64 {
	files := float64(p.Files + p.WithStdin + p.WithExpected)
	among := func(extensions string) bool { return slices.Contains(strings.Fields(extensions), p.Extension) }
	switch {
	case among(otherExtensions):
		return 0
	case p.Extension == "" || among(inputExtensions) || among(expectedExtensions):
		return files / 4
	}
	return files
}

// bestTemplate returns the template, with one of the extensions, that names a file
// for the most cases.
func bestTemplate(cases []string, extensions string, has map[string]bool) (best string, most int) {
	for extension := range strings.FieldsSeq(extensions) {
		for _, t := range []template{template(wholePath + extension), template(pathStem + extension)} {
			found := 0
			for _, c := range cases {
				if companion := t.of(c); companion != c && has[companion] {
					found++
				}
			}
			// A few data files may have the names of cases by chance.
			byChance := 4*found < len(cases) && (extension == ".json" || extension == ".txt")
			if found > most && !byChance {
				best, most = string(t), found
			}
		}
	}
	return best, most
}
