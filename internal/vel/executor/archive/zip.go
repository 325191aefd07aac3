package archive

import (
	"archive/zip"
	"encoding/binary"
	"io"
)

// readZip reads a zip's directory, and sees that each entry is where that says.
func readZip(file *io.SectionReader, l *listing) error {
	r, err := zip.NewReader(file, file.Size())
	if err != nil {
		return errDamaged
	}
	// The directory comes last, so that of a zip stored in a truncated one could pass
	// for its own. The true one lists the entry with which the file begins.
	first := firstData(file)
	listed := false
	for _, f := range r.File {
		if err := l.add(f.Name, f.Mode(), f.UncompressedSize64); err != nil {
			return err
		}
		at, err := f.DataOffset()
		if err != nil || at > file.Size() || f.CompressedSize64 > uint64(file.Size()-at) {
			return errDamaged
		}
		listed = listed || at == first
	}
	if first != 0 && !listed {
		return errDamaged
	}
	return nil
}

// firstData returns the offset of the data of the entry with which a zip begins,
// or 0 if it is empty. A header ends with the lengths of two fields that follow it.
func firstData(file io.ReaderAt) int64 {
	var header [30]byte
	if _, err := file.ReadAt(header[:], 0); err != nil || string(header[:4]) != "PK\x03\x04" {
		return 0
	}
	return int64(len(header)) + int64(binary.LittleEndian.Uint16(header[26:])) + int64(binary.LittleEndian.Uint16(header[28:]))
}
