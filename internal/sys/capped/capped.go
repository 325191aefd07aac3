// Package capped keeps a part of an output whose length nobody vouches for.
package capped

// A Buffer keeps what is written to it up to a limit, and drops the rest.
type Buffer struct {
	// Overflow, if set, is called at each write that does not fit.
	Overflow func()

	kept     []byte
	limit    int
	keepsEnd bool
	cut      bool
}

// NewBuffer returns a Buffer that keeps the first limit bytes.
func NewBuffer(limit int) *Buffer { return &Buffer{limit: limit} }

// NewTail returns a Buffer that keeps the last limit bytes.
func NewTail(limit int) *Buffer { return &Buffer{limit: limit, keepsEnd: true} }

// Write never fails.
func (b *Buffer) Write(p []byte) (int, error) {
	room := b.limit - len(b.kept)
	if b.keepsEnd {
		b.kept = append(b.kept, p...)
		b.kept = b.kept[max(0, len(b.kept)-b.limit):]
	} else {
		b.kept = append(b.kept, p[:min(len(p), room)]...)
	}
	if len(p) > room {
		b.cut = true
		if b.Overflow != nil {
			b.Overflow()
		}
	}
	return len(p), nil
}

// String returns what was kept.
func (b *Buffer) String() string { return string(b.kept) }

// Cut reports whether anything was dropped.
func (b *Buffer) Cut() bool { return b.cut }
