package confine

import (
	"errors"
	"strings"
	"testing"

	"lockstep/protocol"
)

func TestTheLevelIsWhatWasHeld(t *testing.T) {
	noLandlock, noSeccomp := errors.New("no Landlock"), errors.New("no seccomp")
	io := protocol.OSPolicy{FSRead: &[]string{}, FSWrite: &[]string{}}
	anyFile := protocol.OSPolicy{}
	tests := []struct {
		name    string
		policy  protocol.OSPolicy
		applied applied
		want    string
	}{
		{"both layers", io, applied{abi: 3}, "full [landlock-abi3 seccomp] the kernel holds all that the policy asks"},
		{"no truncation", io, applied{abi: 2}, "partial [landlock-abi2 seccomp] fs_write: this version of Landlock does not hold truncation"},
		{"a missing path", io, applied{abi: 6, widenedRead: true},
			"partial [landlock-abi6 seccomp] fs_read: a granted path does not exist, so the directory above it is open"},
		{"relayed calls", protocol.OSPolicy{Relayed: []string{"ffi", "net"}}, applied{abi: 6},
			"partial [landlock-abi6 seccomp] ffi, net: the calls are relayed to a host that is not confined"},
		{"seccomp alone", io, applied{landlockErr: noLandlock}, "partial [seccomp] fs_read: no Landlock; fs_write: no Landlock"},
		{"seccomp is all that is asked for", anyFile, applied{landlockErr: noLandlock}, "full [seccomp] the kernel holds all that the policy asks"},
		{"Landlock alone", anyFile, applied{abi: 4, seccompErr: noSeccomp},
			"partial [landlock-abi4] net: no seccomp, so only TCP is held; spawn: no seccomp, so only executing a file is held"},
		{"an old Landlock alone", anyFile, applied{abi: 3, seccompErr: noSeccomp},
			"partial [landlock-abi3] net: no seccomp; spawn: no seccomp, so only executing a file is held"},
		{"neither", io, applied{landlockErr: noLandlock, seccompErr: noSeccomp},
			"none [] fs_read: no Landlock; fs_write: no Landlock; net: no seccomp; spawn: no seccomp"},
	}
	for _, tt := range tests {
		c := judge(tt.policy, tt.applied)
		if got := string(c.Level) + " [" + strings.Join(c.Layers, " ") + "] " + c.Reason; got != tt.want {
			t.Errorf("%s:\n got %s\nwant %s", tt.name, got, tt.want)
		}
	}
}
