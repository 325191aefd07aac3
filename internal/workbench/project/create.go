package project

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"text/template"

	"github.com/pelletier/go-toml/v2"
)

//go:embed gate.toml.tmpl
var starter string

// Create writes a commented gate.toml for two commands and their cases, and
// returns its project. It leaves no file that cannot be loaded, and replaces none.
func Create(path, left, right string, cases []string) (*Project, error) {
	p := &Project{Left: Side{Command: left}, Right: Side{Command: right}, Cases: cases}
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if p.Plain() && len(cases) == 0 {
		p.Cases = []string{"cases"}
	}
	var text bytes.Buffer
	t := template.Must(template.New(path).Funcs(template.FuncMap{"setting": setting}).Parse(starter))
	if err := t.Execute(&text, p); err != nil {
		return nil, err
	}

	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("there is a %s already; edit it, or remove it first", path)
	} else if err != nil {
		return nil, err
	}
	_, err = f.Write(text.Bytes())
	if err = errors.Join(err, f.Close()); err == nil {
		p, err = Load(path)
	}
	if err != nil {
		os.Remove(path)
	}
	return p, err
}

// setting returns a line of TOML, without its line feed.
func setting(key string, value any) (string, error) {
	line, err := toml.Marshal(map[string]any{key: value})
	return string(bytes.TrimSpace(line)), err
}
