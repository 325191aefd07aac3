package policy_test

import (
	"fmt"
	"testing"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/policy"
)

func TestModulesThatNeedAnUnsafeProfile(t *testing.T) {
	tests := []struct{ allow, blamed string }{
		{"ffi:json,ffi:math,ffi:my_os", ""},
		{"ffi", "ffi"},
		{"ffi:os", "ffi:os"},
		{"ffi:timeit", "ffi:timeit"},
		{"ffi:_posixsubprocess", "ffi:_posixsubprocess"},
		{"ffi:sys,ffi:json,ffi:logging", "ffi:logging"},
		{"ffi:asyncio,ffi:_io", "ffi:_io"},
	}
	settle := func(allow string, unsafe bool) error {
		data := fmt.Appendf(nil, `{"schema":"lockstep.profile/1","name":"p","allow":%q,"unsafe":%t}`, allow, unsafe)
		_, err := policy.Settle(&protocol.Request{Dir: "/nowhere", ProfileFile: &protocol.File{Path: "p.json", Data: data}})
		return err
	}
	for _, test := range tests {
		want := "<nil>"
		if test.blamed != "" {
			want = lang.BadProfile("p.json", lang.NeedsUnsafe(test.blamed))
		}
		if got := fmt.Sprint(settle(test.allow, false)); got != want {
			t.Errorf("%s: got %s, want %s", test.allow, got, want)
		}
		if err := settle(test.allow, true); err != nil {
			t.Errorf("%s, marked unsafe: %v", test.allow, err)
		}
	}
}
