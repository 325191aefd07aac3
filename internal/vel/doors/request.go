package doors

import (
	"context"
	"errors"
	"math/big"
	"time"

	"github.com/go-json-experiment/json"

	"lockstep/host"
	"lockstep/internal/sys/userfile"
	"lockstep/protocol"
)

// A Program is the part that every request has.
type Program struct {
	Source *string `json:"source" jsonschema:"The Sabline program's text."`
	Name   string  `json:"name,omitzero" jsonschema:"Its file name in errors and in the receipt. The default is main.vel."`
}

// A CheckRequest asks for a check.
type CheckRequest struct {
	Program
	Strict bool `json:"strict,omitzero" jsonschema:"Also refuse each loop that is not shown to end."`
}

// A RunRequest asks for a run.
type RunRequest struct {
	Program
	Profile     string     `json:"profile,omitzero" jsonschema:"A profile that the server covers, which allow may only narrow: locked-down, default or trusted."`
	Allow       *string    `json:"allow,omitzero" jsonschema:"The budget: grants parted by commas, such as io,clock,fs:read:data. The default is the profile's, or else io."`
	Deny        string     `json:"deny,omitzero" jsonschema:"Effects to take away from the budget."`
	Args        []string   `json:"args,omitzero" jsonschema:"What args() gives."`
	Stdin       string     `json:"stdin,omitzero" jsonschema:"All of standard input."`
	Seed        *big.Int   `json:"seed,omitzero" jsonschema:"Seeds random()."`
	FreezeTime  *time.Time `json:"freeze_time,omitzero" jsonschema:"Fixes the clock, such as 2027-01-04T08:30:00Z."`
	Timeout     *float64   `json:"timeout,omitzero" jsonschema:"A deadline in seconds, no later than the server's."`
	MaxMemoryMB *int       `json:"max_memory_mb,omitzero" jsonschema:"A memory cap in MiB, no larger than the server's."`
}

// limits returns what r asks for, which may be no more than most.
func (r *RunRequest) limits(most host.Limits) (host.Limits, error) {
	if t := r.Timeout; t != nil {
		if *t < 0.001 || *t > most.Timeout.Seconds() {
			return most, Refuse(BadRequest, `"timeout" must be from 0.001 to %g seconds`, most.Timeout.Seconds())
		}
		most.Timeout = time.Duration(*t * float64(time.Second)).Round(time.Microsecond)
	}
	if m := r.MaxMemoryMB; m != nil {
		if *m < 1 || *m > most.MaxMemoryMB {
			return most, Refuse(BadRequest, `"max_memory_mb" must be from 1 to %d`, most.MaxMemoryMB)
		}
		most.MaxMemoryMB = *m
	}
	return most, nil
}

// An Operation takes a request as JSON, and gives its reply as JSON.
type Operation func(ctx context.Context, request []byte) ([]byte, *Refusal)

// Offer makes an Operation of one of the methods of s.
func Offer[Request, Reply any](s *Service, method func(context.Context, *Request) (*Reply, error)) Operation {
	integers := json.WithUnmarshalers(json.JoinUnmarshalers(json.UnmarshalFunc(parseBigInt), json.UnmarshalFunc(parseInt)))
	return func(ctx context.Context, text []byte) ([]byte, *Refusal) {
		if len(text) > s.MaxRequest {
			return nil, Refuse(TooLarge, "the request is longer than the limit of %d bytes", s.MaxRequest)
		}
		if userfile.IsUTF16(text) {
			return nil, Refuse(BadRequest, "the request is UTF-16, and must be UTF-8")
		}
		request := new(Request)
		// A misspelt "deny" that went unnoticed would widen a run.
		if err := json.Unmarshal(userfile.Clean(text), request, json.RejectUnknownMembers(true), integers); err != nil {
			return nil, Refuse(BadRequest, "the request is not the JSON that is wanted: %v", err)
		}
		reply, err := method(ctx, request)
		if err == nil {
			text, err = protocol.Marshal(reply)
		}
		if err != nil {
			return nil, refusalOf(err)
		}
		return text, nil
	}
}

// parseBigInt reads an integer as JSON Schema has them: any number with no
// fraction, such as 64, 64.0 or 6.4e1. It is exact.
func parseBigInt(text []byte, n *big.Int) error {
	number, ok := new(big.Rat).SetString(string(text))
	if !ok || !number.IsInt() {
		return errors.New("it must be a whole number")
	}
	n.Set(number.Num())
	return nil
}

func parseInt(text []byte, n *int) error {
	var exact big.Int
	if err := parseBigInt(text, &exact); err != nil {
		return err
	}
	if exact.BitLen() > 31 {
		return errors.New("it is too large")
	}
	*n = int(exact.Int64())
	return nil
}
