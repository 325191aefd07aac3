package plain

import (
	"cmp"
	"path"
	"slices"

	"lockstep/gate"
	"lockstep/internal/workbench/casefiles"
)

// Load returns a case for each file that the patterns name, once, in order of
// id. A pattern is a file, a directory or a glob, and is relative to root
// unless it is absolute. A directory stands for all the files below it, and **
// in a glob crosses directories. Directories and globs pass over names that begin
// with a dot. It is an error for a pattern to match nothing.
//
// A case's id is its slash-separated path from root. FILE.stdin is no case, but
// the input of FILE. The bytes of both are kept as they are. A case has the files
// that it names, and those that they name.
//
// For any other layout, and to hear what was passed over, use a [Suite].
func Load(root string, patterns ...string) ([]Case, error) {
	cases, _, err := Suite{Dir: root}.Load(patterns...)
	for i, c := range cases {
		cases[i] = c.Made()
	}
	return cases, err
}

// Match returns the path that one of [Load]'s patterns is, or else those that
// it matches.
func Match(root, pattern string) ([]string, error) { return casefiles.Match(root, pattern) }

// A Suite says how the files of a test suite make cases. Its patterns are as for
// [Load]. In a template, {path} is the path of a case's file, and {stem} is that
// without its extension.
type Suite struct {
	// Dir is where patterns, templates and ids start.
	Dir string
	// Cases are the patterns of the cases' files, and Exclude those of files to leave out.
	Cases   []string
	Exclude []string
	// Support are the patterns of files that are laid out with every case.
	Support []string
	// Stdin is the template of a case's input; "" means "{path}.stdin".
	Stdin string
	// Expected are the templates of [Request.Expected], by the name of the side.
	// "{expected}" is that group of Split.
	Expected map[string]string
	// Split, if set, is a regular expression. Each match in a file is then a case,
	// made of the groups named program, stdin, expected and name.
	Split string
}

// Load reads the cases, or those of the patterns if there are any. It also returns
// notes of what it passed over, which a report should show.
//
// Each case has only its ID, Location and Program until [gate.Case.Made] is called.
func (s Suite) Load(patterns ...string) (cases []Case, notes []string, err error) {
	suite, err := casefiles.Load(casefiles.Settings(s), patterns...)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range suite.Cases {
		cases = append(cases, Case{ID: c.ID, Location: c.Location, Program: c.Program, Make: func() Case { return caseOf(c) }})
	}
	return cases, suite.Notes, nil
}

// Blank returns a case with no program, as though its file lay at path. What is
// derived from it has the suite's support, and is given its input in the suite's way.
func (s Suite) Blank(path string) (Case, error) {
	c, err := casefiles.Blank(casefiles.Settings(s), path)
	if err != nil {
		return Case{}, err
	}
	return caseOf(c), nil
}

func caseOf(source *casefiles.Case) Case {
	c := NewCase(source.ID, source.Program, source.Input)
	c.Location = source.Location
	r := &c.Trials[0].Request
	r.File, r.Expected, r.source = source.Name(), source.Expected, source
	c.Files, r.Dir = source.Layout()
	if source.FedItself {
		r.Stdin = source.Program
	}
	return c
}

// Derive returns a case that is like parent but for its id, program and input. It
// keeps the file's name, the other files, and any settings of the parent's own. It
// has no expected outputs or laws. If the parent is fed its own program then so is it, and
// it has no Input.
func Derive(parent Case, id string, program, input []byte) Case {
	c := parent.Made()
	c.ID, c.Location = id, ""
	c.Program, c.Input = program, input
	c.Trials = []gate.Trial[Request]{c.Trials[0]}
	c.Trials[0].Laws = nil
	r := &c.Trials[0].Request
	name := path.Join(r.Dir, r.File)
	c.Files = slices.Clone(c.Files)
	if i := slices.IndexFunc(c.Files, func(f gate.File) bool { return f.Name == name }); i >= 0 {
		c.Files[i].Data = program
	}
	r.Stdin, r.Expected = input, nil
	if r.source != nil && r.source.FedItself {
		r.Stdin, c.Input = program, nil
	}
	return c
}

// Origin returns the id of the written case from which c stems, by [Derive] and
// perhaps [Save]. For any other case it is c's own.
func Origin(c Case) string {
	if source := c.Made().Trials[0].Request.source; source != nil {
		return cmp.Or(source.Parent, source.ID)
	}
	return c.ID
}
