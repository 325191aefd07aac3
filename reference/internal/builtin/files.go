package builtin

import (
	"os"
	"strings"
	"unicode/utf8"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/guard"
	"lockstep/reference/internal/meter"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var files = []*Builtin{
	fileReader("read_file", guard.Read, types.Text),
	{Name: "write_file", Effect: "fs", Forms: []Form{takes(types.Text, anyT)}, Run: writeFile},
	{Name: "file_exists", Effect: "fs", Forms: []Form{takes(types.Text).gives(types.Bool)}, Run: fileExists},
}

func hasNUL(path string) bool { return strings.Contains(path, "\x00") }

func fileReader(name string, access guard.Access, result types.Type) *Builtin {
	run := func(c Call, args Args) (value.Value, error) {
		path := args.text(0)
		if hasNUL(path) {
			return nil, failure(lang.CannotRead(path, lang.CauseNUL))
		}
		resolved, err := c.Guard.File(c.Site, access, path)
		if err != nil {
			return nil, err
		}
		return c.readText(path, resolved)
	}
	return &Builtin{Name: name, Effect: "fs", CanFail: true, Forms: []Form{takes(types.Text).gives(result)}, Run: run}
}

// longestFile is the most bytes that can come to one Text, if all are CR LF.
const longestFile = 2 * meter.MaxText

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readText reads a file that the guard has permitted. Its size is tested again
// once it is read, since a pipe or a device tells none beforehand.
func (c Call) readText(path, resolved string) (value.Value, error) {
	if info, err := os.Stat(resolved); err == nil && !info.IsDir() {
		if err := c.Guard.FileSize(c.Site, path, info.Size()); err != nil {
			return nil, err
		}
	}
	file := protocol.ReadFile(resolved, min(c.Guard.MaxRead(), longestFile))
	switch err := c.Guard.FileSize(c.Site, path, int64(len(file.Data))); {
	case err != nil:
		return nil, err
	case file.Fault != "":
		return nil, failure(lang.CannotRead(path, file.Fault))
	case int64(len(file.Data)) > longestFile:
		return nil, c.Meter.Fits(len(file.Data))
	case !utf8.Valid(file.Data):
		return nil, failure(lang.CannotRead(path, lang.CauseNotUTF8))
	}
	text := lineEnds.Replace(string(file.Data))
	return value.NewText(text), c.Meter.Fits(len(text))
}

func writeFile(c Call, args Args) (value.Value, error) {
	path := args.text(0)
	if hasNUL(path) {
		return nil, problem.New(lang.CannotWrite(path, lang.CauseNUL))
	}
	resolved, err := c.Guard.File(c.Site, guard.Write, path)
	if err != nil {
		return nil, err
	}
	text, err := c.Meter.WriteApart(args[1])
	if err != nil {
		return nil, err
	}
	if c.Guard.IsCeiling(resolved) {
		return nil, problem.New(lang.CannotWrite(path, lang.CauseCeiling))
	}
	if err := os.WriteFile(resolved, []byte(text), 0o666); err != nil {
		return nil, problem.New(lang.CannotWrite(path, protocol.Fault(err)))
	}
	return nil, nil
}

func fileExists(c Call, args Args) (value.Value, error) {
	if hasNUL(args.text(0)) {
		return value.Bool(false), nil
	}
	resolved, err := c.Guard.File(c.Site, guard.Probe, args.text(0))
	if err != nil {
		return nil, err
	}
	_, err = os.Stat(resolved)
	return value.Bool(err == nil), nil
}
