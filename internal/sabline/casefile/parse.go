package casefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/txtar"

	"lockstep/gate"
	"lockstep/internal/sabline/laws"
	"lockstep/internal/sys/userfile"
	"lockstep/protocol"
)

const (
	schema = "lockstep.cases/1"
	suffix = ".txtar"
)

// paddedHead matches the head of a section with blanks after it.
var paddedHead = regexp.MustCompile(`(?m)^(-- .* --)[ \t]+$`)

// tidy returns a case file as txtar needs it, however it was saved.
func tidy(data []byte) []byte {
	var text []byte
	for line := range bytes.Lines(userfile.Clean(data)) {
		if bytes.HasPrefix(line, []byte("-- ")) && !bytes.HasSuffix(line, []byte("--\n")) {
			line = paddedHead.ReplaceAll(line, []byte("$1"))
		}
		text = append(text, line...)
	}
	return text
}

// withoutBlankEnd returns text up to the end of its last line that is not blank.
func withoutBlankEnd(text string) string {
	last := len(strings.TrimRight(text, " \t\n"))
	if last == 0 {
		return ""
	}
	blanks, _, _ := strings.Cut(text[last:], "\n")
	return text[:last+len(blanks)]
}

// Parse reads the cases in a case file. name starts their ids and any error.
func Parse(name string, data []byte) ([]*Written, error) {
	archive := txtar.Parse(tidy(data))
	if first, _, _ := bytes.Cut(bytes.TrimSpace(archive.Comment), []byte("\n")); string(bytes.TrimSpace(first)) != schema {
		return nil, fmt.Errorf("%s: a case file is UTF-8 text whose first line is %s, not %.40q", name, schema, first)
	}
	var cases []*Written
	seen := map[string]bool{} // the names of cases, and of each one's sections
	sections := map[*Written][]txtar.File{}
	for _, section := range archive.Files {
		caseName, isCase := strings.CutPrefix(section.Name, "case ")
		if isCase {
			cases = append(cases, New(strings.TrimSuffix(name, suffix)+"/"+strings.TrimSpace(caseName)))
		}
		if len(cases) == 0 {
			return nil, fmt.Errorf("%s: the section %q comes before any '-- case NAME --'", name, section.Name)
		}
		w := cases[len(cases)-1]
		key, read := w.ID, w.readSettings
		if !isCase {
			key, read = w.ID+"\n"+strings.TrimSuffix(section.Name, quotedSuffix), w.readSection
		}
		err := read(section)
		if seen[key] {
			err = fmt.Errorf("there are two sections named %q", section.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("case %s: %w", w.ID, err)
		}
		seen[key] = true
		sections[w] = append(sections[w], section)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s: there is no '-- case NAME --' section", name)
	}
	for _, w := range cases {
		if err := cmp.Or(w.validate(), checkSpelling(sections[w])); err != nil {
			return nil, fmt.Errorf("case %s: %w", w.ID, err)
		}
	}
	return cases, nil
}

func (w *Written) readSettings(section txtar.File) error {
	if err := userfile.DecodeTOML(section.Data, w); err != nil {
		return fmt.Errorf("in its settings, %w", err)
	}
	return nil
}

// The endings of a section's name that say what it holds.
const (
	quotedSuffix  = " (quoted)" // its lines are Go string literals; this ending comes last
	writtenSuffix = " (written)"
	linkSuffix    = " (link)"
	dirSuffix     = "/"
)

func (w *Written) readSection(section txtar.File) error {
	data, err := contents(section)
	if err != nil {
		return err
	}
	switch name := strings.TrimSuffix(section.Name, quotedSuffix); name {
	case "stdout":
		w.Stdout = data
	case "stderr":
		w.Stderr = data
	case "tree":
		w.tree = data
	case "receipt":
		w.Receipt, err = canonicalObject(name, data)
	case "policy":
		w.policy, err = canonicalObject(name, data)
	case "audit":
		w.audit, err = canonicalObject(name, data)
	default:
		err = w.addFile(name, data)
	}
	return err
}

func contents(section txtar.File) ([]byte, error) {
	data := []byte{}
	if !strings.HasSuffix(section.Name, quotedSuffix) {
		if text := withoutBlankEnd(string(section.Data)); text != "" {
			data = []byte(text + "\n")
		}
		return data, nil
	}
	for line := range strings.Lines(string(section.Data)) {
		if line = strings.TrimSpace(line); line != "" {
			text, err := strconv.Unquote(line)
			if err != nil {
				return nil, fmt.Errorf("in %s, %.60s is not a Go string literal", section.Name, line)
			}
			data = append(data, text...)
		}
	}
	return data, nil
}

func canonicalObject(section string, data []byte) ([]byte, error) {
	canonical, err := protocol.Marshal(jsontext.Value(data))
	if err != nil || canonical[0] != '{' {
		return nil, fmt.Errorf("the %s section is not a JSON object: %v", section, cmp.Or(errors.Unwrap(err), errors.New("it is another value")))
	}
	return canonical, nil
}

func (w *Written) addFile(name string, data []byte) error {
	f := gate.File{Name: name, Data: data}
	list := &w.Files
	if path, ok := strings.CutSuffix(name, writtenSuffix); ok {
		f.Name = path
		list = &w.Wrote
	} else if path, ok := strings.CutSuffix(name, linkSuffix); ok {
		f = gate.File{Name: path, Data: bytes.TrimSpace(data), Type: fs.ModeSymlink}
	} else if path, ok := strings.CutSuffix(name, dirSuffix); ok {
		f = gate.File{Name: path, Type: fs.ModeDir}
	}
	f.Name = strings.TrimPrefix(f.Name, filePrefix)
	if !fs.ValidPath(f.Name) || f.Name == "." {
		return fmt.Errorf("the file name %q is not a clean relative path", f.Name)
	}
	*list = append(*list, f)
	return nil
}

var (
	problemForm = regexp.MustCompile(`^(E\d{3} .+:\d+)?$`)
	stoppedForm = regexp.MustCompile(`^((steps|size) \d+)?$`)
)

// validate rejects settings that contradict each other or that nothing would test.
func (w *Written) validate() error {
	switch {
	case laws.CountTrue(w.Refused != "", w.Error != "", w.Stopped != "", w.Exit != 0, w.Invalid, w.Canonical != nil, w.Agree) > 1:
		return errors.New("only one of refused, error, stopped, exit, canonical, invalid and agree may be set")
	case !problemForm.MatchString(w.Refused) || !problemForm.MatchString(w.Error):
		return errors.New(`write refused and error as "E403 main.vel:3"`)
	case !stoppedForm.MatchString(w.Stopped):
		return errors.New(`write stopped as "steps 3" or "size 3"`)
	case w.Steps < 0 || w.Size < 0:
		return errors.New("steps and size may not be negative")
	case w.Message != nil && w.Refused == "" && w.Error == "" && !w.Invalid:
		return errors.New("message needs refused, error or invalid")
	case w.Fixes != nil && w.Refused == "" && w.Error == "":
		return errors.New("fixes needs refused or error")
	case w.Profile != "" && w.ProfileFile != "":
		return errors.New("only one of profile and profile_file may be set")
	case !slices.Contains([]protocol.Level{"", protocol.LevelPartial, protocol.LevelFull}, w.RequireConfinement):
		return errors.New(`require_confinement is "partial" or "full"`)
	case w.RequireConfinement != "" && w.OmitConfine:
		return errors.New("only one of require_confinement and omit_confine may be set")
	case !w.Test && (w.Tests != nil || w.Messages != nil):
		return errors.New("tests and messages need test = true")
	case w.Test && (w.Receipt != nil || w.Events != nil || w.EffectsUsed != nil || w.Subjects != nil):
		return errors.New("tests have no receipt, events, effects_used or subjects")
	case w.Agree && (w.Outside != "" || w.policy != nil || w.ProfileName != nil || !reflect.ValueOf(w.ofProgram).IsZero()):
		return errors.New("a case that has expectations may not set agree")
	case w.Agree:
	case w.IsBudget() && !reflect.ValueOf(w.ofProgram).IsZero():
		return errors.New("a budget has no run, so it expects only canonical, outside, policy, profile_name, invalid and message")
	case !w.IsBudget() && (w.Meet != nil || w.Within != nil || w.Outside != ""):
		return errors.New("meet, within and outside belong to a budget, which expects canonical")
	case !w.IsBudget() && len(w.Files) == 0:
		return errors.New("it needs a program, or canonical or invalid to be a budget")
	}
	return nil
}
