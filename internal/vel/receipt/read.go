package receipt

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"lockstep/internal/sys/jsonspan"
	"lockstep/protocol"
)

// maxFile is the length in bytes of the longest receipt that is read.
const maxFile = 64 << 20

// formats are the predicate types that a receipt may have, each with its schema.
// The later ones are from before Sabline had its name.
var formats = [][2]string{
	{PredicateType, Schema},
	{"https://velaris-lang.dev/receipt/v1", "velaris.receipt/1"},
	{"https://gowrishankar-infra.github.io/velaris-lang/receipt/v1", "velaris.receipt/1"},
}

// Read reads the receipt in a file. One from before receipts had an OS policy is
// left with no level of confinement.
func Read(path string) (*Statement, error) {
	s, err := parse(protocol.ReadFile(path, maxFile))
	if err != nil {
		return nil, fmt.Errorf("cannot use the receipt %s: %w", path, err)
	}
	return s, nil
}

func parse(file protocol.File) (*Statement, error) {
	switch {
	case file.Fault != "":
		return nil, errors.New(file.Fault)
	case len(file.Data) > maxFile:
		return nil, fmt.Errorf("it is longer than the limit of %d MiB", maxFile>>20)
	}
	text := bytes.TrimPrefix(file.Data, []byte("\uFEFF"))
	s := new(Statement)
	if err := json.Unmarshal(text, s); err != nil {
		return nil, fmt.Errorf("it is not a receipt in UTF-8 JSON: %w", err)
	}
	if s.Type != StatementType || !slices.Contains(formats, [2]string{s.PredicateType, s.Predicate.Schema}) {
		return nil, fmt.Errorf("it is not an in-toto Statement of a %s", Schema)
	}
	if len(s.Subject) == 0 || jsonspan.Value(text, "predicate", "budget") == nil {
		return nil, errors.New("it has no subject or no budget")
	}
	if jsonspan.Value(text, "predicate", "run_parameters", "os_policy_sha256") == nil {
		s.Predicate.Parameters.Level = ""
	}
	return s, nil
}
