// Package archive lists a zip or tar archive that nobody vouches for. It is parsed
// by a child that has the one file and no other right, and is never unpacked.
package archive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/sys/capped"
	"lockstep/internal/sys/confine"
	"lockstep/internal/sys/proc"
	"lockstep/protocol"
)

// What a child may use.
const (
	maxMemory = 128 << 20
	maxTime   = 30 * time.Second
)

// childFlag is the only argument of a child. It reads the archive from standard
// input, and writes a listing to standard output or exits with statusRefused and
// a reason on standard error.
const (
	childFlag     = "--list-archive"
	statusRefused = 1
)

// List returns the listing of file, as JSON. The program must have begun with
// [ServeIfChild].
func List(ctx context.Context, file *os.File) (jsontext.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	listing, reason := capped.NewBuffer(maxListing), capped.NewBuffer(200)
	// This path is the running program, even after an upgrade has replaced its file.
	child := exec.CommandContext(ctx, "/proc/self/exe", childFlag)
	child.Args[0] = os.Args[0]
	child.Env = []string{}
	child.Dir = "/"
	child.Stdin, child.Stdout, child.Stderr = file, listing, reason

	switch err := child.Run(); {
	case err == nil:
		if value := jsontext.Value(listing.String()); value.Kind() == '{' && value.IsValid() {
			return value, nil
		}
		return nil, errors.New("the archive's parser gave no listing")
	case ctx.Err() != nil:
		return nil, errors.New("the archive was not listed in the time allowed")
	case child.ProcessState == nil:
		return nil, fmt.Errorf("the archive's parser did not start: %v", err)
	case child.ProcessState.ExitCode() == statusRefused:
		return nil, errors.New(strings.TrimSpace(reason.String()))
	default: // Go has several ways to die for want of memory
		return nil, fmt.Errorf("the archive's parser crashed, or needed over %d MiB of memory (%v)", maxMemory>>20, err)
	}
}

// ServeIfChild lists an archive and exits if this process was started by [List],
// and otherwise returns. Call it first in main.
func ServeIfChild() {
	if len(os.Args) != 2 || os.Args[1] != childFlag {
		return
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(statusRefused)
	}
	os.Exit(0)
}

func serve() error {
	runtime.GOMAXPROCS(1)
	debug.SetMemoryLimit(maxMemory / 2) // so that garbage alone does not reach the cap
	if err := proc.CapMemory(os.Getpid(), maxMemory); err != nil {
		return fmt.Errorf("no archive is parsed without a memory cap: %w", err)
	}
	if err := giveUpRights(); err != nil {
		return err
	}
	info, err := os.Stdin.Stat()
	if err != nil {
		return err
	}
	listing, err := parse(os.Stdin, info.Size())
	if err == nil {
		_, err = os.Stdout.Write(listing)
	}
	return err
}

// giveUpRights leaves this process with the descriptors that it has.
func giveUpRights() error {
	nothing := new([]string)
	if c := confine.Apply(protocol.OSPolicy{FSRead: nothing, FSWrite: nothing}); c.Level != protocol.LevelFull {
		return errors.New("no archive is parsed without full confinement: " + c.Reason)
	}
	return nil
}
