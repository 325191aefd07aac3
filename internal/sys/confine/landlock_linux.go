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
	config := landlock.Config{HandledAccessFS: ll.AccessFSExecute, Scoped: scopes(abi)}
	var reads, writes []landlock.Rule
	if policy.FSRead != nil {
		config.HandledAccessFS |= readRights
		reads, a.widenedRead = allow(*policy.FSRead, readRights)
	}
	if policy.FSWrite != nil {
		config.HandledAccessFS |= writeRights | otherWrites
		if abi < abiRefer {
			config.HandledAccessFS &^= ll.AccessFSRefer
		}
		if abi < abiTruncate {
			config.HandledAccessFS &^= ll.AccessFSTruncate
		}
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

// allow returns the rules that give rights under paths. Landlock takes rules
// only for files that exist, so a missing path is widened to its nearest ancestor.
func allow(paths []string, rights landlock.AccessFSSet) (rules []landlock.Rule, widened bool) {
	for _, granted := range paths {
		path := granted
		info, err := os.Stat(path)
		for errors.Is(err, fs.ErrNotExist) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
			info, err = os.Stat(path)
		}
		switch {
		case err != nil: // the program could not reach it either
		case info.IsDir():
			rules = append(rules, landlock.PathAccess(rights, path).IgnoreIfMissing())
			widened = widened || path != granted
		default:
			rules = append(rules, landlock.PathAccess(rights&fileRights, path).IgnoreIfMissing())
		}
	}
	return rules, widened
}
