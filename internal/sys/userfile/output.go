package userfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// An Output is a file that a flag asks for.
type Output struct {
	Flag string // such as "--json"
	Path string // empty if the flag was not given
	// Extensions are those of the flag's format, such as ".json".
	Extensions []string
	// Earlier matches the first KiB of a file that the flag wrote before. It is nil
	// if the output is itself a source file, and so cannot be told from one.
	Earlier *regexp.Regexp
}

// CheckOutputs returns an error if writing the outputs would destroy something.
// The inputs are the files and directories that the command reads.
//
// An output may be neither an input nor another output. If it is a file that
// holds something other than an earlier output, it may also not look like a source
// file, as the first name of "--json *.c" would. That is one which
//   - has an extension that is not its format's, or is executable;
//   - is in an input directory; or
//   - is beside an input file, and has the same extension.
func CheckOutputs(inputs []string, outputs ...Output) error {
	outputs = slices.DeleteFunc(slices.Clone(outputs), func(o Output) bool { return o.Path == "" })
	for i, o := range outputs {
		for _, other := range outputs[:i] {
			if SameFile(o.Path, other.Path) {
				return fmt.Errorf("%s and %s must be different files", other.Flag, o.Flag)
			}
		}
		for _, input := range inputs {
			if SameFile(o.Path, input) {
				return fmt.Errorf("%s would overwrite %s, which the run needs", o.Flag, input)
			}
		}
		if o.looksLikeSource(inputs) {
			return fmt.Errorf("%s would overwrite %s, which it did not write; name another file, or remove that one first", o.Flag, o.Path)
		}
	}
	return nil
}

func (o Output) looksLikeSource(inputs []string) bool {
	info, err := os.Stat(o.Path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || isStandardStream(info) {
		return false
	}
	extension := strings.ToLower(filepath.Ext(o.Path))
	suitsFormat := slices.Contains(o.Extensions, extension) || extension == "" && info.Mode()&0o111 == 0
	if o.Earlier == nil {
		return !suitsFormat
	}
	if o.Earlier.Match(firstKiB(o.Path)) {
		return false
	}
	return !suitsFormat || slices.ContainsFunc(inputs, o.isAmong)
}

// isStandardStream reports whether a shell has sent standard output or error to a file.
func isStandardStream(info fs.FileInfo) bool {
	return slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(stream *os.File) bool {
		streamInfo, err := stream.Stat()
		return err == nil && os.SameFile(info, streamInfo)
	})
}

func firstKiB(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 1<<10)) // what cannot be read matches nothing
	return head
}

// isAmong reports whether the output is inside an input, or beside it with its extension.
func (o Output) isAmong(input string) bool {
	info, err := os.Stat(input)
	if err != nil {
		return false
	}
	path := resolve(o.Path)
	input = resolve(input)
	if info.IsDir() {
		relative, err := filepath.Rel(input, path)
		return err == nil && filepath.IsLocal(relative)
	}
	return filepath.Dir(path) == filepath.Dir(input) && filepath.Ext(path) == filepath.Ext(input)
}

// SameFile reports whether writing to one path would destroy what is at the
// other, or what is to be written there. Nothing destroys a device or a pipe.
func SameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil {
		return resolve(a) == resolve(b)
	}
	return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
}

// resolve returns a path as absolute and as free of links as it can be made.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}
