package corpus

import (
	"maps"
	"math/big"
	"slices"
	"syscall"

	"lockstep/gate"
	"lockstep/internal/sabline/gen"
	"lockstep/protocol"
)

const defaultEntry = "main.vel"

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

// defaults returns what every program is given unless its case says otherwise.
// They are the Sabline project's own, for comparing its runtimes.
func defaults() Input {
	return Input{
		Entry: defaultEntry,
		Args:  []string{"first", "2"},
		Stdin: "1\n2\nthree\n",
		Seed:  big.NewInt(7),
		Steps: 20_000,
		Size:  4 << 20,
	}
}

// frozenTime is the clock of every run, 2027-01-04T08:30:00Z.
const frozenTime = 1799051400

func (g *Input) ownBudget() bool {
	return g.Allow != nil || g.Deny+g.Profile+g.ProfileFile != ""
}

func (g *Input) addSource(path, text string) {
	g.Sources = append(g.Sources, protocol.File{Path: path, Data: []byte(text)})
}

// file returns a file of the case as a host would send it.
func (g *Input) file(name string) protocol.File {
	if i := slices.IndexFunc(g.Sources, func(f protocol.File) bool { return f.Path == name }); i >= 0 {
		return g.Sources[i]
	}
	if i := slices.IndexFunc(g.Files, func(f gate.File) bool { return f.Name == name }); i >= 0 {
		return protocol.File{Path: name, Data: g.Files[i].Data}
	}
	return protocol.File{Path: name, Fault: syscall.ENOENT.Error()}
}

// program returns the entry file's text.
func (g *Input) program() []byte { return g.file(g.Entry).Data }

// budgeted returns a request that has the budget and all that bounds it.
func (g *Input) budgeted(op protocol.Op) Request {
	req := protocol.Request{Op: op, Allow: g.Allow, Deny: g.Deny, Profile: g.Profile, Executor: g.Executor, Home: gate.RootMark + "/home"}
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

func (g *Input) parseTrial() trial {
	req := protocol.Request{Op: protocol.OpParse, Path: g.Entry, Sources: g.Sources}
	return trial{Name: "parse", Request: Request{Request: req}, Stages: []gate.Stage{parsers}}
}

func (g *Input) checkTrial() trial {
	req := protocol.Request{Op: protocol.OpCheck, Path: g.Entry, Sources: g.Sources, ImportRoot: g.ImportRoot, Strict: g.Strict, Audit: true}
	return trial{Name: "check", Request: Request{Request: req}, Stages: []gate.Stage{checks, audits}}
}

func (g *Input) budgetTrial() trial {
	req := g.budgeted(protocol.OpBudget)
	req.Meet, req.Within = g.Meet, g.Within
	stage := replyStage(&req.Request)
	return trial{Name: "budget", Request: req, Stages: []gate.Stage{stage, policies}, Laws: []gate.Law{policyFollowsGrants(stage)}}
}

// runTrial is the run, or the test request, that says how a program ends.
// Confinement is turned off, so nothing in it depends on the kernel.
func (g *Input) runTrial() trial {
	req := g.budgeted(protocol.OpRun)
	req.Path, req.Sources, req.ImportRoot = g.Entry, g.Sources, g.ImportRoot
	req.Args, req.Input, req.Env, req.Answers = g.Args, new(g.Stdin), g.Env, g.Answers
	req.Seed, req.FreezeTime = g.Seed, new(int64(frozenTime))
	req.Steps, req.Size, req.MaxRead, req.Stream = new(g.Steps), new(g.Size), g.MaxRead, true
	req.StopFile, req.RequireConfinement = g.StopFile, g.RequireConfinement
	if !g.OmitConfine {
		req.Confine = new(false)
	}
	if g.Test {
		req.Op = protocol.OpTest
		return trial{Name: "test", Request: req, Stages: []gate.Stage{tests, files}, Laws: []gate.Law{verdictsTally()}, Ending: testsEnding}
	}
	t := trial{
		Name: "run", Request: req,
		Stages: []gate.Stage{runs, calls, files, receipts, streams},
		Laws:   []gate.Law{recordsTally()},
		Ending: ending,
	}
	if !g.OmitConfine {
		t.Laws = append(t.Laws, digestFollowsBudget())
	}
	return t
}

// gateCase returns the case of g's program and files.
func (g *Input) gateCase(id string, trials ...trial) Case {
	trials[0].Request.origin = g
	return Case{ID: id, Program: g.program(), Files: g.Files, OwnBudget: g.ownBudget(), Trials: trials}
}

// InputOf returns a copy of the input that a case was made from, or nil if it
// has none.
func InputOf(c *Case) *Input {
	if len(c.Trials) == 0 || c.Trials[0].Request.origin == nil {
		return nil
	}
	return c.Trials[0].Request.origin.Clone()
}

// Clone returns a copy of g whose lists and environment may be changed. The
// bytes of its files are shared.
func (g *Input) Clone() *Input {
	c := *g
	c.Ceilings, c.Args, c.Answers = slices.Clone(g.Ceilings), slices.Clone(g.Args), slices.Clone(g.Answers)
	c.Files, c.Sources, c.Env = slices.Clone(g.Files), slices.Clone(g.Sources), maps.Clone(g.Env)
	return &c
}

// Case returns the case that holds g to agreement and to every law. An input
// with no entry file is a budget.
func (g *Input) Case(id string) Case {
	if g.file(g.Entry).Fault != "" {
		return g.gateCase(id, roundTrip(*g))
	}
	trials := []trial{g.parseTrial(), g.checkTrial(), g.withRewrites(withReruns(g.runTrial()), gen.Rewrites()...)}
	return g.gateCase(id, slices.Concat(trials, ceilingLaws(*g), g.budgetTrials())...)
}

// budgetTrials asks about a program's budget, unless it is the usual one and has
// no ceiling.
func (g *Input) budgetTrials() []trial {
	if !g.ownBudget() && len(g.Ceilings) == 0 {
		return nil
	}
	return []trial{g.budgetTrial()}
}
