package protocol

import (
	"os"
	"time"
)

// StopInterval is how many steps a runtime takes between two calls of [Conn.StopAsked].
const StopInterval = 256

// stopDelay is how long the absence of a stop file is remembered. Looking costs
// as much as StopInterval steps of a fast runtime do.
const stopDelay = time.Millisecond

// StopAsked reports whether the request's stop file exists.
func (c *Conn) StopAsked() bool {
	if c.stopFile == "" || time.Since(c.looked) < stopDelay {
		return false
	}
	_, err := os.Stat(c.stopFile)
	if err != nil {
		c.looked = time.Now()
	}
	return err == nil
}
