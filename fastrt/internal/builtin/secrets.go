package builtin

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"

	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

var secrets = yielding([]*Builtin{
	{Name: "declassify", Effect: "declassify", Params: []Role{AnySecret, Reason}, Result: Revealed, run: declassify},
	{Name: "hmac_sha256", Effect: "declassify", Params: []Role{SecretText, Text}, Result: Text, run: signOne},
	{Name: "hmac_sha256_chain", Effect: "declassify", Params: []Role{SecretText, TextList}, Result: Text, run: signChain},
})

func declassify(c *call) (vm.Value, error) {
	c.Audit.Declassify(c.text(1), c.Line())
	c.free = true
	return c.args[0].Share(), nil
}

func signOne(c *call) (vm.Value, error) { return c.sign(slices.Values(c.args[1:])), nil }

func signChain(c *call) (vm.Value, error) {
	if c.args[1].Size() == 0 {
		return vm.Value{}, vm.Fault(lang.NoMessages())
	}
	return c.sign(c.args[1].Items), nil
}

// sign signs each message with the signature of the one before.
func (c *call) sign(messages iter.Seq[vm.Value]) vm.Value {
	c.Audit.Sign(c.text(0), c.Line())
	key := []byte(c.text(0))
	for message := range messages {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(message.Text().String()))
		key = mac.Sum(nil)
	}
	return vm.NewText(hex.EncodeToString(key))
}
