package vm

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"lockstep/fastrt/internal/scalar"
	"lockstep/protocol"
)

// maxShown is how many characters of a name or a constant an instruction shows,
// so that a listing grows no faster than its program.
const maxShown = 60

// Symbols are the names that a listing wants and a run does not.
type Symbols struct {
	Natives   map[int64]string // by index in [Program.Natives]
	Registers map[int32]string // of one function
}

// Disassemble lists fn, which is one of the functions of p.
func (p *Program) Disassemble(fn *Func, symbols Symbols) protocol.Routine {
	routine := protocol.Routine{Name: fn.Name, File: fn.File, Registers: int(fn.Frame)}
	for pc := fn.Entry; pc < fn.End; pc++ {
		l := listing{p, symbols, p.Code[pc], pc, pc - fn.Entry}
		in := protocol.Instruction{Line: int(p.Sites[pc].Line), Name: l.Op.String(), Text: l.text()}
		if file := p.fileOf(p.Sites[pc], pc); file != fn.File {
			in.File = file
		}
		routine.Code = append(routine.Code, in)
	}
	return routine
}

// A listing is one instruction that is being disassembled.
type listing struct {
	*Program
	symbols Symbols
	Instr
	pc, offset int // its position in the program, and in its function
}

func (l listing) text() string {
	_, notation, _ := strings.Cut(notations[l.Op], " ")
	text := os.Expand(notation, l.operand)
	if handler := l.Sites[l.pc].Handler; handler != 0 {
		text += fmt.Sprint("; on failure goto ", l.offset+int(handler))
	}
	if l.Keep {
		text += "; keep"
	}
	if l.Sites[l.pc].Redacts || l.Op == OpRemember && l.K != 0 {
		text += "; guarded"
	}
	return text
}

// operand returns what a word of a notation stands for.
func (l listing) operand(word string) string {
	format := l.Op.Format()
	switch word {
	case "A":
		return l.inRole(format.A, int64(l.A))
	case "B":
		return l.inRole(format.B, int64(l.B))
	case "C":
		return l.inRole(format.C, int64(l.C))
	case "K":
		return l.inRole(format.K, l.K)
	case "if":
		return [...]string{"unless", "if"}[Bool(l.JumpIf)]
	case "float":
		return scalar.FormatFloat(l.floatK())
	case "bits":
		return bitsOfAnyKind(l.K)
	case "kind":
		return l.Kind.name()
	case "const":
		return l.constant(l.Consts[l.K])
	case "callee":
		return clip(l.funcAt(l.pc + int(l.C)).Name)
	case "native":
		return l.symbols.Natives[l.K] + parenthesised(int(l.C), func(i int) string { return l.register(l.B + int32(i)) })
	case "shape":
		return l.shape(l.Shapes[l.K])
	case "shown":
		shown := l.Clauses[l.K].Shown
		return parenthesised(len(shown), func(i int) string { return l.register(shown[i].Reg) })
	}
	panic("vm: a notation has the unknown word " + word)
}

func (l listing) inRole(role Role, value int64) string {
	switch role {
	case Unused:
		return strconv.FormatInt(value, 10)
	case Jumps:
		return strconv.Itoa(l.offset + int(value))
	}
	return l.register(int32(value))
}

func (l listing) register(r int32) string {
	if name := l.symbols.Registers[r]; name != "" {
		return fmt.Sprintf("r%d:%s", r, clip(name))
	}
	return fmt.Sprint("r", r)
}

// bitsOfAnyKind shows a number whose type is not known. Few Ints are so large
// that their bits are those of a normal Float, and those are shown as both.
func bitsOfAnyKind(bits int64) string {
	if -1<<52 <= bits && bits < 1<<52 {
		return strconv.FormatInt(bits, 10)
	}
	return fmt.Sprintf("%s (as an Int, %d)", scalar.FormatFloat(math.Float64frombits(uint64(bits))), bits)
}

func (l listing) constant(o *Object) string {
	switch o.kind {
	case KindText:
		return strconv.Quote(clip(o.text().String()))
	case KindFunc:
		return clip(l.Shapes[o.shape].Func.Name)
	}
	return "a constant " + o.kind.name()
}

// shape shows a record with its fields, or a function with its captures.
func (l listing) shape(s *Shape) string {
	if s.Func != nil {
		captures := slices.Concat(s.Nums, s.Refs)
		return clip(s.Func.Name) + " capturing " + parenthesised(len(captures), func(i int) string { return l.register(captures[i]) })
	}
	return clip(s.Name) + parenthesised(len(s.Order), func(i int) string {
		field, bank := s.Fields[s.Order[i]], s.Refs
		if field.Kind.Scalar() {
			bank = s.Nums
		}
		return clip(field.Name) + ": " + l.register(bank[field.Index])
	})
}

func parenthesised(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return "(" + strings.Join(items, ", ") + ")"
}

func clip(s string) string {
	if start := fmt.Sprintf("%.*s", maxShown, s); len(start) < len(s) {
		return start + "..."
	}
	return s
}
