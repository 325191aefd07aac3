// Package userfile handles the files that a user names: it reads them within a
// limit, takes their text as people save it, and keeps outputs off them.
//
// Start with [ReadText], or with [Read] where every byte counts.
package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// MaxSettings is the limit on a file of settings.
const MaxSettings Size = 16 << 20

// ErrUTF16 is the error for a file that [IsUTF16].
var ErrUTF16 = errors.New("it is saved as UTF-16; save it as UTF-8")

// Read returns the bytes of a file, which may be at most limit long.
//
// A pipe is read if something is writing to it, as with a shell's <(command).
// One that has no writer, and any device but the null device, is refused, since
// it might never end. Every error is an [*fs.PathError].
func Read(path string, limit Size) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, readError(path, "open", errors.Unwrap(err))
	}
	isPipe := info.Mode().Type() == fs.ModeNamedPipe
	switch {
	case info.IsDir():
		return nil, readError(path, "read", errors.New("it is a directory"))
	case isNullDevice(info):
		return nil, nil
	case !info.Mode().IsRegular() && !isPipe:
		return nil, readError(path, "read", errors.New("it is a device or a socket, and not a file"))
	case info.Size() > int64(limit):
		return nil, tooLong(path, limit)
	}

	file, err := openWithoutWaiting(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, int64(limit)+1))
	switch {
	case err != nil:
		return nil, err
	case data.Len() > int(limit):
		return nil, tooLong(path, limit)
	case isPipe && data.Len() == 0:
		return nil, readError(path, "read", errors.New("it is a pipe, and nothing is writing to it"))
	}
	return data.Bytes(), nil
}

func isNullDevice(info fs.FileInfo) bool {
	if info.Mode()&fs.ModeDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err == nil && os.SameFile(info, null)
}

func readError(path, op string, cause error) error {
	return &fs.PathError{Op: op, Path: path, Err: cause}
}

func tooLong(path string, limit Size) error {
	return readError(path, "read", fmt.Errorf("it is longer than %s", limit))
}

// ReadText is [Read] and then [Clean], and refuses UTF-16.
func ReadText(path string, limit Size) ([]byte, error) {
	data, err := Read(path, limit)
	if err != nil {
		return nil, err
	}
	if IsUTF16(data) {
		return nil, readError(path, "read", ErrUTF16)
	}
	return Clean(data), nil
}

// Clean returns data without a leading byte-order mark, and with LF for CRLF.
// The result may share data's memory.
func Clean(data []byte) []byte {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !bytes.Contains(data, []byte("\r\n")) {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// IsUTF16 reports whether data begins as UTF-16 text does: with its byte-order
// mark, or with two characters that each have a zero byte on the same side.
func IsUTF16(data []byte) bool {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return true
	}
	if len(data) < 4 {
		return false
	}
	little := data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0
	big := data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0
	return little || big
}
