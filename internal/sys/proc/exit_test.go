package proc

import "testing"

func TestWindowsTellsACrashFromAnExit(t *testing.T) {
	for status, want := range map[uint32]string{
		0:          "exit status 0",
		139:        "exit status 139",
		0xFFFFFFFF: "exit status 4294967295", // exit(-1)
		0xC0000005: "exception 0xc0000005",   // access violation
		0xC00000FD: "exception 0xc00000fd",   // stack overflow
		0xC0000409: "exception 0xc0000409",   // abort
		0x80000003: "exception 0x80000003",
		0xE06D7363: "exception 0xe06d7363",
	} {
		if got := windowsExit(status).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
