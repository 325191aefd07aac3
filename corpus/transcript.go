package corpus

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"lockstep/gate"
	"lockstep/internal/client"
	"lockstep/internal/jsonspan"
	"lockstep/protocol"
)

// maxTranscript bounds what a side may write before its end frame. A run under
// the default limits writes under a tenth of it.
const maxTranscript = 512 << 20

// A transcript collects the frames of one reply.
type transcript struct {
	req  *protocol.Request
	seen gate.Observation
	size int
}

func (t *transcript) take(f client.Frame) error {
	switch f.Kind {
	case client.End:
		return t.end(f)
	case client.Event:
		t.write(streams, f.Raw)
	case client.Call:
		t.write(calls, f.Raw)
	default:
		t.write(runs, f.Raw)
	}
	if f.Kind != client.Event {
		// The stream keeps the frame's place, so that their order is compared too.
		t.write(streams, []byte(`"`+f.Kind+`"`))
	}
	if t.size += len(f.Raw); t.size > maxTranscript {
		return fmt.Errorf("%w: it wrote more than %d MiB in one reply", client.ErrGarbled, maxTranscript>>20)
	}
	return nil
}

// lifted gives the field of an op's reply that is a stage of its own.
var lifted = map[protocol.Op]struct {
	field string
	stage gate.Stage
}{
	protocol.OpCheck: {"audit", audits},
	protocol.OpRun:   {"receipt", receipts},
}

func (t *transcript) end(f client.Frame) error {
	// Two sides that both refuse a request have compared nothing.
	if bytes.HasPrefix(f.Body, []byte(`{"rejected":`)) {
		return fmt.Errorf("%w: it rejected the request: %.500s", client.ErrGarbled, f.Body)
	}
	rest := [][]byte{f.Raw}
	if part, ok := lifted[t.req.Op]; ok {
		if spans := jsonspan.Find(f.Raw, []string{"end", part.field}); len(spans) > 0 {
			t.write(part.stage, f.Raw[spans[0].Start:spans[0].End])
			rest = [][]byte{f.Raw[:spans[0].Start], []byte("null"), f.Raw[spans[0].End:]}
		}
	}
	t.write(replyStage(t.req), rest...)
	return nil
}

// write adds one line, made of parts, to a stage.
func (t *transcript) write(stage gate.Stage, parts ...[]byte) {
	text := t.seen[stage]
	for _, part := range parts {
		text = append(text, part...)
	}
	t.seen[stage] = append(text, '\n')
}

// listFiles returns the listing of what is in dir.
func listFiles(dir string) ([]byte, error) {
	if entries, err := os.ReadDir(dir); len(entries) == 0 {
		return nil, err // as it is after most runs, for half the system calls
	}
	var found []gate.File
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		f := gate.File{Name: name, Type: entry.Type()}
		switch f.Type {
		case 0:
			f.Data, err = fs.ReadFile(root, name)
		case fs.ModeSymlink:
			var target string
			target, err = fs.ReadLink(root, name)
			f.Data = []byte(target)
		}
		found = append(found, f)
		return err
	})
	return listing(found), err
}

// listing has a line for each file and each directory that holds one, sorted by
// name. Of two files with one name, the later counts.
func listing(all []gate.File) []byte {
	byName := map[string]gate.File{}
	for _, f := range all {
		byName[f.Name] = f
		for dir := path.Dir(f.Name); dir != "."; dir = path.Dir(dir) {
			byName[dir] = gate.File{Type: fs.ModeDir}
		}
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		text = fmt.Appendf(text, "%c %q %q\n", byName[name].Type.String()[0], name, byName[name].Data)
	}
	return text
}
