package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"lockstep/gate"
	"lockstep/internal/userfile"
)

const (
	caseFileSchema = "lockstep.cases/1"
	caseFileSuffix = ".txtar"
)

// parseCaseFile reads the cases in a case file. name starts their ids and any error.
func parseCaseFile(name string, data []byte) ([]*written, error) {
	archive := txtar.Parse(userfile.Clean(data))
	if first, _, _ := bytes.Cut(bytes.TrimSpace(archive.Comment), []byte("\n")); string(bytes.TrimSpace(first)) != caseFileSchema {
		return nil, fmt.Errorf("%s: a case file is UTF-8 text whose first line is %s, not %.40q", name, caseFileSchema, first)
	}
	var cases []*written
	seen := map[string]bool{} // the names of cases, and of each one's sections
	for _, section := range archive.Files {
		caseName, isCase := strings.CutPrefix(section.Name, "case ")
		if isCase {
			cases = append(cases, newWritten(strings.TrimSuffix(name, caseFileSuffix)+"/"+strings.TrimSpace(caseName)))
		}
		if len(cases) == 0 {
			return nil, fmt.Errorf("%s: the section %q comes before any '-- case NAME --'", name, section.Name)
		}
		w := cases[len(cases)-1]
		key, read := w.id, w.readSettings
		if !isCase {
			key, read = w.id+"\n"+strings.TrimSuffix(section.Name, quotedSuffix), w.readSection
		}
		err := read(section)
		if seen[key] {
			err = fmt.Errorf("there are two sections named %q", section.Name)
		}
		if seen[key] = true; err != nil {
			return nil, fmt.Errorf("case %s: %w", w.id, err)
		}
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s: there is no '-- case NAME --' section", name)
	}
	for _, w := range cases {
		if err := w.validate(); err != nil {
			return nil, fmt.Errorf("case %s: %w", w.id, err)
		}
	}
	return cases, nil
}

func (w *written) readSettings(section txtar.File) error {
	if err := userfile.DecodeTOML(section.Data, w); err != nil {
		return fmt.Errorf("in its settings, %w", err)
	}
	return nil
}

// quotedSuffix ends the name of a section whose lines are Go string literals.
const quotedSuffix = " (quoted)"

func (w *written) readSection(section txtar.File) error {
	name, quoted := strings.CutSuffix(section.Name, quotedSuffix)
	data := []byte{}
	if text := bytes.TrimRight(section.Data, "\n"); len(text) > 0 && !quoted {
		data = slices.Concat(text, []byte("\n"))
	}
	for line := range strings.Lines(string(section.Data)) {
		if line = strings.TrimSpace(line); quoted && line != "" {
			text, err := strconv.Unquote(line)
			if err != nil {
				return fmt.Errorf("in %s, %.60s is not a Go string literal", section.Name, line)
			}
			data = append(data, text...)
		}
	}
	switch {
	case name == "stdout":
		w.stdout = data
	case name == "stderr":
		w.stderr = data
	case name == "tree":
		w.tree = data
	case !fs.ValidPath(name) || name == ".":
		return fmt.Errorf("the file name %q is not a clean relative path", name)
	default:
		w.files = append(w.files, gate.File{Name: name, Data: data})
	}
	return nil
}

var (
	problemForm = regexp.MustCompile(`^(E\d{3} .+:\d+)?$`)
	stoppedForm = regexp.MustCompile(`^((steps|size) \d+)?$`)
)

// validate rejects settings that contradict each other or that nothing would test.
func (w *written) validate() error {
	endings := 0
	for _, set := range []bool{w.Refused != "", w.Error != "", w.Stopped != "", w.Exit != 0, w.Invalid, w.Canonical != nil} {
		if set {
			endings++
		}
	}
	expectsRun := w.stdout != nil || w.stderr != nil || w.tree != nil || w.Check != nil ||
		w.StepsUsed != nil || w.SizeUsed != nil || w.EffectsUsed != nil || w.Subjects != nil
	switch {
	case endings > 1:
		return errors.New("only one of refused, error, stopped, exit, canonical and invalid may be set")
	case !problemForm.MatchString(w.Refused) || !problemForm.MatchString(w.Error):
		return errors.New(`write refused and error as "E403 main.vel:3"`)
	case !stoppedForm.MatchString(w.Stopped):
		return errors.New(`write stopped as "steps 3" or "size 3"`)
	case w.Steps < 0 || w.Size < 0:
		return errors.New("steps and size may not be negative")
	case w.Message != nil && w.Refused == "" && w.Error == "" && !(w.Invalid && w.isBudget()):
		return errors.New("message needs refused, error or an invalid budget")
	case w.isBudget() && (expectsRun || w.Canonical == nil && !w.Invalid):
		return errors.New("a case with no files is a budget, and expects only canonical or invalid")
	case !w.isBudget() && w.Canonical != nil:
		return errors.New("canonical belongs in a case with no files")
	}
	return nil
}
