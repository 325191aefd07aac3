package builtin

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/url"
	"strings"
	"unicode/utf8"

	"lockstep/lang"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var textToText = []Form{takes(types.Text).gives(types.Text)}

var encodings = []*Builtin{
	{Name: "sha256", Forms: textToText, Run: digest},
	encoder("hex_encode", hex.EncodeToString, func(s string) int { return hex.EncodedLen(len(s)) }),
	encoder("base64_encode", base64.StdEncoding.EncodeToString, func(s string) int { return base64.StdEncoding.EncodedLen(len(s)) }),
	encoder("url_encode", urlEncode, urlEncodedLength),
	decoder("hex_decode", hex.DecodeString, lang.NotHex()),
	decoder("base64_decode", base64Decode, lang.NotBase64()),
}

func digest(_ Call, args Args) (value.Value, error) {
	sum := sha256.Sum256([]byte(args.text(0)))
	return value.NewText(hex.EncodeToString(sum[:])), nil
}

// encoder returns a builtin that encodes a Text once it knows that the result fits.
func encoder(name string, encode func([]byte) string, encodedLength func(string) int) *Builtin {
	run := func(c Call, args Args) (value.Value, error) {
		if err := c.Meter.Fits(encodedLength(args.text(0))); err != nil {
			return nil, err
		}
		return value.NewText(encode([]byte(args.text(0)))), nil
	}
	return &Builtin{Name: name, Forms: textToText, Run: run}
}

// decoder returns a builtin that fails, with the reason malformed, where decode does.
func decoder(name string, decode func(string) ([]byte, error), malformed string) *Builtin {
	run := func(_ Call, args Args) (value.Value, error) {
		decoded, err := decode(args.text(0))
		switch {
		case err != nil:
			return nil, failure(malformed)
		case !utf8.Valid(decoded):
			return nil, failure(lang.DecodedNotText())
		}
		return value.NewText(string(decoded)), nil
	}
	return &Builtin{Name: name, CanFail: true, Forms: textToText, Run: run}
}

// base64Decode refuses the line breaks that Go's decoder passes over.
func base64Decode(text string) ([]byte, error) {
	if strings.ContainsAny(text, "\r\n") {
		return nil, errors.New("a line break in base64")
	}
	return base64.StdEncoding.DecodeString(text)
}

// urlEncode writes a space as %20, where a query has "+".
func urlEncode(data []byte) string {
	return strings.ReplaceAll(url.QueryEscape(string(data)), "+", "%20")
}

// unreserved holds the bytes that urlEncode keeps.
const unreserved = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~"

func urlEncodedLength(text string) int {
	length := len(text)
	for _, b := range []byte(text) {
		if strings.IndexByte(unreserved, b) < 0 {
			length += 2
		}
	}
	return length
}
