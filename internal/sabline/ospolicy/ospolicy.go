// Package ospolicy works out the OS policy of a budget apart from either runtime,
// so that laws can hold both to it.
package ospolicy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"lockstep/protocol"
)

// Of returns the OS policy that docs/sabline/spec/protocol.md gives for grants.
func Of(grants *protocol.Grants, enforced bool) protocol.OSPolicy {
	p := protocol.OSPolicy{
		Schema: protocol.OSPolicySchema, Enforced: enforced, Net: "none",
		FSRead: pathsOf(grants.FS, "read"), FSWrite: pathsOf(grants.FS, "write"),
	}
	for _, effect := range []string{"ffi", "net", "tool"} {
		if slices.Contains(grants.Effects, effect) {
			p.Relayed = append(p.Relayed, effect)
		}
	}
	return p
}

// pathsOf returns the paths that are granted in a direction, or nil if all are.
func pathsOf(scope *protocol.Scope[protocol.PathGrant], direction string) *[]string {
	var paths []string
	if scope == nil {
		return &paths
	}
	if len(*scope) == 0 {
		return nil
	}
	for _, grant := range *scope {
		switch {
		case grant.Direction != direction:
		case grant.Path == nil:
			return nil
		default:
			paths = append(paths, *grant.Path)
		}
	}
	slices.Sort(paths)
	return new(slices.Compact(paths))
}

// Encode returns p as a runtime must write it.
func Encode(p protocol.OSPolicy) []byte {
	text, _ := protocol.Marshal(p) // its types can all be written
	return text
}

// Digest returns, as a JSON string, the digest of the unenforced policy of
// a budget's canonical text.
func Digest(canonical string) []byte {
	return fmt.Appendf(nil, `"%x"`, sha256.Sum256(Encode(Of(grantsOf(canonical), false))))
}

var unescapePath = strings.NewReplacer("%2C", ",", "%40", "@", "%5B", "[", "%5D", "]", "%25", "%")

// grantsOf reads as much of a canonical text as a policy depends on.
func grantsOf(canonical string) *protocol.Grants {
	grants := new(protocol.Grants)
	for item := range strings.SplitSeq(canonical, ",") {
		item, _, _ = strings.Cut(item, "@")
		effect, scope, _ := strings.Cut(item, ":")
		grants.Effects = append(grants.Effects, effect)
		if effect != "fs" {
			continue
		}
		grants.FS = cmp.Or(grants.FS, new(protocol.Scope[protocol.PathGrant]))
		switch direction, path, scoped := strings.Cut(scope, ":"); {
		case scoped:
			*grants.FS = append(*grants.FS, protocol.PathGrant{Direction: direction, Path: new(unescapePath.Replace(path))})
		case direction != "":
			*grants.FS = append(*grants.FS, protocol.PathGrant{Direction: direction})
		}
	}
	return grants
}
