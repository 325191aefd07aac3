package archive

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
)

func readTar(file *io.SectionReader, l *listing) error {
	return readEntries(&stream{r: bufio.NewReaderSize(file, 64<<10)}, l)
}

func readGzippedTar(file *io.SectionReader, l *listing) error {
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return explain(err)
	}
	s := &stream{r: unzipped}
	if err := readEntries(s, l); err != nil {
		return err
	}
	// The checksum comes after the tar's end. Some writers put padding after that,
	// which gzip takes for a bad header.
	if _, err := io.Copy(io.Discard, s); err != errEnded && err != gzip.ErrHeader {
		return explain(err)
	}
	return nil
}

func readEntries(s *stream, l *listing) error {
	r := tar.NewReader(s)
	for {
		header, err := r.Next()
		switch {
		case err == io.EOF:
			return nil
		case l.entries == 0 && (err == tar.ErrHeader || err == errEnded):
			return errUnknown
		case err != nil:
			return explain(err)
		case header.Typeflag == tar.TypeXGlobalHeader:
			continue
		}
		mode := header.FileInfo().Mode()
		if header.Typeflag == tar.TypeLink {
			mode = fs.ModeSymlink
		}
		if err := l.add(header.Name, mode, uint64(max(header.Size, 0))); err != nil {
			return err
		}
	}
}

func explain(err error) error {
	switch err {
	case errBomb:
		return err
	case errEnded, io.ErrUnexpectedEOF:
		return errTruncated
	}
	return errDamaged
}

var errEnded = errors.New("the stream has ended")

// A stream is a tar's bytes, up to maxUnpacked. It ends with errEnded, because
// package tar takes io.EOF between blocks for the two zero blocks that end an archive.
type stream struct {
	r    io.Reader
	read int64
}

func (s *stream) Read(p []byte) (int, error) {
	if s.read > maxUnpacked {
		return 0, errBomb
	}
	n, err := s.r.Read(p)
	s.read += int64(n)
	if err == io.EOF {
		err = errEnded
	}
	return n, err
}
