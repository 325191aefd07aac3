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
)

//go:embed gate.toml.tmpl
var starterTemplate string

// A Starter is what a new gate.toml says.
type Starter struct {
	// Commands are those of the sides, or "" where one is not known. There are two,
	// unless Listed says that they are written as a list.
	Commands []string
	Listed   bool
	// Expected, if set, is the template of one more side in the list.
	Expected string
	Cases    []string
	Stdin    string
	Sandbox  bool
	// Protocol says that the comments are for sides that speak the exec protocol.
	Protocol bool
}

// Create writes a commented gate.toml, and returns its settings. It leaves no
// file that cannot be loaded, and replaces none.
func Create(path string, starter Starter) (*Settings, error) {
	var text bytes.Buffer
	t := template.Must(template.New(path).Funcs(template.FuncMap{"setting": setting}).Parse(starterTemplate))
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
