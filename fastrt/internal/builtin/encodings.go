package builtin

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

var encodings = yielding([]*Builtin{
	encoder("sha256", func(string) int { return hex.EncodedLen(sha256.Size) }, appendDigest),
	encoder("hex_encode", func(s string) int { return hex.EncodedLen(len(s)) }, hex.AppendEncode),
	encoder("base64_encode", func(s string) int { return base64.StdEncoding.EncodedLen(len(s)) }, base64.StdEncoding.AppendEncode),
	encoder("url_encode", urlEncodedLen, appendURLEncoded),
	decoder("hex_decode", hex.DecodeString, lang.NotHex),
	decoder("base64_decode", base64.StdEncoding.DecodeString, lang.NotBase64),
})

// encoder returns a builtin that measures its result before it makes it.
func encoder(name string, measure func(string) int, encode func(dst, src []byte) []byte) *Builtin {
	run := func(c *call) (vm.Value, error) {
		size := measure(c.text(0))
		if err := c.RoomFor(size); err != nil {
			return vm.Value{}, err
		}
		return vm.NewText(string(encode(make([]byte, 0, size), []byte(c.text(0))))), nil
	}
	return &Builtin{Name: name, Params: []Role{Text}, Result: Text, run: run}
}

func decoder(name string, decode func(string) ([]byte, error), why func() string) *Builtin {
	run := func(c *call) (vm.Value, error) {
		switch decoded, err := decode(c.text(0)); {
		case err != nil || strings.ContainsAny(c.text(0), "\r\n"): // which Go's base64 would skip
			return vm.Value{}, vm.Failure(why())
		case !utf8.Valid(decoded):
			return vm.Value{}, vm.Failure(lang.DecodedNotText())
		default:
			return vm.NewText(string(decoded)), nil
		}
	}
	return &Builtin{Name: name, Params: []Role{Text}, Result: Text, Fallible: true, run: run}
}

func appendDigest(dst, src []byte) []byte {
	sum := sha256.Sum256(src)
	return hex.AppendEncode(dst, sum[:])
}

func isUnreserved(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '-' || c == '.' || c == '_' || c == '~'
}

func urlEncodedLen(s string) int {
	size := len(s)
	for i := range len(s) {
		if !isUnreserved(s[i]) {
			size += 2
		}
	}
	return size
}

func appendURLEncoded(dst, src []byte) []byte {
	const digits = "0123456789ABCDEF"
	for _, c := range src {
		if isUnreserved(c) {
			dst = append(dst, c)
		} else {
			dst = append(dst, '%', digits[c>>4], digits[c&15])
		}
	}
	return dst
}
