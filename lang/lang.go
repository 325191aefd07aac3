// Package lang is Sabline as data: the wording of every error and failure
// reason, and the sources of the standard library.
//
// Each function of the catalogue stands for one situation, and its comment
// says which. A runtime decides that the situation holds and supplies the
// values; the catalogue only words them. Functions that return a [Message] are
// coded errors. Those that return a string are the reasons of catchable
// failures, or say what is wrong with a budget or with a file that sets one.
//
// Values are given like this:
//
//   - A type is spelled as a program would write it: "Map of Text to Int",
//     "fn(Int, T) -> Bool". A function type with no result has no arrow, and the
//     type of a call with no result is "Unit".
//   - A function has its full name: "area", "geo.area", "fn#3", "geo.fn#4".
//   - A file is spelled as in the position of an error.
package lang

import (
	"fmt"
	"reflect"
	"strings"

	"lockstep/lang/stdlib"
)

// A Message is a coded error without its position.
type Message struct {
	Code  string   // such as "E402"
	Text  string   // what is wrong
	Fixes []string // what to do about it
}

// StdlibDir is the directory by which the standard library's files are named.
const StdlibDir = "<stdlib>/"

// Stdlib returns the source of the standard library file with the given base
// name, such as "std.vel".
func Stdlib(name string) (source []byte, ok bool) { return stdlib.Source(name) }

func say(code, format string, values ...any) Message {
	return Message{Code: code, Text: word(format, values)}
}

// maxValue is the most bytes that any one value adds to a message. A name may be
// as long as its file, and a file may have a problem for every few bytes.
const maxValue = 16 << 10

func word(format string, values []any) string {
	for i, value := range values {
		if v := reflect.ValueOf(value); v.Kind() == reflect.String && v.Len() > maxValue {
			values[i] = clip(v.String())
		}
	}
	return fmt.Sprintf(format, values...)
}

// fix returns m with one more piece of advice.
func (m Message) fix(format string, values ...any) Message {
	m.Fixes = append(m.Fixes, word(format, values))
	return m
}

// maxShown is how many code points of a program's value a message shows.
const maxShown = 1000

// clip shortens a value that would drown the message around it.
func clip(value string) string {
	shown := 0
	for i := range value {
		if shown == maxShown {
			return value[:i] + "..."
		}
		shown++
	}
	return value
}

// count returns "1 item" or "2 items".
func count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// commas joins items, and leaves out those that clip would.
func commas(items []string) string { return strings.Join(items[:min(len(items), maxShown)], ", ") }
