// Package confine has the kernel hold this process to an OS policy, and says
// how much of it the kernel took on. It also confines the one thread from which
// package sandbox starts programs, and helps a [Guest] to confine itself.
// docs/sabline/confinement.md has the rules.
package confine

import (
	"cmp"
	"fmt"
	"strings"

	"lockstep/protocol"
)

// Apply confines every thread of this process for good. A layer that the system
// lacks is no error: it lowers the level.
func Apply(policy protocol.OSPolicy) protocol.Confinement {
	return judge(policy, enter(policy))
}

// applied is what the kernel accepted.
type applied struct {
	abi         int   // Landlock's version, if it was entered
	landlockErr error // or why it was not
	seccompErr  error
	// The granted paths, if any, that did not exist, so that a directory above was
	// allowed in their place.
	widenedRead, widenedWrite bool
}

// The first versions of Landlock that hold a thing.
const (
	abiRefer    = 2
	abiTruncate = 3
	abiTCP      = 4
	abiScopes   = 6
)

// A coverage says how far the kernel holds one part of a policy.
type coverage struct {
	name   string
	partly bool   // it is held in spite of its gap
	gap    string // empty if it is held in full
}

// judge gives the level that what was applied has earned.
func judge(policy protocol.OSPolicy, a applied) protocol.Confinement {
	c := protocol.Confinement{Level: protocol.LevelNone}
	if a.landlockErr == nil {
		c.Layers = append(c.Layers, fmt.Sprint("landlock-abi", a.abi))
	}
	if a.seccompErr == nil {
		c.Layers = append(c.Layers, "seccomp")
	}
	var gaps []string
	for _, covered := range a.coverages(policy) {
		if covered.gap == "" || covered.partly {
			c.Level = protocol.LevelPartial
		}
		if covered.gap != "" {
			gaps = append(gaps, covered.name+": "+covered.gap)
		}
	}
	if len(policy.Relayed) > 0 {
		gaps = append(gaps, strings.Join(policy.Relayed, ", ")+": the calls are relayed to a host that is not confined")
	}
	if len(gaps) == 0 {
		c.Level = protocol.LevelFull
	}
	c.Reason = cmp.Or(strings.Join(gaps, "; "), "the kernel holds all that the policy asks")
	return c
}

func (a applied) coverages(policy protocol.OSPolicy) []coverage {
	var parts []coverage
	if policy.FSRead != nil {
		parts = append(parts, a.files("fs_read", a.widenedRead, 1))
	}
	if policy.FSWrite != nil {
		parts = append(parts, a.files("fs_write", a.widenedWrite, abiTruncate))
	}
	if policy.Net != AnyNet {
		parts = append(parts, a.calls("net", abiTCP, "TCP"))
	}
	return append(parts, a.calls("spawn", 1, "executing a file"))
}

// files covers a part that Landlock holds in full from some version on.
func (a applied) files(name string, widened bool, abi int) coverage {
	switch {
	case a.landlockErr != nil:
		return coverage{name, false, a.landlockErr.Error()}
	case a.abi < abi:
		return coverage{name, true, "this version of Landlock does not hold truncation"}
	case widened:
		return coverage{name, true, "a granted path does not exist, so the directory above it is open"}
	}
	return coverage{name: name}
}

// calls covers a part that seccomp holds, and Landlock in part from some version on.
func (a applied) calls(name string, abi int, held string) coverage {
	switch {
	case a.seccompErr == nil:
		return coverage{name: name}
	case a.abi >= abi:
		return coverage{name, true, fmt.Sprintf("%v, so only %s is held", a.seccompErr, held)}
	}
	return coverage{name, false, a.seccompErr.Error()}
}
