package settings

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"text/template"

	"github.com/pelletier/go-toml/v2"

	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/sandbox"
)

//go:embed gate.toml.tmpl
var starterTemplate string

// A Starter is what a new gate.toml says.
type Starter struct {
	Left, Right string // the commands, if they are known
	Cases       []string
	// Protocol says that the comments are for sides that speak the exec protocol.
	Protocol bool
}

// Create writes a commented gate.toml, and returns its settings. It leaves no
// file that cannot be loaded, and replaces none.
func Create(path string, starter Starter) (*Settings, error) {
	var text bytes.Buffer
	funcs := template.FuncMap{"setting": setting, "hasSandbox": func() bool { return sandbox.Available() == nil }}
	t := template.Must(template.New(path).Funcs(funcs).Parse(starterTemplate))
	if err := t.Execute(&text, starter); err != nil {
		return nil, err
	}

	s, err := parse(path, text.Bytes())
	if err != nil {
		return nil, err
	}
	err = atomicfile.Create(path, text.Bytes())
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("there is a %s already; edit it, or remove it first", path)
	}
	return s, err
}

// setting returns a line of TOML, without its line feed.
func setting(key string, value any) (string, error) {
	line, err := toml.Marshal(map[string]any{key: value})
	return string(bytes.TrimSpace(line)), err
}
