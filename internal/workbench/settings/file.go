package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/userfile"
	"lockstep/plain"
)

const (
	// FileName is the name of the file that describes a project.
	FileName = "gate.toml"
	// Schema is the version of its format.
	Schema = "lockstep.gate/1"
)

// Find returns the settings in dir's gate.toml, or else those of the built-in pair.
func Find(dir string) (*Settings, error) {
	path := filepath.Join(dir, FileName)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return Load(path)
	}
	dir, err := filepath.Abs(dir)
	return Default(dir), err
}

// Open returns the settings in the file at path, or if that is "" those of the
// working directory.
func Open(path string) (*Settings, error) {
	if path == "" {
		return Find(".")
	}
	return Load(path)
}

// Load reads a gate.toml.
func Load(path string) (*Settings, error) {
	data, err := userfile.Read(path, userfile.MaxSettings)
	if err != nil {
		return nil, err
	}
	return parse(path, data)
}

// parse returns the settings that data would give as the file at path.
func parse(path string, data []byte) (_ *Settings, err error) {
	s := &Settings{Path: path}
	if s.Dir, err = filepath.Abs(filepath.Dir(path)); err != nil {
		return nil, err
	}
	f := file{Timeout: duration{gate.DefaultTimeout}}
	if err = userfile.DecodeVersioned(data, Schema, &f); err == nil {
		err = f.fill(s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// A file is a gate.toml as it is written. Values that can be wrong have types
// that check themselves, so that the error has its line.
type file struct {
	Schema    string            `toml:"schema"`
	Cases     []string          `toml:"cases"`
	Args      []string          `toml:"args"`
	Timeout   duration          `toml:"timeout"`
	MaxOutput int               `toml:"max_output"`
	MaxMemory int               `toml:"max_memory"`
	Env       map[string]string `toml:"env"`
	Left      Side              `toml:"left"`
	Right     Side              `toml:"right"`
	Streams   struct {
		Stdout policy `toml:"stdout"`
		Stderr policy `toml:"stderr"`
		Status policy `toml:"status"`
	} `toml:"streams"`
	Masks []mask `toml:"mask"`
	Fuzz  struct {
		Generator string `toml:"generator"`
	} `toml:"fuzz"`
}

type mask struct {
	Name    string   `toml:"name"`
	Pattern pattern  `toml:"pattern"`
	Streams []stream `toml:"streams"`
}

func (f *file) fill(s *Settings) error {
	s.Sides = []Side{f.Left, f.Right}
	s.Cases = f.Cases
	s.Args = f.Args
	s.Timeout = f.Timeout.Duration
	s.MaxOutput = f.MaxOutput
	s.MaxMemory = f.MaxMemory
	s.Generator = f.Fuzz.Generator
	if f.MaxOutput < 0 || f.MaxMemory < 0 {
		return errors.New("max_output and max_memory are numbers of bytes, and may not be negative")
	}
	for _, name := range slices.Sorted(maps.Keys(f.Env)) {
		if name == "" || strings.Contains(name, "=") {
			return fmt.Errorf("env: %q cannot be a variable's name", name)
		}
		s.Env = append(s.Env, name+"="+f.Env[name])
	}

	s.Policies = map[gate.Stage]gate.Policy{
		plain.Stdout: f.Streams.Stdout.Policy,
		plain.Stderr: f.Streams.Stderr.Policy,
		plain.Status: f.Streams.Status.Policy,
	}
	maps.DeleteFunc(s.Policies, func(_ gate.Stage, policy gate.Policy) bool { return policy == "" })
	if status := s.Policies[plain.Status]; status == gate.SortedLines || status == gate.Presence {
		return fmt.Errorf("streams: the status is a number, so it is %s or %s", gate.Exact, gate.Ignored)
	}

	for i, m := range f.Masks {
		if m.Name == "" || m.Pattern.Regexp == nil {
			return fmt.Errorf("mask %d needs a name and a pattern", i+1)
		}
		for _, stage := range []gate.Stage{plain.Stdout, plain.Stderr} {
			if len(m.Streams) == 0 || slices.Contains(m.Streams, stream{stage}) {
				s.Masks = append(s.Masks, gate.Mask{Name: m.Name, Stage: stage, Pattern: m.Pattern.Regexp})
			}
		}
	}
	return nil
}

type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration <= 0 {
		return fmt.Errorf(`%q is not a length of time, such as "10s"`, text)
	}
	return nil
}

// In a pattern, ^ and $ match at each line.
type pattern struct{ *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	if _, err = regexp.Compile(string(text)); err == nil { // so that the error quotes what was written
		p.Regexp, err = regexp.Compile("(?m)" + string(text))
	}
	return err
}

type policy struct{ gate.Policy }

func (p *policy) UnmarshalText(text []byte) error {
	return choose(&p.Policy, text, gate.Exact, gate.SortedLines, gate.Presence, gate.Ignored)
}

type stream struct{ gate.Stage }

func (s *stream) UnmarshalText(text []byte) error {
	return choose(&s.Stage, text, plain.Stdout, plain.Stderr)
}

func choose[S ~string](chosen *S, text []byte, choices ...S) error {
	*chosen = S(text)
	if !slices.Contains(choices, *chosen) {
		return fmt.Errorf("%q is not one of %s", text, List(choices))
	}
	return nil
}
