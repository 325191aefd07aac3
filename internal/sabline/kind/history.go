package kind

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/sabline/side"
	"lockstep/internal/workbench/settings"
)

// holdsRuntimes reports whether dir holds the source of the built-in runtimes.
func holdsRuntimes(dir string) bool { return exists(filepath.Join(dir, "cmd", "fastrt")) }

func (Sabline) SidesFromSource(s *settings.Settings, checkout string) []settings.Side {
	sides := slices.Clone(s.Sides)
	for i, side := range sides {
		if side.Command == "" && holdsRuntimes(checkout) {
			sides[i].Command = "bin/" + builtIn(s, i)
			// With -trimpath the build cache serves every clone alike, and a commit has one digest.
			sides[i].Build = "go build -trimpath -buildvcs=false -o bin/ ./cmd/reference ./cmd/fastrt"
		}
	}
	return sides
}

func (Sabline) CheckFresh(s *settings.Settings) error {
	if holdsRuntimes(s.Dir) && len(s.Cases) == 0 && !corpus.BuiltFrom(os.DirFS(filepath.Join(s.Dir, "corpus"))) {
		return errors.New("this gate was built with other cases than the checkout's; use 'go run ./cmd/gate release'")
	}
	return nil
}

// MasksOverTime drops the mask of the producer's name: unlike a pair, a side and
// its former self may not differ in that. Their versions are masked already.
func (Sabline) MasksOverTime(cfg gate.Config[side.Request]) []gate.Mask {
	return slices.DeleteFunc(slices.Clone(cfg.Masks), func(m gate.Mask) bool { return m.Name == "producer.name" })
}
