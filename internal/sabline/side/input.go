package side

import (
	"maps"
	"math/big"
	"slices"
	"syscall"

	"lockstep/gate"
	"lockstep/protocol"
)

// DefaultEntry is the entry file of a case that names none.
const DefaultEntry = "main.vel"

// An Input is a program, or a budget, with all that its case gives it and
// nothing that the case expects. Its fields are settings of docs/sabline/cases.md.
type Input struct {
	Entry      string `toml:"entry"`
	ImportRoot string `toml:"import_root"`
	Strict     bool   `toml:"strict"`
	Test       bool   `toml:"test"`

	Allow       *string  `toml:"allow"`
	Deny        string   `toml:"deny"`
	Profile     string   `toml:"profile"`
	ProfileFile string   `toml:"profile_file"`
	Manifest    string   `toml:"manifest"`
	Executor    bool     `toml:"executor"`
	Ceilings    []string `toml:"ceilings"`
	Meet        *string  `toml:"meet"`
	Within      *string  `toml:"within"`

	Args    []string          `toml:"args"`
	Stdin   string            `toml:"input"`
	Env     map[string]string `toml:"env"`
	Seed    *big.Int          `toml:"seed"`
	Answers []protocol.Answer `toml:"answers"`

	Steps   int64  `toml:"steps"`
	Size    int64  `toml:"size"`
	MaxRead *int64 `toml:"max_read"`

	StopFile           string         `toml:"stop_file"`
	OmitConfine        bool           `toml:"omit_confine"`
	RequireConfinement protocol.Level `toml:"require_confinement"`

	// Files are laid out on disk, and Sources travel in the request alone.
	Files   []gate.File     `toml:"-"`
	Sources []protocol.File `toml:"-"`
}

// Defaults returns what every program is given unless its case says otherwise.
// They are the Sabline project's own, for comparing its runtimes.
func Defaults() Input {
	return Input{
		Entry: DefaultEntry,
		Args:  []string{"first", "2"},
		Stdin: "1\n2\nthree\n",
		Seed:  big.NewInt(7),
		Steps: 20_000,
		Size:  4 << 20,
	}
}

// Budget returns the input of a budget request.
func Budget(allow string, meet, within *string) *Input {
	in := Defaults()
	in.Allow, in.Meet, in.Within = &allow, meet, within
	return &in
}

// HasOwnBudget reports whether in chooses what its program may do.
func (in *Input) HasOwnBudget() bool {
	return in.Allow != nil || in.Deny+in.Profile+in.ProfileFile != ""
}

// AddSource adds a file that travels in the request.
func (in *Input) AddSource(path, text string) {
	in.Sources = append(in.Sources, protocol.File{Path: path, Data: []byte(text)})
}

// File returns a file of the case as a host would send it.
func (in *Input) File(name string) protocol.File {
	if i := slices.IndexFunc(in.Sources, func(f protocol.File) bool { return f.Path == name }); i >= 0 {
		return in.Sources[i]
	}
	if i := slices.IndexFunc(in.Files, func(f gate.File) bool { return f.Name == name }); i >= 0 {
		return protocol.File{Path: name, Data: in.Files[i].Data}
	}
	return protocol.File{Path: name, Fault: syscall.ENOENT.Error()}
}

// Program returns the entry file's text.
func (in *Input) Program() []byte { return in.File(in.Entry).Data }

// Case returns the case that puts trials to in's program and files. There must be
// at least one.
func (in *Input) Case(id string, trials ...Trial) Case {
	trials[0].Request.origin = in
	return Case{ID: id, Program: in.Program(), Files: in.Files, OwnBudget: in.HasOwnBudget(), Trials: trials}
}

// InputOf returns a copy of the input that a case was made from, or nil if it
// has none.
func InputOf(c *Case) *Input {
	if len(c.Trials) == 0 || c.Trials[0].Request.origin == nil {
		return nil
	}
	return c.Trials[0].Request.origin.Clone()
}

// Clone returns a copy of in whose lists and environment may be changed. The
// bytes of its files are shared.
func (in *Input) Clone() *Input {
	c := *in
	c.Ceilings, c.Args, c.Answers = slices.Clone(in.Ceilings), slices.Clone(in.Args), slices.Clone(in.Answers)
	c.Files, c.Sources, c.Env = slices.Clone(in.Files), slices.Clone(in.Sources), maps.Clone(in.Env)
	return &c
}
