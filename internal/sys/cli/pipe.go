package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// outlivingStreams returns standard streams whose readers may leave early, as
// "head" does. What is written after that is dropped. Otherwise the first such
// write would end the process, or a child that had been given the stream.
func outlivingStreams() Streams {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // unlike Ignore, this is not inherited
	return Streams{In: os.Stdin, Out: outliving(os.Stdout), Err: outliving(os.Stderr)}
}

func outliving(stream *os.File) io.Writer {
	if info, err := stream.Stat(); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return pipe{stream}
	}
	return stream
}

// A pipe is a writer that does not mind whether it is read.
type pipe struct{ w io.Writer }

func (p pipe) Write(data []byte) (int, error) {
	n, err := p.w.Write(data)
	if ReaderLeft(err) {
		return len(data), nil
	}
	return n, err
}

// ReaderLeft reports whether err is from writing to a pipe that nobody reads any more.
func ReaderLeft(err error) bool {
	if runtime.GOOS == "windows" {
		const errorNoData = syscall.Errno(232) // "the pipe is being closed"
		const errorBrokenPipe = syscall.Errno(109)
		return errors.Is(err, errorNoData) || errors.Is(err, errorBrokenPipe)
	}
	return errors.Is(err, syscall.EPIPE)
}
