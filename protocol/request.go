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
	// ImportRoot, if set, is the directory that imports must stay under.
	ImportRoot string `json:"import_root,omitzero"`

	// Strict makes a check refuse each loop that is not shown to end.
	Strict bool `json:"strict,omitzero"`
	// Audit asks a check for the program's audit and its loops.
	Audit bool `json:"audit,omitzero"`

	// Allow is the budget; nil means the profile's, or else "io". Deny is taken
	// away from it.
	Allow *string `json:"allow,omitzero"`
	Deny  string  `json:"deny,omitzero"`
	// Profile names a built-in profile, and ProfileFile holds another. Allow may
	// only narrow a profile. At most one of the two is set.
	Profile     string `json:"profile,omitzero"`
	ProfileFile *File  `json:"profile_file,omitzero"`
	// Ceilings are the organisation's ceilings, in the order to ask them.
	Ceilings []File `json:"ceilings,omitzero"`
	// Manifest says which tools are offered.
	Manifest *File `json:"manifest,omitzero"`
	// Executor offers the tools [ReadTool] and [OpenTool] as well.
	Executor bool `json:"executor,omitzero"`
	// Home is the directory that "~" stands for in the credential locations.
	Home string `json:"home,omitzero"`

	// Meet, in a budget request, narrows the budget to its meet with this one.
	Meet *string `json:"meet,omitzero"`
	// Within, in a budget request, asks whether this budget covers the result.
	Within *string `json:"within,omitzero"`

	// Args is what args() gives.
	Args []string `json:"args,omitzero"`
	// Env is the environment, for env() and for proxies.
	Env map[string]string `json:"env,omitzero"`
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
	// Without names optimisations to turn off, from those in the runtime's [Hello].
	Without []string `json:"without,omitzero"`
	// Calls asks for the chain of calls of an error, from a runtime that has [FeatureCalls].
	Calls bool `json:"calls,omitzero"`
	// Stream asks for the audit stream, as "event" frames.
	Stream bool `json:"stream,omitzero"`

	// Confine, if true, has the kernel hold the run to its budget. If false, the
	// receipt has the digest of a policy that was not enforced.
	Confine *bool `json:"confine,omitzero"`
	// RequireConfinement, if set, is the least level at which the program may run.
	RequireConfinement Level `json:"require_confinement,omitzero"`
	// StopFile, if set, is a file whose existence asks the run to stop.
	StopFile string `json:"stop_file,omitzero"`
	// MemoryCap, if set, warns that the host ends the process once it has grown
	// by this many bytes.
	MemoryCap int64 `json:"memory_cap,omitzero"`
}

// Runs reports whether r runs a program, so that frames may come before its end.
func (r *Request) Runs() bool { return r.Op == OpRun || r.Op == OpTest }

// IsLast reports whether r changes a process for good, which exits after it.
func (r *Request) IsLast() bool {
	return r.MemoryCap > 0 || r.Runs() && r.Confine != nil && *r.Confine
}

// onDisk returns the path of the file that r spells as path.
func (r *Request) onDisk(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	// Not filepath.Join, which would fold ".." before links are followed.
	return r.Dir + string(filepath.Separator) + path
}

// The first and last seconds of the years 1 to 9999.
const (
	minFreezeTime = -62135596800
	maxFreezeTime = 253402300799
)

// validate reports why no runtime could answer r, and gives it a Dir if it may
// go without one.
func (r *Request) validate() error {
	hasProgram := r.Op == OpParse || r.Op == OpCheck || r.Op == OpBytecode || r.Runs()
	if r.Dir == "" && !hasProgram {
		r.Dir = string(filepath.Separator)
	} else if hasProgram && r.Path == "" {
		return errors.New(`"path" is missing`)
	} else if !filepath.IsAbs(r.Dir) {
		return fmt.Errorf(`"dir" must be an absolute path, not %q`, r.Dir)
	}
	if r.Profile != "" && r.ProfileFile != nil {
		return errors.New(`"profile" and "profile_file" may not both be set`)
	}
	for _, limit := range []*int64{r.Steps, r.Size, r.MaxRead, &r.MemoryCap} {
		if limit != nil && *limit < 0 {
			return errors.New(`"steps", "size", "max_read" and "memory_cap" may not be negative`)
		}
	}
	if l := r.RequireConfinement; l != "" && (r.Confine == nil || l != LevelPartial && l != LevelFull) {
		return errors.New(`"require_confinement" must be "full" or "partial", and needs "confine"`)
	}
	if t := r.FreezeTime; t != nil && (*t < minFreezeTime || *t > maxFreezeTime) {
		return errors.New(`"freeze_time" must be in the years 1 to 9999`)
	}
	return nil
}
