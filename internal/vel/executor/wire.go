// Package executor lets a service read one person's files without the right to:
// it asks a process that runs as the person. The service calls [Connect], and
// that process [Serve]. docs/sabline/executor.md has the rules and the wire protocol.
package executor

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// version names the wire protocol. A connection carries a greeting, a request
// and an answer, each one line of JSON.
const version = "lockstep.executor/1"

// The longest lines, in bytes. JSON may spell one byte with six.
const (
	maxGreeting = 1 << 10
	maxRequest  = 6*maxPath + 1<<10
	maxAnswer   = 6*maxText + 1<<10

	maxPath = 4096
	maxText = 4 << 20
)

// callTime is the longest that a connection lasts.
const callTime = 60 * time.Second

// A greeting is what an executor says before it reads anything.
type greeting struct {
	Protocol string `json:"protocol"`
	// Error, if set, is refused or busy, and ends the connection.
	Error string `json:"error,omitzero"`
}

const (
	refused = "refused"
	busy    = "busy"
)

type request struct {
	Tool string `json:"tool"`
	Path string `json:"path"`
}

// An answer has exactly one of its fields.
type answer struct {
	Result jsontext.Value `json:"result,omitzero"`
	Error  string         `json:"error,omitzero"`
}

func send(w io.Writer, message any) error {
	line, err := json.Marshal(message)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

// receive reads a line of at most limit bytes. It may read past the line, which
// loses nothing because the two ends take turns.
func receive(r io.Reader, limit int, message any, options ...json.Options) error {
	line, err := bufio.NewReader(io.LimitReader(r, int64(limit))).ReadBytes('\n')
	switch {
	case err == nil:
		return json.Unmarshal(line, message, options...)
	case len(line) == limit:
		return fmt.Errorf("the line is over %d bytes", limit)
	}
	return err
}
