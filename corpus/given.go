package corpus

import (
	"math/big"
	"slices"
	"syscall"

	"lockstep/gate"
	"lockstep/protocol"
)

const defaultEntry = "main.vel"

// given is what a case gives its requests, under the names that case files use.
type given struct {
	Entry      string `toml:"entry"`
	ImportRoot string `toml:"import_root"`
	Strict     bool   `toml:"strict"`

	Allow       *string  `toml:"allow"`
	Deny        string   `toml:"deny"`
	Profile     string   `toml:"profile"`
	ProfileFile string   `toml:"profile_file"`
	Manifest    string   `toml:"manifest"`
	Ceilings    []string `toml:"ceilings"`
	Meet        *string  `toml:"meet"`
	Within      *string  `toml:"within"`

	Args    []string          `toml:"args"`
	Input   string            `toml:"input"`
	Env     map[string]string `toml:"env"`
	Seed    *big.Int          `toml:"seed"`
	Answers []protocol.Answer `toml:"answers"`

	Steps   int64  `toml:"steps"`
	Size    int64  `toml:"size"`
	MaxRead *int64 `toml:"max_read"`

	// files are laid out on disk, and sources travel in the request alone.
	files   []gate.File
	sources []protocol.File
}

// defaults returns what every program is given unless its case says otherwise.
// They are the Sabline project's own, for comparing its runtimes.
func defaults() given {
	return given{
		Entry: defaultEntry,
		Args:  []string{"first", "2"},
		Input: "1\n2\nthree\n",
		Seed:  big.NewInt(7),
		Steps: 20_000,
		Size:  4 << 20,
	}
}

// frozenTime is the clock of every run, 2027-01-04T08:30:00Z.
const frozenTime = 1799051400

func (g *given) ownBudget() bool {
	return g.Allow != nil || g.Deny+g.Profile+g.ProfileFile != ""
}

func (g *given) addSource(path, text string) {
	g.sources = append(g.sources, protocol.File{Path: path, Data: []byte(text)})
}

// file returns a file of the case as a host would send it.
func (g *given) file(name string) protocol.File {
	if i := slices.IndexFunc(g.sources, func(f protocol.File) bool { return f.Path == name }); i >= 0 {
		return g.sources[i]
	}
	if i := slices.IndexFunc(g.files, func(f gate.File) bool { return f.Name == name }); i >= 0 {
		return protocol.File{Path: name, Data: g.files[i].Data}
	}
	return protocol.File{Path: name, Fault: syscall.ENOENT.Error()}
}

// program returns the entry file's text.
func (g *given) program() []byte { return g.file(g.Entry).Data }

// policy returns a request that has the budget and all that bounds it.
func (g *given) policy(op protocol.Op) Request {
	req := protocol.Request{Op: op, Allow: g.Allow, Deny: g.Deny, Profile: g.Profile, Home: gate.RootMark + "/home"}
	if g.ProfileFile != "" {
		req.ProfileFile = new(g.file(g.ProfileFile))
	}
	if g.Manifest != "" {
		req.Manifest = new(g.file(g.Manifest))
	}
	for _, name := range g.Ceilings {
		req.Ceilings = append(req.Ceilings, g.file(name))
	}
	return Request{Request: req}
}

func (g *given) parseTrial() trial {
	req := protocol.Request{Op: protocol.OpParse, Path: g.Entry, Sources: g.sources}
	return trial{Name: "parse", Request: Request{Request: req}, Stages: []gate.Stage{parsers}}
}

func (g *given) checkTrial() trial {
	req := protocol.Request{Op: protocol.OpCheck, Path: g.Entry, Sources: g.sources, ImportRoot: g.ImportRoot, Strict: g.Strict, Audit: true}
	return trial{Name: "check", Request: Request{Request: req}, Stages: []gate.Stage{checks, audits}}
}

func (g *given) budgetTrial() trial {
	req := g.policy(protocol.OpBudget)
	req.Meet, req.Within = g.Meet, g.Within
	return trial{Name: "budget", Request: req, Stages: []gate.Stage{replyStage(&req.Request)}}
}

// runTrial is the run that says how a program ends.
func (g *given) runTrial() trial {
	req := g.policy(protocol.OpRun)
	req.Path, req.Sources, req.ImportRoot = g.Entry, g.sources, g.ImportRoot
	req.Args, req.Input, req.Env, req.Answers = g.Args, new(g.Input), g.Env, g.Answers
	req.Seed, req.FreezeTime = g.Seed, new(int64(frozenTime))
	req.Steps, req.Size, req.MaxRead, req.Stream = new(g.Steps), new(g.Size), g.MaxRead, true
	return trial{
		Name: "run", Request: req,
		Stages: []gate.Stage{runs, calls, files, receipts, streams},
		Laws:   []gate.Law{recordsTally()},
		Ending: ending,
	}
}

// gateCase returns the case of g's program and files.
func (g *given) gateCase(id string, trials ...trial) Case {
	return Case{ID: id, Program: g.program(), Files: g.files, OwnBudget: g.ownBudget(), Trials: trials}
}
