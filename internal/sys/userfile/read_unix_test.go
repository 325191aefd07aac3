//go:build unix

package userfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestReadEndsAndSaysWhy(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "fits", strings.Repeat("x", 1024))
	write(t, "long", strings.Repeat("x", 1025))
	if err := syscall.Mkfifo("idle", 0o666); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"fits":      "1024 <nil>",
		os.DevNull:  "0 <nil>",
		"long":      "0 read long: it is longer than 1 KiB",
		".":         "0 read .: it is a directory",
		"/dev/zero": "0 read /dev/zero: it is a device or a socket, and not a file",
		"idle":      "0 read idle: it is a pipe, and nothing is writing to it",
	} {
		data, err := Read(path, 1024)
		if got := fmt.Sprint(len(data), " ", err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if _, err := Read("missing", 1024); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestAPipeThatIsFedIsReadUpToTheLimit(t *testing.T) {
	const limit = 1 << 20 // more than a pipe holds, so that the reader has to wait
	for _, length := range []int{limit, limit + 1} {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			w.Write(make([]byte, length))
			w.Close()
		}()
		data, err := Read(fmt.Sprint("/dev/fd/", r.Fd()), limit)
		r.Close()
		if whole := err == nil && len(data) == length; whole != (length <= limit) {
			t.Errorf("of %d bytes it read %d: %v", length, len(data), err)
		}
	}
}
