// Package pairs chooses the kind of a pair from its settings. Nothing else asks
// which kind a pair is.
package pairs

import (
	"lockstep/internal/sabline/kind"
	"lockstep/internal/workbench/commands"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

// Of returns the project of some settings, over which any flags have been laid.
// It does not validate them.
func Of(s *settings.Settings) *project.Project {
	if commands.Claims(s) {
		return project.New(s, commands.Kind{})
	}
	return project.New(s, kind.Sabline{})
}
