package builtin

import (
	"math/bits"

	"lockstep/fastrt/internal/jsondoc"
	"lockstep/fastrt/internal/vm"
)

// A document is a text and what came of parsing it.
type document struct {
	text   *vm.Text
	length int // in bytes, when it was parsed; a text can grow in place
	root   jsondoc.Value
	err    error
}

// parsed keeps the documents that a run read last, since every JSON builtin
// takes its document as text. It keeps a few for each power of two in length,
// the latest first. So however many parts a loop takes from a document and reads
// in their turn, they do not displace it; and all that are kept come to a fixed
// multiple of the longest.
type parsed [][4]document

func (p *parsed) document(text *vm.Text) document {
	source := text.String()
	class := bits.Len(uint(len(source)))
	for len(*p) <= class {
		*p = append(*p, [4]document{})
	}
	kept := &(*p)[class]
	i := 0
	for i < len(kept)-1 && kept[i].text != text {
		i++
	}
	d := kept[i]
	if d.text != text || d.length != len(source) {
		d = document{text: text, length: len(source)}
		d.root, d.err = jsondoc.Parse(source, jsondoc.Lenient)
	}
	copy(kept[1:], kept[:i])
	kept[0] = d
	return d
}
