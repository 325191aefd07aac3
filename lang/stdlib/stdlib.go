// Package stdlib holds the sources of Sabline's standard library.
package stdlib

import "embed"

// go-fuzz can build a package only if each of these lines names one file.
//
//go:embed csv.vel
//go:embed dates.vel
//go:embed db.vel
//go:embed env_tools.vel
//go:embed http.vel
//go:embed log.vel
//go:embed money.vel
//go:embed rest.vel
//go:embed std.vel
//go:embed time.vel
var files embed.FS

// Source returns the file with the given base name, such as "std.vel".
func Source(name string) (source []byte, ok bool) {
	source, err := files.ReadFile(name)
	return source, err == nil
}
