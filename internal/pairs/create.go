package pairs

import (
	"path/filepath"
	"slices"

	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sys/sandbox"
	"lockstep/internal/workbench/casefiles"
	"lockstep/internal/workbench/commands"
	"lockstep/internal/workbench/settings"
)

// Create writes a gate.toml, as [settings.Create] does, if the commands are valid.
// given has the commands and the cases. For plain commands, the rest is proposed from
// the files that lie there, and found says what those were.
func Create(path string, given settings.Starter) (s *settings.Settings, found casefiles.Proposal, err error) {
	starter := given
	hasPlaceholder := commands.Claims(sidesOf(given))
	if hasPlaceholder && len(given.Cases) == 0 {
		starter.Cases = []string{"cases"}
	}
	if found, err = casefiles.Propose(filepath.Dir(path), starter.Cases); err != nil {
		return nil, found, err
	}
	known := slices.DeleteFunc(slices.Clone(given.Commands), func(command string) bool { return command == "" })
	// A lone command with no {} is a third runtime, unless there is output to hold it to.
	mayBePlain := found.Files > 0 && (len(known) != 1 || found.Expected != "")
	if hasPlaceholder || mayBePlain && !slices.ContainsFunc(given.Cases, casefile.Exists) {
		if !hasPlaceholder && len(known) > 0 {
			found.Stdin, found.WithStdin = "{path}", found.Files
		}
		adopt(&starter, found, known)
	} else {
		starter.Protocol = len(known) > 0
		found = casefiles.Proposal{}
	}
	if len(known) > 0 {
		if err := Of(sidesOf(starter)).Validate(); err != nil {
			return nil, found, err
		}
	}
	s, err = settings.Create(path, starter)
	return s, found, err
}

// adopt fills in the starter of plain commands, of which some are known.
func adopt(starter *settings.Starter, found casefiles.Proposal, known []string) {
	starter.Cases = found.Cases
	starter.Stdin = found.Stdin
	starter.Expected = found.Expected
	starter.Sandbox = sandbox.Available() == nil
	if found.Expected == "" {
		return
	}
	starter.Listed = true
	starter.Commands = known
	if len(known) == 0 {
		starter.Commands = []string{""}
	}
}

// sidesOf returns as much of a starter's settings as its sides are judged by.
func sidesOf(starter settings.Starter) *settings.Settings {
	s := &settings.Settings{Listed: starter.Listed, Stdin: starter.Stdin}
	for _, command := range starter.Commands {
		s.Sides = append(s.Sides, settings.Side{Command: command})
	}
	if starter.Expected != "" {
		s.Sides = append(s.Sides, settings.Side{Expected: starter.Expected})
	}
	return s
}
