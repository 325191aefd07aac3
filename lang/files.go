package lang

import "fmt"

// PathNotGranted reports a file operation that no grant permits. path is as the
// program gave it.
func PathNotGranted(builtin, path, resolved string) Message {
	direction := "read"
	if builtin == "write_file" {
		direction = "write"
	}
	return say("E313", "%s may not use '%s', which is %s: no fs grant permits it", builtin, clip(path), clip(resolved)).
		fix("if you trust the program with it, add fs:%s:PATH to --allow", direction)
}

// CredentialsGuarded reports a read of a credential location, or a test of one.
func CredentialsGuarded(builtin, path, resolved string) Message {
	return say("E318", "%s may not use '%s', which is %s: credentials are kept there", builtin, clip(path), clip(resolved)).
		fix("read it with read_file_secret, under a grant that names that very place")
}

// FileTooLarge reports a read of a file with more than limit bytes. size is the
// larger of the size that the system gives and the bytes read.
func FileTooLarge(path string, size, limit int64) Message {
	return say("E316", "'%s' has at least %s, and the read limit is %d", clip(path), count(size, "byte"), limit).
		fix("raise --max-read")
}

// Causes for [CannotRead] and [CannotWrite], besides the system's own.
const (
	CauseNUL     = "its name holds a NUL"
	CauseNotUTF8 = "it is not UTF-8 text"
	CauseCeiling = "it is a ceiling"
)

// CannotRead is why read_file and read_file_secret fail.
func CannotRead(path, cause string) string {
	return fmt.Sprintf("cannot read file '%s': %s", clip(path), cause)
}

// CannotWrite reports a write_file that could not be done.
func CannotWrite(path, cause string) Message {
	return say("E608", "cannot write file '%s': %s", clip(path), cause).
		fix("check that its directory exists and that you may write there")
}
