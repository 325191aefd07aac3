package protocol

import (
	"errors"
	"fmt"
	"math/big"
	"path/filepath"
)

// A Request carries everything that its answer depends on. A runtime takes
// none of it from its own process.
type Request struct {
	Op Op `json:"op"`

	// Dir is the absolute directory from which relative paths start.
	Dir string `json:"dir,omitzero"`
	// Path is the entry file, spelled as errors should name it.
	Path string `json:"path,omitzero"`
	// Name, if set, replaces Path as the entry file's name in the receipt.
	Name string `json:"name,omitzero"`
	// Sources stand in for the files at their paths.
	Sources []File `json:"sources,omitzero"`

	// Allow is the budget; nil means "io". Deny is taken away from it.
	Allow *string `json:"allow,omitzero"`
	Deny  string  `json:"deny,omitzero"`

	// Args is what args() gives.
	Args []string `json:"args,omitzero"`
	// Input is the whole standard input. When it is nil the runtime asks the
	// host for each line.
	Input *string `json:"input,omitzero"`
	// Seed, if set, seeds random().
	Seed *big.Int `json:"seed,omitzero"`
	// FreezeTime, if set, is the time in Unix seconds, in the years 1 to 9999.
	FreezeTime *int64 `json:"freeze_time,omitzero"`
	// MaxRead, if set, replaces the 64 MiB limit on a file that a program reads.
	MaxRead *int64 `json:"max_read,omitzero"`

	// Steps and Size are the run's limits; nil means none.
	Steps *int64 `json:"steps,omitzero"`
	Size  *int64 `json:"size,omitzero"`
	// Stream asks for the audit stream, as "event" frames.
	Stream bool `json:"stream,omitzero"`
}

// The first and last seconds of the years 1 to 9999.
const (
	minFreezeTime = -62135596800
	maxFreezeTime = 253402300799
)

// validate reports why no runtime could answer r.
func (r *Request) validate() error {
	if r.Op == OpParse || r.Op == OpCheck || r.Op == OpRun {
		if r.Path == "" {
			return errors.New(`"path" is missing`)
		}
		if !filepath.IsAbs(r.Dir) {
			return fmt.Errorf(`"dir" must be an absolute path, not %q`, r.Dir)
		}
	}
	for _, limit := range []*int64{r.Steps, r.Size, r.MaxRead} {
		if limit != nil && *limit < 0 {
			return errors.New(`"steps", "size" and "max_read" may not be negative`)
		}
	}
	if t := r.FreezeTime; t != nil && (*t < minFreezeTime || *t > maxFreezeTime) {
		return errors.New(`"freeze_time" must be in the years 1 to 9999`)
	}
	return nil
}
