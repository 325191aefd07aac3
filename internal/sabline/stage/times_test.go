package stage

import (
	"testing"

	"lockstep/protocol"
)

func TestTheFormOfAMaskedTimeIsNoted(t *testing.T) {
	for record, want := range map[string]string{
		`{"startedAt":"2027-01-04T08:30:00.125Z","wall_time_ms":10.0}`: "",
		`{"reason":"\"startedAt\":1"}`:                                 "",
		`{"startedAt":"2027-01-04T08:30:00Z"}`:                         `"startedAt":"N-N-NTN:N:NZ"` + "\n",
		`{"startedAt":"2027-01-04T8:30:00.125Z"}`:                      `"startedAt":"N-N-NTN:N:N.NZ"` + "\n",
		`{"startedAt":"2027-31-01T08:30:00.125Z"}`:                     `"startedAt":"N-N-NTN:N:N.NZ"` + "\n",
		`{"startedAt":"2027-01-04T08:30:00.125+01:00"}`:                `"startedAt":"N-N-NTN:N:N.N+N:N"` + "\n",
		`{"wall_time_ms":0.25,"z":1}`:                                  `"wall_time_ms":N.N` + "\n",
		`{"wall_time_ms":-1.0}`:                                        `"wall_time_ms":-N.N` + "\n",
	} {
		var transcript Transcript
		transcript.Begin(&protocol.Request{Op: protocol.OpRun})
		transcript.noteMisformed([]byte(record))
		if got := string(transcript.Seen()[Misformed]); got != want {
			t.Errorf("%s is noted as %q, want %q", record, got, want)
		}
	}
}
