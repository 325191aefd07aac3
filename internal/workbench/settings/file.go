package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/cmdline"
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

// A file is a gate.toml as it is written.
type file struct {
	Schema string `toml:"schema"`

	Cases   []string `toml:"cases"`
	Exclude []string `toml:"exclude"`
	Support []string `toml:"support"`
	Stdin   string   `toml:"stdin"`
	Split   *struct {
		Pattern string `toml:"pattern"`
	} `toml:"split"`

	Left  *Side  `toml:"left"`
	Right *Side  `toml:"right"`
	Sides []Side `toml:"side"`

	Args      []string          `toml:"args"`
	Env       map[string]string `toml:"env"`
	Timeout   duration          `toml:"timeout"`
	MaxOutput userfile.Size     `toml:"max_output"`
	MaxMemory userfile.Size     `toml:"max_memory"`
	Sandbox   bool              `toml:"sandbox"`
	Writable  []string          `toml:"writable"`

	LeastFinished percentage `toml:"least_finished"`
	Streams       streams    `toml:"streams"`
	Masks         []mask     `toml:"mask"`
	Overrides     []override `toml:"override"`

	Fuzz   fuzzTable `toml:"fuzz"`
	Mutate Mutate    `toml:"mutate"`
}

type streams struct {
	Stdout    textPolicy   `toml:"stdout"`
	Stderr    textPolicy   `toml:"stderr"`
	Status    statusPolicy `toml:"status"`
	Files     filesPolicy  `toml:"files"`
	Tolerance *float64     `toml:"tolerance"`
	Normalize *string      `toml:"normalize"`
}

type mask struct {
	Name    string   `toml:"name"`
	Pattern pattern  `toml:"pattern"`
	Streams []stream `toml:"streams"`
}

func (f *file) fill(s *Settings) error {
	for _, fill := range []func(*Settings) error{f.fillCases, f.fillSides, f.fillRunning, f.fillAgreement, f.fillMasks, f.fillMutate} {
		if err := fill(s); err != nil {
			return err
		}
	}
	return f.Fuzz.fill(s)
}

func (f *file) fillCases(s *Settings) error {
	s.Cases = f.Cases
	s.Exclude = f.Exclude
	s.Support = f.Support
	s.Stdin = f.Stdin
	if f.Split != nil {
		s.Split = f.Split.Pattern
		if s.Split == "" {
			return errors.New("split needs a pattern")
		}
	}
	return nil
}

func (f *file) fillSides(s *Settings) error {
	s.Listed = len(f.Sides) > 0
	switch {
	case !s.Listed:
		s.Sides = []Side{*cmp.Or(f.Left, new(Side)), *cmp.Or(f.Right, new(Side))}
	case f.Left != nil || f.Right != nil:
		return errors.New("give the sides as [left] and [right], or each as a [[side]], but not both ways")
	case len(f.Sides) == 1:
		return errors.New("there is only one [[side]], and it takes two to compare")
	default:
		s.Sides = f.Sides
	}
	for _, side := range s.Sides {
		if side.Expected != "" {
			s.writtenExpected = append(s.writtenExpected, side.Expected)
		}
	}
	return nil
}

func (f *file) fillRunning(s *Settings) (err error) {
	if f.MaxOutput < 0 || f.MaxMemory < 0 {
		return errors.New("max_output and max_memory are sizes, and may not be negative")
	}
	s.MaxOutput = int(f.MaxOutput)
	s.MaxMemory = int(f.MaxMemory)
	s.Timeout = f.Timeout.Duration
	s.Args = f.Args
	s.Sandbox = f.Sandbox
	s.Writable = f.Writable
	if _, err := s.WritablePaths(); err != nil {
		return err
	}
	s.Env, err = environment(f.Env)
	return err
}

// environment returns variables as NAME=VALUE, in order of name.
func environment(variables map[string]string) (env []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if name == "" || strings.Contains(name, "=") {
			return nil, fmt.Errorf("env: %q cannot be a variable's name", name)
		}
		env = append(env, name+"="+variables[name])
	}
	return env, nil
}

func (f *file) fillAgreement(s *Settings) error {
	s.LeastFinished = f.LeastFinished.value
	s.Policies = f.Streams.policies()
	s.Tolerance = *cmp.Or(f.Streams.Tolerance, new(0.0))
	s.Normalize = *cmp.Or(f.Streams.Normalize, new(""))
	for i, written := range f.Overrides {
		o, err := written.read()
		if err != nil {
			return fmt.Errorf("override %d: %w", i+1, err)
		}
		s.Overrides = append(s.Overrides, o)
	}
	_, err := s.Matcher()
	return cmp.Or(err, f.Streams.check())
}

// policies returns those that are set.
func (w streams) policies() map[gate.Stage]gate.Policy {
	policies := map[gate.Stage]gate.Policy{
		plain.Stdout: w.Stdout.Policy,
		plain.Stderr: w.Stderr.Policy,
		plain.Status: w.Status.Policy,
		plain.Files:  w.Files.Policy,
	}
	maps.DeleteFunc(policies, func(_ gate.Stage, policy gate.Policy) bool { return policy == "" })
	return policies
}

func (w streams) check() error {
	if t := w.Tolerance; t != nil && !(0 <= *t && *t < 1) {
		return fmt.Errorf("streams.tolerance: %v is not a fraction from 0 to below 1, such as 1e-12", *t)
	}
	if w.Normalize != nil && *w.Normalize != "" {
		if _, err := cmdline.Split(*w.Normalize); err != nil {
			return fmt.Errorf("streams.normalize: %w", err)
		}
	}
	return nil
}

func (f *file) fillMasks(s *Settings) error {
	stages := []gate.Stage{plain.Stdout, plain.Stderr}
	if s.ComparesFiles() {
		stages = append(stages, plain.Files)
	}
	for i, m := range f.Masks {
		if m.Name == "" || m.Pattern.Regexp == nil {
			return fmt.Errorf("mask %d needs a name and a pattern", i+1)
		}
		for _, stage := range stages {
			if len(m.Streams) == 0 || slices.Contains(m.Streams, stream{stage}) {
				s.Masks = append(s.Masks, gate.Mask{Name: m.Name, Stage: stage, Pattern: m.Pattern.Regexp})
			}
		}
	}
	return nil
}
