// Package eval runs a program that nobody vouches for, under a profile that no
// option can loosen, and sees that its receipt is delivered.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lockstep/host"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/vel/profile"
	"lockstep/internal/vel/receipt"
	"lockstep/protocol"
)

// The limits that a run has unless it is given others.
const (
	DefaultTimeout  = 30 * time.Second
	DefaultMemoryMB = 512
)

// The most that it may be given.
const (
	maxTimeout  = 10 * time.Minute
	maxMemoryMB = 4096
	maxGrace    = time.Minute
	maxInput    = 16 << 20
)

// A Request is a run, and where its receipt goes: a file, a URL or both.
type Request struct {
	Program host.Program
	host.Options
	ReceiptFile, ReceiptURL string
}

// ErrUndelivered is wrapped by the error of a run whose receipt did not arrive.
var ErrUndelivered = errors.New("the receipt was not delivered")

// Run runs req if it fits the profile. It returns as [host.Runtime.Run] does, so
// an error with no Result means that nothing ran and that there is no receipt.
func Run(ctx context.Context, runtime *host.Runtime, req Request) (*host.Result, error) {
	if err := cmp.Or(CheckLimits(&req.Options), req.checkDestination()); err != nil {
		return nil, err
	}
	if err := req.bind(ctx, runtime); err != nil {
		return nil, err
	}
	var post *poster
	if req.ReceiptURL != "" {
		post = startPosting(ctx, req.ReceiptURL)
		defer post.close()
		req.Event = post.event
	}
	result, err := runtime.Run(profile.Vouch(ctx), req.Program, req.Options)
	if result == nil {
		return nil, err
	}
	var fileErr, postErr error
	if req.ReceiptFile != "" {
		fileErr = atomicfile.Write(req.ReceiptFile, receipt.Indent(result.Receipt))
	}
	if post != nil {
		postErr = post.receipt(result.Receipt)
	}
	if lost := errors.Join(fileErr, postErr); lost != nil {
		err = errors.Join(err, fmt.Errorf("%w: %w", ErrUndelivered, lost))
	}
	return result, err
}

// CheckLimits demands that a run has limits, and none past the profile's.
func CheckLimits(opts *host.Options) error {
	switch {
	case opts.Timeout <= 0 || opts.Timeout > maxTimeout:
		return fmt.Errorf("--timeout may be at most %g seconds", maxTimeout.Seconds())
	case opts.MaxMemoryMB <= 0 || opts.MaxMemoryMB > maxMemoryMB:
		return fmt.Errorf("--max-memory-mb may be at most %d", maxMemoryMB)
	case opts.Grace > maxGrace:
		return fmt.Errorf("--grace may be at most %g seconds", maxGrace.Seconds())
	}
	return nil
}

// CheckGrants demands that a budget is one that the profile allows.
func CheckGrants(grants *protocol.Grants) error {
	for _, effect := range []string{"env", "ffi", "net"} {
		if slices.Contains(grants.Effects, effect) {
			return fmt.Errorf("eval never grants %s", effect)
		}
	}
	hasNoPath := func(g protocol.PathGrant) bool { return g.Path == nil }
	if fs := grants.FS; fs != nil && (len(*fs) == 0 || slices.ContainsFunc(*fs, hasNoPath)) {
		return errors.New("under eval every fs grant needs a path")
	}
	return nil
}

func (req *Request) checkDestination() error {
	if req.ReceiptFile == "" && req.ReceiptURL == "" {
		return errors.New("eval needs --receipt or --receipt-url")
	}
	if req.ReceiptFile != "" {
		if err := atomicfile.Probe(req.ReceiptFile); err != nil {
			return fmt.Errorf("cannot write the receipt: %w", err)
		}
	}
	if req.ReceiptURL != "" {
		return checkURL(req.ReceiptURL)
	}
	return nil
}

// bind holds the budget to the profile, and makes the options those of the profile.
func (req *Request) bind(ctx context.Context, runtime *host.Runtime) error {
	settled, err := runtime.Settle(ctx, host.Query{Dir: req.Program.Dir, Budget: req.Budget})
	if err != nil {
		return err
	}
	if err := CheckGrants(settled.Grants); err != nil {
		return err
	}
	if fs := settled.Grants.FS; fs != nil && req.ReceiptFile != "" {
		if err := req.checkReceiptPath(ctx, runtime, *fs); err != nil {
			return err
		}
	}
	file, err := profile.File(profile.Eval, *settled.Canonical)
	if err != nil {
		return err
	}
	req.Budget = host.Budget{ProfileFile: file}
	req.Env, req.MaxRead = nil, nil
	req.NoConfine, req.RequireConfinement = false, protocol.LevelPartial
	req.NoReceipt = false
	req.Program.ImportRoot = cmp.Or(req.Program.ImportRoot, filepath.Dir(req.Program.Entry.Path))
	if req.Stdin != nil {
		req.Stdin = limitedInput{http.MaxBytesReader(nil, io.NopCloser(req.Stdin), maxInput)}
	}

	// Run an empty program, with no receipt, to learn whether this kernel can confine.
	empty := host.Program{Dir: req.Program.Dir, Entry: protocol.File{Path: "main.vel", Data: []byte("fn main() { }")}}
	trial, err := runtime.Run(ctx, empty, host.Options{NoReceipt: true})
	if err == nil && trial.Status == 0 && trial.Confinement.Level == protocol.LevelNone {
		return fmt.Errorf("eval needs confinement, and has none here: %s", trial.Confinement.Reason)
	}
	return err
}

// escapes spell a path as a budget needs it.
var escapes = []string{"%", "%25", ",", "%2C", "@", "%40", "[", "%5B", "]", "%5D"}

// checkReceiptPath demands that no grant, each of which has a path, holds the receipt.
func (req *Request) checkReceiptPath(ctx context.Context, runtime *host.Runtime, grants []protocol.PathGrant) error {
	// The runtime is asked, so that links are followed just as they are for a program.
	grant := func(path string) *string { return new("fs:read:" + strings.NewReplacer(escapes...).Replace(path)) }
	for _, g := range grants {
		reply, err := runtime.Settle(ctx, host.Query{Dir: req.Program.Dir, Budget: host.Budget{Allow: grant(req.ReceiptFile)}, Within: grant(*g.Path)})
		if err != nil {
			return err
		}
		if reply.Outside == "" {
			return fmt.Errorf("the receipt %s is inside the grant fs:%s:%s; put it where the program cannot reach", req.ReceiptFile, g.Direction, *g.Path)
		}
	}
	return nil
}

// A limitedInput is a reader with a limit, whose error names eval's limit.
type limitedInput struct{ io.Reader }

func (in limitedInput) Read(p []byte) (int, error) {
	n, err := in.Reader.Read(p)
	if errors.As(err, new(*http.MaxBytesError)) {
		err = fmt.Errorf("it is longer than eval's limit of %d MiB", maxInput>>20)
	}
	return n, err
}
