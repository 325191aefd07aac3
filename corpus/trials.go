package corpus

import (
	"math/big"

	"lockstep/gate"
	"lockstep/protocol"
)

const defaultEntry = "main.vel"

// given is what a program is given, under the names that case files use.
type given struct {
	Entry string   `toml:"entry"`
	Allow *string  `toml:"allow"`
	Deny  string   `toml:"deny"`
	Args  []string `toml:"args"`
	Input string   `toml:"input"`
	Steps int64    `toml:"steps"`
	Size  int64    `toml:"size"`

	// sources travel in the request and are not on disk.
	sources []protocol.File
}

// defaults returns what every program is given unless its case says otherwise.
// They are the Sabline project's own, for comparing its runtimes.
func defaults() given {
	return given{
		Entry: defaultEntry,
		Args:  []string{"first", "2"},
		Input: "1\n2\nthree\n",
		Steps: 20_000,
		Size:  4 << 20,
	}
}

func (g given) ownBudget() bool { return g.Allow != nil || g.Deny != "" }

func (g given) parseTrial() trial {
	return trial{
		Name:    "parse",
		Request: protocol.Request{Op: protocol.OpParse, Path: g.Entry, Sources: g.sources},
		Stages:  []gate.Stage{parsers},
	}
}

func (g given) checkTrial() trial {
	return trial{
		Name:    "check",
		Request: protocol.Request{Op: protocol.OpCheck, Path: g.Entry, Sources: g.sources},
		Stages:  []gate.Stage{checks},
	}
}

func (g given) budgetTrial() trial {
	return trial{
		Name:    "budget",
		Request: protocol.Request{Op: protocol.OpBudget, Allow: g.Allow, Deny: g.Deny},
		Stages:  []gate.Stage{budgets},
	}
}

// Every run has this seed and this clock, 2027-01-04T08:30:00Z.
const (
	seed       = 7
	frozenTime = 1799051400
)

// runTrial is the run that says how a program ends.
func (g given) runTrial() trial {
	return trial{
		Name: "run",
		Request: protocol.Request{
			Op: protocol.OpRun, Path: g.Entry, Sources: g.sources,
			Allow: g.Allow, Deny: g.Deny,
			Args: g.Args, Input: &g.Input,
			Seed: big.NewInt(seed), FreezeTime: new(int64(frozenTime)),
			Steps: &g.Steps, Size: &g.Size, Stream: true,
		},
		Stages: []gate.Stage{runs, receipts, streams},
		Laws:   []gate.Law{recordsTally()},
		Ending: ending,
	}
}

// trials are the three that every program gets.
func (g given) trials() []trial {
	return []trial{g.parseTrial(), g.checkTrial(), g.runTrial()}
}

// withReruns makes a run that the limits did not stop go on to the trials of
// [reruns].
func withReruns(t trial) trial {
	t.Then = func(seen gate.Observation) []trial { return reruns(t.Request, seen) }
	return t
}
