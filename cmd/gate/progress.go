package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A progress is a bar on a terminal, and nothing anywhere else.
type progress struct {
	bar *progressbar.ProgressBar
}

func newProgress(w io.Writer, total int) progress {
	return progress{progressbar.NewOptions(max(total, 1),
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetVisibility(isTerminal(w)),
		progressbar.OptionSetDescription("cases"),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

// A bar that cannot be drawn is no reason to stop, so its errors are dropped.

func (p progress) set(done int) { p.bar.Set(done) }
func (p progress) clear()       { p.bar.Finish() }

func isTerminal(w io.Writer) bool {
	f, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(f.Fd()))
}

// A status tells how work of no known length is going: on one line that is
// redrawn on a terminal, and now and then in a log.
type status struct {
	w           io.Writer
	start, last time.Time
	every       time.Duration
	erase, end  string
}

func newStatus(w io.Writer) *status {
	s := &status{w: w, start: time.Now(), last: time.Now(), every: 10 * time.Second, end: "\n"}
	if isTerminal(w) {
		s.every, s.erase, s.end = 200*time.Millisecond, "\r\x1b[K", ""
	}
	return s
}

// show writes the text that it is given, if it is time to.
func (s *status) show(text func() string) {
	if time.Since(s.last) >= s.every {
		s.last = time.Now()
		fmt.Fprint(s.w, s.erase, text(), s.end)
	}
}

// say writes a line that stays.
func (s *status) say(line string) { fmt.Fprint(s.w, s.erase, line, "\n") }

// rate says how many things have been done, in what time.
func (s *status) rate(done int, things string) string {
	elapsed := time.Since(s.start)
	return fmt.Sprintf("%v: %d %s, %.0f a second", elapsed.Round(time.Second), done, things, float64(done)/elapsed.Seconds())
}
