package kind

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"lockstep/corpus"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/plain"
)

// Cases returns those at o's paths, or else the project's, or else the built-in corpus.
func (Sabline) Cases(s *settings.Settings, o project.Options) ([]side.Case, error) {
	if o.PathOrID && !exists(o.Paths[0]) && filepath.Ext(o.Paths[0]) == "" {
		o = project.Options{Only: o.Paths[0]}
	}
	cases, err := outline(s, o)
	if err != nil {
		return nil, err
	}
	if cases, err = project.Only(cases, o.Only); err != nil {
		return nil, err
	}
	err = project.Treat(s, o, cases, nil, nil)
	if o.Shard.Count > 1 { // cases are dealt to shards by their programs
		for i, c := range cases {
			cases[i] = c.Made()
		}
	}
	return cases, err
}

// outline returns cases that need not be made yet.
func outline(s *settings.Settings, o project.Options) ([]side.Case, error) {
	switch {
	case len(o.Paths) > 0:
		return casefile.Load(o.Paths...)
	case len(s.Cases) > 0:
		return projectCases(s)
	case len(o.Stages) > 0 && o.Shard.Count <= 1:
		return corpus.Outline(o.Stages)
	}
	return corpus.Outline(stage.All())
}

// projectCases returns the cases that the settings name, with ids from s.Dir.
func projectCases(s *settings.Settings) ([]side.Case, error) {
	var paths []string
	for _, pattern := range s.Cases {
		matches, err := plain.Match(s.Dir, pattern)
		if err == nil && len(matches) == 0 {
			err = errors.New("no file matches")
		}
		if err != nil {
			return nil, fmt.Errorf("finding the cases of %s: %w", pattern, err)
		}
		paths = append(paths, matches...)
	}
	cases, err := casefile.Load(paths...)
	for i := range cases {
		cases[i].ID = strings.TrimPrefix(cases[i].ID, filepath.ToSlash(s.Dir)+"/")
	}
	return cases, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
