package archive

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	ServeIfChild()
	if dir := os.Getenv("ARCHIVE_TEST_DIR"); dir != "" {
		tryRights(dir)
		return
	}
	m.Run()
}

func list(ctx context.Context, t *testing.T, data []byte) (string, error) {
	path := filepath.Join(t.TempDir(), "archive")
	must(t, os.WriteFile(path, data, 0o666))
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	listing, err := List(ctx, file)
	return string(listing), err
}

func TestChild(t *testing.T) {
	testenv.Landlock(t)
	small := zipOf(t, sample()...)
	if got, err := list(t.Context(), t, small); err != nil || !strings.Contains(got, sampleEntries) {
		t.Errorf("a zip gives %s (%v)", got, err)
	}
	if _, err := list(t.Context(), t, small[:100]); fmt.Sprint(err) != errDamaged.Error() {
		t.Errorf("a truncated zip gives %v", err)
	}

	// Package zip reads a directory for as long as there are entries, whatever their count.
	one := zipOf(t, member{name: "a"})
	start, end := bytes.Index(one, []byte("PK\x01\x02")), bytes.Index(one, []byte("PK\x05\x06"))
	crowded := slices.Concat(one[:start], bytes.Repeat(one[start:end], 1<<20), one[end:])
	if _, err := list(t.Context(), t, crowded); err == nil || !strings.Contains(err.Error(), "over 128 MiB of memory") {
		t.Errorf("a million entries give %v", err)
	}

	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := list(late, t, small); err == nil || !strings.Contains(err.Error(), "in the time allowed") {
		t.Errorf("a deadline gives %v", err)
	}
}

// tryRights gives up its rights, and prints whether each of a few things in dir is denied.
func tryRights(dir string) {
	fmt.Println(giveUpRights())
	_, err := os.ReadFile(dir + "/file")
	fmt.Println("read", os.IsPermission(err))
	fmt.Println("write", os.IsPermission(os.WriteFile(dir+"/new", nil, 0o666)))
	_, err = net.Listen("unix", dir+"/socket")
	fmt.Println("socket", err != nil && strings.HasSuffix(err.Error(), "socket: operation not permitted"))
	for range 16 { // Landlock takes no more layers than that, so the level falls
		err = giveUpRights()
	}
	fmt.Println(err)
}

func TestChildHasNoRights(t *testing.T) {
	testenv.Landlock(t)
	dir := t.TempDir()
	must(t, os.WriteFile(dir+"/file", nil, 0o666))
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{"ARCHIVE_TEST_DIR=" + dir}
	const want = "<nil>\nread true\nwrite true\nsocket true\nno archive is parsed without full confinement: "
	if got, _ := cmd.CombinedOutput(); !strings.HasPrefix(string(got), want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
