package executor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/vel/executor/archive"
	"lockstep/protocol"
)

// perform answers a request from a user who may ask.
func perform(ctx context.Context, home string, req request) answer {
	var result jsontext.Value
	var err error
	switch req.Tool {
	case protocol.ReadTool:
		result, err = readText(home, req.Path)
	case protocol.OpenTool:
		result, err = listArchive(ctx, home, req.Path)
	default:
		return answer{Error: fmt.Sprintf("there is no tool %.64q, only %s and %s", req.Tool, protocol.ReadTool, protocol.OpenTool)}
	}
	if err != nil {
		// The path is cut because a program sees only the first 300 characters.
		return answer{Error: fmt.Sprintf("cannot read %.120q: %v", req.Path, cause(err))}
	}
	return answer{Result: result}
}

func readText(home, path string) (jsontext.Value, error) {
	file, err := open(home, path, maxText)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch text, err := io.ReadAll(io.LimitReader(file, maxText+1)); {
	case err != nil:
		return nil, err
	case len(text) > maxText: // it has grown
		return nil, tooLarge(maxText)
	case !utf8.Valid(text):
		return nil, errors.New("it is not UTF-8 text")
	default:
		return json.Marshal(string(text))
	}
}

func listArchive(ctx context.Context, home, path string) (jsontext.Value, error) {
	file, err := open(home, path, archive.MaxFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return archive.List(ctx, file)
}

// open opens for reading a regular file in home, of at most limit bytes.
func open(home, path string, limit int64) (*os.File, error) {
	found, err := find(home, path)
	if err != nil {
		return nil, err
	}
	defer found.Close()
	switch kind := found.info.Mode().Type(); {
	case kind != 0:
		return nil, fmt.Errorf("it is a %s, not a regular file", kindName(kind))
	case found.links() > 1:
		return nil, errors.New("it has another hard link, which may be a credential or outside the home")
	case found.info.Size() > limit:
		return nil, tooLarge(limit)
	}
	return found.reopen()
}

func kindName(kind os.FileMode) string {
	switch kind {
	case os.ModeDir:
		return "directory"
	case os.ModeNamedPipe:
		return "FIFO"
	case os.ModeSocket:
		return "socket"
	}
	return "device"
}

func tooLarge(limit int64) error { return fmt.Errorf("it is over the limit of %d MiB", limit>>20) }
