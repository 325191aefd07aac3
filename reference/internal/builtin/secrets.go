package builtin

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"lockstep/lang"
	"lockstep/reference/internal/guard"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var (
	secretText  = types.Secret(types.Text)
	listOfTexts = types.List(types.Text)
)

var secrets = []*Builtin{
	fileReader("read_file_secret", guard.ReadSecret, secretText),
	{
		Name: "declassify", Effect: "declassify", Rule: Declassify, Unmetered: true, Run: declassify,
		Forms: []Form{takes(types.Secret(anyT), types.Text).gives(anyT)},
	},
	{Name: "hmac_sha256", Effect: "declassify", Rule: Signature, Forms: []Form{takes(secretText, types.Text).gives(types.Text)}, Run: signOne},
	{Name: "hmac_sha256_chain", Effect: "declassify", Rule: Signature, Forms: []Form{takes(secretText, listOfTexts).gives(types.Text)}, Run: signChain},
}

func declassify(c Call, args Args) (value.Value, error) {
	return args[0], c.Recorder.Declassify(args.text(1), c.Line)
}

func signOne(c Call, args Args) (value.Value, error) { return c.sign(args.text(0), args[1:]) }

func signChain(c Call, args Args) (value.Value, error) { return c.sign(args.text(0), args.items(1)) }

// sign signs each message in turn, with one signature as the key of the next.
func (c Call) sign(key string, messages []value.Value) (value.Value, error) {
	if len(messages) == 0 {
		return nil, problem.New(lang.NoMessages())
	}
	signature := []byte(key)
	for _, message := range messages {
		mac := hmac.New(sha256.New, signature)
		io.WriteString(mac, value.Scalar(message))
		signature = mac.Sum(nil)
	}
	return value.NewText(hex.EncodeToString(signature)), c.Recorder.Signature(key, c.Line)
}
