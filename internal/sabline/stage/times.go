package stage

import (
	"bytes"
	"regexp"
	"time"

	"lockstep/gate"
)

// Misformed is where an observation has a line for each masked time that is not
// written as the specification says. Laws see only what the masks leave, so the
// form is tested as the frames arrive. It is no stage of a check, and is never compared.
const Misformed gate.Stage = "misformed"

var (
	oneDecimal = regexp.MustCompile(`^\d+\.\d$`)
	digits     = regexp.MustCompile(`\d+`)
)

// timeFields are the masked fields that have a form.
var timeFields = []struct {
	key        []byte
	wellFormed func(value []byte) bool
}{
	{[]byte(`"startedAt":`), isInstant},
	{[]byte(`"wall_time_ms":`), oneDecimal.Match},
}

func isInstant(value []byte) bool {
	const layout = `"2006-01-02T15:04:05.000Z"`
	instant, err := time.Parse(layout, string(value))
	return err == nil && instant.Format(layout) == string(value) // Parse also takes an hour of one digit
}

// noteMisformed tests the times in a receipt or a start event. No other key there
// has their names, and a quote inside a string is escaped.
func (t *Transcript) noteMisformed(record []byte) {
	for _, field := range timeFields {
		_, value, found := bytes.Cut(record, field.key)
		if end := bytes.IndexAny(value, ",}"); end >= 0 {
			value = value[:end]
		}
		if found && !field.wellFormed(value) {
			// Without its digits, it is the same when the run is repeated.
			t.write(Misformed, field.key, digits.ReplaceAll(value, []byte("N")))
		}
	}
}
