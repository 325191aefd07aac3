package casefile

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"lockstep/gate"
	"lockstep/internal/sabline/side"
	"lockstep/protocol"
)

// Format returns a case file with one case, of the given name, that holds in to
// agreement and the laws. It expects nothing else: what a side did is no
// expectation. comment goes at its head.
func Format(in *side.Input, name, comment string) ([]byte, error) {
	if filepath.IsAbs(in.Entry) { // a lone program, which was read where it lay
		in = in.Clone()
		in.Entry, in.Sources[0].Path = side.DefaultEntry, side.DefaultEntry
	}
	// TOML cannot hold invalid UTF-8. Nor can a request, so mend it as that would.
	var mended side.Input
	encoded, err := protocol.Marshal(in)
	if err = cmp.Or(err, json.Unmarshal(encoded, &mended)); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	fmt.Fprintln(&text, schema)
	for line := range strings.Lines(strings.ToValidUTF8(strings.TrimSpace(comment), "\uFFFD") + "\n") {
		fmt.Fprint(&text, "# ", line) // so that it cannot be a section's head
	}
	fmt.Fprintf(&text, "\n-- case %s --\nagree = true\n", name)
	settings := toml.NewEncoder(&text).SetTablesInline(true)
	fields, usual := reflect.ValueOf(mended), reflect.ValueOf(side.Defaults())
	for field, value := range fields.Fields() {
		key, usual := field.Tag.Get("toml"), usual.FieldByIndex(field.Index)
		if key == "-" || reflect.DeepEqual(value.Interface(), usual.Interface()) || isEmpty(value) && isEmpty(usual) {
			continue
		}
		if err := settings.Encode(map[string]any{key: value.Interface()}); err != nil {
			return nil, err
		}
	}
	file := text.Bytes()

	var all []gate.File
	for _, f := range in.Sources {
		if f.Fault == "" {
			all = append(all, gate.File{Name: f.Path, Data: f.Data})
		}
	}
	all = append(all, in.Files...)
	for i, f := range all {
		if !slices.ContainsFunc(all[:i], func(earlier gate.File) bool { return earlier.Name == f.Name }) {
			file = appendSection(file, f)
		}
	}
	_, err = Parse(name, file)
	return file, err
}

func isEmpty(v reflect.Value) bool {
	return (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}

func appendSection(text []byte, f gate.File) []byte {
	if f.Type == 0 && isDoubtful(f.Name) {
		f.Name = filePrefix + f.Name
	}
	switch data := string(f.Data); {
	case f.Type == fs.ModeDir:
		return fmt.Appendf(text, "-- %s%s --\n", f.Name, dirSuffix)
	case f.Type == fs.ModeSymlink:
		return fmt.Appendf(text, "-- %s%s --\n%s\n", f.Name, linkSuffix, data)
	case data == "" || survivesAsIs(data):
		return fmt.Appendf(text, "-- %s --\n%s", f.Name, data)
	}
	text = fmt.Appendf(text, "-- %s%s --\n", f.Name, quotedSuffix)
	for line := range bytes.Lines(f.Data) {
		text = fmt.Appendf(text, "%q\n", line)
	}
	return text
}

// survivesAsIs reports whether a section of this text reads back the same, and
// is safe to show.
func survivesAsIs(text string) bool {
	unsafe := func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unsafe) && !strings.Contains("\n"+text, "\n-- ") &&
		withoutBlankEnd(text)+"\n" == text && text != "\n"
}
