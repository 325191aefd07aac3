// Package capped keeps the start of an output whose length nobody vouches for.
package capped

import "strings"

// A Buffer keeps what is written to it up to a limit, and drops the rest.
type Buffer struct {
	kept  strings.Builder
	limit int
	cut   bool
}

// NewBuffer returns a Buffer that keeps limit bytes.
func NewBuffer(limit int) *Buffer { return &Buffer{limit: limit} }

// Write never fails.
func (b *Buffer) Write(p []byte) (int, error) {
	room := b.limit - b.kept.Len()
	b.kept.Write(p[:min(len(p), room)])
	b.cut = b.cut || len(p) > room
	return len(p), nil
}

// String returns what was kept.
func (b *Buffer) String() string { return b.kept.String() }

// Cut reports whether anything was dropped.
func (b *Buffer) Cut() bool { return b.cut }
