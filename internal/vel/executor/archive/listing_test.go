package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A member is what to put in an archive.
type member struct {
	name string
	mode fs.FileMode
	data string
}

func sample() []member {
	return []member{
		{"d/", fs.ModeDir, ""}, {"d/a.txt", 0, "hello"}, {"../\"\n\xff", 0, strings.Repeat("\x00", 1024)},
		{"link", fs.ModeSymlink, ""}, {"fifo", fs.ModeNamedPipe, ""},
	}
}

const sampleEntries = `[{"name":"d/","type":"directory","size":0},{"name":"d/a.txt","type":"file","size":5},` +
	`{"name":"../\"\n` + "\uFFFD" + `","type":"file","size":1024},{"name":"link","type":"link","size":0},{"name":"fifo","type":"other","size":0}]`

func zipOf(t testing.TB, members ...member) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name}
		header.SetMode(m.mode)
		f, err := w.CreateHeader(header)
		must(t, err)
		f.Write([]byte(m.data))
	}
	must(t, w.Close())
	return b.Bytes()
}

func tarOf(t testing.TB, members ...member) []byte {
	flags := map[fs.FileMode]byte{0: tar.TypeReg, fs.ModeDir: tar.TypeDir, fs.ModeSymlink: tar.TypeSymlink, fs.ModeNamedPipe: tar.TypeFifo}
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	must(t, w.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "no entry"}}))
	for _, m := range members {
		must(t, w.WriteHeader(&tar.Header{Name: m.name, Typeflag: flags[m.mode], Size: int64(len(m.data))}))
		w.Write([]byte(m.data))
	}
	must(t, w.Close())
	return b.Bytes()
}

func gzipOf(data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write(data)
	w.Close()
	return b.Bytes()
}

func parseBytes(data []byte) (string, error) {
	listing, err := parse(bytes.NewReader(data), int64(len(data)))
	return string(listing), err
}

func TestListings(t *testing.T) {
	for _, test := range []struct {
		format, entries string
		data            []byte
	}{
		{"zip", sampleEntries, zipOf(t, sample()...)},
		{"tar", sampleEntries, tarOf(t, sample()...)},
		{"tar.gz", sampleEntries, gzipOf(tarOf(t, sample()...))},
		{"tar.gz", sampleEntries, append(gzipOf(tarOf(t, sample()...)), make([]byte, 512)...)},
		{"zip", "[]", zipOf(t)},
		{"tar", "[]", tarOf(t)},
	} {
		want := fmt.Sprintf(`{"format":%q,"entries":%s}`, test.format, test.entries)
		if got, err := parseBytes(test.data); got != want || err != nil {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	whole := tarOf(t, sample()...)
	for name, data := range map[string][]byte{
		"zip": zipOf(t, sample()...), "tar": whole, "tar.gz": gzipOf(whole),
		"zip in a zip": zipOf(t, member{"inner.zip", 0, string(zipOf(t, sample()...))}),
	} {
		for n := range data {
			if got, err := parseBytes(data[:n]); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Fatalf("%d of the %d bytes of a %s give %s (%v)", n, len(data), name, got, err)
			}
		}
	}
	if _, err := parseBytes(gzipOf(whole[:len(whole)-1024])); err != errTruncated {
		t.Errorf("a tar that was cut and then gzipped gives %v", err)
	}
}

func TestRefusals(t *testing.T) {
	var zipBomb, tarBomb bytes.Buffer
	w := zip.NewWriter(&zipBomb)
	for _, size := range []uint64{2, 1<<64 - 1} {
		_, err := w.CreateRaw(&zip.FileHeader{Name: "a", UncompressedSize64: size})
		must(t, err)
	}
	must(t, w.Close())
	must(t, tar.NewWriter(&tarBomb).WriteHeader(&tar.Header{Name: "a", Size: maxUnpacked + 1}))
	badSum := gzipOf(tarOf(t))
	badSum[len(badSum)-5]++

	for name, test := range map[string]struct {
		data []byte
		want error
	}{
		"text":           {[]byte(strings.Repeat("text\n", 200)), errUnknown},
		"gzipped text":   {gzipOf([]byte("text")), errUnknown},
		"a bad checksum": {badSum, errDamaged},
		"a zip bomb":     {zipBomb.Bytes(), errBomb},
		"a tar bomb":     {gzipOf(tarBomb.Bytes()), errBomb},
		"endless zeros":  {bytes.Repeat(gzipOf(make([]byte, 1<<20)), maxUnpacked>>20+1), errBomb},
		"long names":     {zipOf(t, slices.Repeat([]member{{name: strings.Repeat("n", 1<<15)}}, maxListing>>15)...), errLong},
	} {
		if _, err := parseBytes(test.data); err != test.want {
			t.Errorf("%s: the error is %v, want %v", name, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(zipOf(f, sample()...))
	f.Add(tarOf(f, sample()...))
	f.Add(gzipOf(tarOf(f, sample()...)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if listing, err := parseBytes(data); err == nil && !jsontext.Value(listing).IsValid() {
			t.Errorf("the listing is not JSON: %s", listing)
		}
	})
}
