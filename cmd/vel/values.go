package main

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// parseInto makes a flag that leaves *dst nil unless it is given.
func parseInto[T any](dst **T, parse func(string) (*T, error)) func(string) error {
	return func(text string) (err error) {
		*dst, err = parse(text)
		return err
	}
}

func parseText(text string) (*string, error) { return &text, nil }

var errNotDigits = errors.New("it must be a whole number, in digits alone")

func parseSeed(text string) (*big.Int, error) {
	seed, ok := new(big.Int).SetString(text, 10)
	if !ok || strings.ContainsAny(text, "+-") {
		return nil, errNotDigits
	}
	return seed, nil
}

func parseCount(text string) (*int64, error) { return parseScaled(text, 0) }
func parseMiB(text string) (*int64, error)   { return parseScaled(text, 20) }

// parseScaled returns the number in text times 2 to the power of shift.
func parseScaled(text string, shift int) (*int64, error) {
	n, err := strconv.ParseUint(text, 10, 63-shift)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return nil, errors.New("it is too large")
	case err != nil:
		return nil, errNotDigits
	}
	return new(int64(n) << shift), nil
}

// secondsInto makes a flag of a positive time: seconds, or a number with its unit.
func secondsInto(dst *time.Duration) func(string) error {
	return func(text string) (err error) {
		if strings.Trim(text, "0123456789.") == "" {
			text += "s"
		}
		if *dst, err = time.ParseDuration(text); err != nil || *dst <= 0 {
			return errors.New("it must be a number of seconds above 0, such as 30 or 0.5")
		}
		return nil
	}
}

// positiveInto makes a flag of a whole number from 1 up.
func positiveInto(dst *int) func(string) error {
	return func(text string) error {
		n, err := strconv.ParseUint(text, 10, 30)
		if err != nil || n == 0 {
			return errors.New("it must be a whole number from 1 to a billion")
		}
		*dst = int(n)
		return nil
	}
}

// parseTime reads the usual forms of ISO 8601, in UTC unless a zone is given.
func parseTime(text string) (*time.Time, error) {
	text = strings.Replace(text, " ", "T", 1)
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, zone := range []string{"", "Z07:00", "Z0700"} {
			t, err := time.Parse(time.DateOnly+clock+zone, text)
			if year := t.UTC().Year(); err == nil && 1 <= year && year <= 9999 {
				return &t, nil
			}
		}
	}
	return nil, errors.New("it must be a time in the years 1 to 9999, such as 2027-01-04T08:30:00Z")
}
