package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"lockstep/protocol"
)

// The rights that a grant gives, and those that are refused outside the grants.
const (
	readRights  = ll.AccessFSReadFile | ll.AccessFSReadDir
	writeRights = ll.AccessFSWriteFile | ll.AccessFSMakeReg | ll.AccessFSTruncate
	otherWrites = ll.AccessFSRemoveDir | ll.AccessFSRemoveFile | ll.AccessFSRefer | ll.AccessFSMakeChar |
		ll.AccessFSMakeDir | ll.AccessFSMakeSock | ll.AccessFSMakeFifo | ll.AccessFSMakeBlock | ll.AccessFSMakeSym

	fileRights = ll.AccessFSReadFile | ll.AccessFSWriteFile | ll.AccessFSTruncate // the rest are a directory's
)

// enterLandlock asks for just what this kernel can hold. The library's best
// effort would not say what that was.
func (a *applied) enterLandlock(policy protocol.OSPolicy) {
	abi, err := landlockVersion()
	if err != nil {
		a.landlockErr = err
		return
	}
	config := landlock.Config{HandledAccessFS: handledRights(policy, abi), Scoped: scopes(abi)}
	var reads, writes []landlock.Rule
	if policy.FSRead != nil {
		reads, a.widenedRead = allow(*policy.FSRead, readRights)
	}
	if policy.FSWrite != nil {
		writes, a.widenedWrite = allow(*policy.FSWrite, writeRights&config.HandledAccessFS)
	}
	if abi >= abiTCP {
		config.HandledAccessNet = ll.AccessNetBindTCP | ll.AccessNetConnectTCP
	}
	if err := config.Restrict(append(reads, writes...)...); err != nil {
		a.landlockErr = fmt.Errorf("the kernel refused Landlock (%w)", err)
		return
	}
	a.abi = abi
}

// handledRights returns the rights that are refused wherever no rule allows them.
func handledRights(policy protocol.OSPolicy, abi int) landlock.AccessFSSet {
	var rights landlock.AccessFSSet = ll.AccessFSExecute
	if policy.FSRead != nil {
		rights |= readRights
	}
	if policy.FSWrite != nil {
		rights |= writeRights | otherWrites
	}
	if abi < abiRefer {
		rights &^= ll.AccessFSRefer
	}
	if abi < abiTruncate {
		rights &^= ll.AccessFSTruncate
	}
	return rights
}

func landlockVersion() (int, error) {
	abi, err := ll.LandlockGetABIVersion()
	if err != nil {
		return 0, fmt.Errorf("this kernel has no Landlock (%w)", err)
	}
	return abi, nil
}

// scopes returns the scopes that this kernel can set. They keep signals and
// abstract sockets from reaching a process that is outside the confinement.
func scopes(abi int) landlock.ScopedSet {
	// Without this fix the threads of one process cannot signal each other, as Go's must.
	const threadSignalsFixed = 1 << 1
	if abi < abiScopes {
		return 0
	}
	if errata, err := ll.LandlockGetErrata(); err != nil || errata&threadSignalsFixed == 0 {
		return 0
	}
	return ll.ScopeSignal | ll.ScopeAbstractUnixSocket
}

// allow returns the rules that give rights under the [existing] paths.
func allow(granted []string, rights landlock.AccessFSSet) (rules []landlock.Rule, widened bool) {
	paths, widened := existing(granted)
	for _, path := range paths {
		here := rights
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			here &= fileRights
		}
		rules = append(rules, landlock.PathAccess(here, path).IgnoreIfMissing())
	}
	return rules, widened
}

// existing returns the paths that stand for those granted. Landlock takes rules
// only for files that exist, so a missing path is widened to its nearest ancestor.
func existing(granted []string) (paths []string, widened bool) {
	for _, wanted := range granted {
		path := wanted
		_, err := os.Stat(path)
		for errors.Is(err, fs.ErrNotExist) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
			_, err = os.Stat(path)
		}
		if err == nil { // or else the program could not reach it either
			paths = append(paths, path)
			widened = widened || path != wanted
		}
	}
	return paths, widened
}
