//go:build unix

package client

import (
	"io"
	"testing"
)

func TestClosingAReplyPipeEndsAReadThoughItsWriterLives(t *testing.T) {
	r, w, err := replyPipe()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	w.WriteString("a")
	if _, err := io.ReadFull(r, make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	go r.Close()
	if n, err := r.Read(make([]byte, 1)); n != 0 || err == nil || err == io.EOF {
		t.Errorf("the read gave %d bytes and the error %v", n, err)
	}
}
