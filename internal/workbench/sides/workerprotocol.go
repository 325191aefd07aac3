package sides

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/runner"
)

// workerProtocol is one line of JSON each way for a case, and no greeting.
// docs/gate/sides.md specifies it.
const workerProtocol = "lockstep.worker/1"

type workerRequest struct {
	Protocol string   `json:"protocol"`
	ID       int      `json:"id"`
	Dir      string   `json:"dir"`
	Path     string   `json:"path"`
	Args     []string `json:"args"`
	// Exactly one of these is set.
	Stdin       *string `json:"stdin,omitzero"`
	StdinBase64 []byte  `json:"stdin_base64,omitzero"`
}

func newWorkerRequest(dir, path string, args []string, stdin []byte) workerRequest {
	r := workerRequest{Protocol: workerProtocol, Dir: dir, Path: path, Args: args}
	if utf8.Valid(stdin) {
		r.Stdin = new(string(stdin))
	} else {
		r.StdinBase64 = stdin
	}
	return r
}

func (r workerRequest) encode() ([]byte, error) {
	line, err := json.Marshal(r)
	if err != nil {
		return nil, fmt.Errorf("a worker cannot be given %q, since its path or an argument is not UTF-8", r.Path)
	}
	return append(line, '\n'), nil
}

type workerReply struct {
	ID           *int   `json:"id"`
	Stdout       string `json:"stdout"`
	StdoutBase64 []byte `json:"stdout_base64"`
	Stderr       string `json:"stderr"`
	StderrBase64 []byte `json:"stderr_base64"`
	Status       *int   `json:"status"`
}

// maxReply is how long a reply's line may be: room for both streams at twice their
// size, as escapes or base64 make them.
func maxReply(maxOutput int) int { return 4*min(maxOutput, 1<<28) + 64<<10 }

// maxQuoted is how many bytes of a bad reply its error shows.
const maxQuoted = 200

// decodeReply reads the answer to the request whose id is given.
func decodeReply(line []byte, id, maxOutput int) (runner.Output, error) {
	var r workerReply
	err := json.Unmarshal(line, &r)
	if fault := r.fault(err, id); fault != "" {
		quoted := printable.Clip(string(bytes.TrimSpace(line)), maxQuoted)
		return runner.Output{}, fmt.Errorf("%w: the worker's answer %s: %#q", gate.ErrGarbled, fault, quoted)
	}
	out := runner.Output{Stdout: append(r.StdoutBase64, r.Stdout...), Stderr: append(r.StderrBase64, r.Stderr...), Status: *r.Status}
	switch {
	case len(out.Stdout) > maxOutput:
		return runner.Output{}, runner.TooLong("stdout", maxOutput)
	case len(out.Stderr) > maxOutput:
		return runner.Output{}, runner.TooLong("stderr", maxOutput)
	}
	return out, nil
}

// fault says what is wrong with a reply that was decoded with the error err. It
// is "" if nothing is.
func (r *workerReply) fault(err error, id int) string {
	wrongType, _ := errors.AsType[*json.SemanticError](err)
	switch {
	case wrongType != nil && wrongType.JSONPointer != "":
		key := wrongType.JSONPointer.LastToken()
		return fmt.Sprintf("needs %s for %q", valueOf(key), key)
	case err != nil:
		return "is not one JSON object in valid UTF-8"
	case r.ID == nil || *r.ID != id:
		return `does not have the "id" that was asked for`
	case r.Status == nil:
		return `has no "status"`
	case r.Stdout != "" && len(r.StdoutBase64) > 0, r.Stderr != "" && len(r.StderrBase64) > 0:
		return "has a stream both as text and as base64"
	}
	return ""
}

// valueOf describes the value of a key of a reply.
func valueOf(key string) string {
	switch key {
	case "id", "status":
		return "a whole number"
	case "stdout", "stderr":
		return "a string"
	}
	return "padded base64"
}
