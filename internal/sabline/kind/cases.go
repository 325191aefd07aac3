package kind

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"lockstep/corpus"
	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/workbench/casefiles"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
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
	case len(o.Paths)+len(s.Cases) > 0:
		return userCases(s, o)
	case len(s.Exclude) > 0:
		return nil, fmt.Errorf("%s: exclude is for files, and there are none without cases; to set a built-in case aside, give it a skip in an [[override]]", s.Path)
	case len(o.Stages) > 0 && o.Shard.Count <= 1:
		return corpus.Outline(o.Stages)
	}
	return corpus.Outline(stage.All())
}

// userCases returns the cases at o's paths, or else those that the settings name.
func userCases(s *settings.Settings, o project.Options) (cases []side.Case, err error) {
	tree, err := casefiles.NewTree(s.Dir, s.Exclude)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Path, err)
	}
	if len(o.Paths) > 0 {
		cases, err = casefile.LoadFrom(tree, o.Paths...)
	} else {
		cases, err = projectCases(s, tree)
	}
	if err == nil && len(cases) == 0 && len(s.Exclude) > 0 {
		err = casefiles.ErrAllExcluded
	}
	o.Tell(tree.Notes()...)
	return cases, err
}

// projectCases returns the cases that the settings name, with ids from s.Dir.
func projectCases(s *settings.Settings, tree casefiles.Tree) ([]side.Case, error) {
	var paths []string
	for _, pattern := range s.Cases {
		matches, err := tree.Match(pattern)
		if err != nil {
			return nil, err
		}
		paths = append(paths, matches...)
	}
	cases, err := casefile.LoadFrom(tree, paths...)
	for i := range cases {
		cases[i].ID = strings.TrimPrefix(cases[i].ID, filepath.ToSlash(s.Dir)+"/")
	}
	return cases, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
