package receipt

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"lockstep/internal/sys/jsonspan"
	"lockstep/internal/sys/userfile"
)

// maxFile is the length in bytes of the longest receipt that is read.
const maxFile = 64 << 20

// The predicate types and the schemas that a receipt may have. The later ones are
// from when Sabline was called Velaris, and either goes with either.
var (
	predicateTypes = []string{PredicateType, "https://velaris-lang.dev/receipt/v1", "https://gowrishankar-infra.github.io/velaris-lang/receipt/v1"}
	schemas        = []string{Schema, "velaris.receipt/1"}
)

// Read reads the receipt in a file. One from before receipts had an OS policy is
// left with no level of confinement.
func Read(path string) (*Statement, error) {
	text, err := userfile.ReadText(path, maxFile)
	if err != nil {
		return nil, fmt.Errorf("cannot use the receipt %s: %w", path, errors.Unwrap(err))
	}
	s, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot use the receipt %s: %w", path, err)
	}
	return s, nil
}

func parse(text []byte) (*Statement, error) {
	s := new(Statement)
	s.Predicate.Parameters.MaxReadBytes = DefaultMaxRead // unless it says
	if err := json.Unmarshal(text, s); err != nil {
		return nil, fmt.Errorf("it is not a receipt in UTF-8 JSON: %w", err)
	}
	if s.Type != StatementType || !slices.Contains(predicateTypes, s.PredicateType) || !slices.Contains(schemas, s.Predicate.Schema) {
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
