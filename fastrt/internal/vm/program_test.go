package vm

import (
	"math"
	"math/big"
	"testing"
)

// soundProgram calls a function that builds a record, and halts.
func soundProgram() *Program {
	return &Program{
		Code: []Instr{
			{Op: OpCall, A: 0, B: 1, C: 2, K: 3},
			{Op: OpHalt},
			{Op: OpNumber, A: 1, K: 7},
			{Op: OpIfLt, A: 0, B: 1, C: 1},
			{Op: OpRecord, A: 0},
			{Op: OpReturn, A: 0},
		},
		Sites:   make([]Site, 6),
		Funcs:   []*Func{{Entry: 0, End: 2, Frame: 2}, {Entry: 2, End: 6, Frame: 2}},
		Shapes:  []*Shape{{Nums: []int32{1}}},
		Natives: make([]Native, 1),
		Clauses: []Clause{{Shown: []Shown{{Reg: 1, Flag: 2}}}},
	}
}

func TestSoundProgramRuns(t *testing.T) {
	m, err := New(soundProgram(), Unlimited, Unlimited)
	if err != nil {
		t.Fatal(err)
	}
	if err := m.Run(); err != nil || *m.refs[0].record().num(0) != 7 {
		t.Errorf("Run() = %v, leaving %+v", err, m.refs[0])
	}
}

func TestVerifierRefuses(t *testing.T) {
	for name, damage := range map[string]func(p *Program){
		"register past the frame": func(p *Program) { p.Code[2].A = 2 },
		"negative register":       func(p *Program) { p.Code[3].B = -1 },
		"fourth register":         func(p *Program) { p.Code[2] = Instr{Op: OpPut, K: 1 << 32} },
		"operand with no role":    func(p *Program) { p.Code[2].B = 1 },
		"jump out forwards":       func(p *Program) { p.Code[3].C = 3 },
		"jump out backwards":      func(p *Program) { p.Code[3].C = -2 },
		"handler outside":         func(p *Program) { p.Sites[0].Handler = 2 },
		"falling off the end":     func(p *Program) { p.Code[5].Op = OpTag },
		"unknown operation":       func(p *Program) { p.Code[2].Op = 254 },
		"unknown kind":            func(p *Program) { p.Code[2].Kind = kindCount },
		"call past an entry":      func(p *Program) { p.Code[0].C = 3 },
		"call outside the code":   func(p *Program) { p.Code[0].C = -1 },
		"call that reaches short": func(p *Program) { p.Code[0].K = 2 },
		"frame below the caller":  func(p *Program) { p.Code[0].B = -1 },
		"applied frame outside":   func(p *Program) { p.Code[2] = Instr{Op: OpApply, B: 2} },
		"native's arguments":      func(p *Program) { p.Code[2] = Instr{Op: OpNative, B: 1, C: 2} },
		"missing constant":        func(p *Program) { p.Code[2].Op = OpConst },
		"shape's register":        func(p *Program) { p.Shapes[0].Refs = []int32{2} },
		"shape's function":        func(p *Program) { p.Shapes[0].Func = &Func{Entry: 2, End: 6, Frame: 1} },
		"memo past the frame":     func(p *Program) { p.Code[2].Op = OpRemember },
		"shown flag":              func(p *Program) { p.Code[5] = Instr{Op: OpBroken} },
		"gap between functions":   func(p *Program) { p.Funcs[1].Entry = 3 },
		"empty frame":             func(p *Program) { p.Funcs[0].Frame = 0 },
		"missing sites":           func(p *Program) { p.Sites = nil },
		"no code":                 func(p *Program) { *p = Program{} },
	} {
		p := soundProgram()
		damage(p)
		if _, err := New(p, Unlimited, Unlimited); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestWrongKindPanics(t *testing.T) {
	p := soundProgram()
	p.Code = append(p.Code[:5], Instr{Op: OpGet}, Instr{Op: OpReturn}) // get from the record
	p.Sites = append(p.Sites, Site{})
	p.Funcs[1].End = 7
	m, err := New(p, Unlimited, Unlimited)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if r := recover(); r != wrongKind {
			t.Errorf("recovered %v", r)
		}
	}()
	m.Run()
}

func TestOverflowAgreesWithBigInts(t *testing.T) {
	edges := []int64{0, 1, 2, 3, 1 << 31, 3037000499, 3037000500, 1 << 32, 1 << 62, math.MaxInt64}
	for _, n := range edges {
		edges = append(edges, -n, -n-1)
	}
	for _, op := range []struct {
		name  string
		fast  func(x, y int64) (int64, bool)
		exact func(z, x, y *big.Int) *big.Int
	}{{"+", Add, (*big.Int).Add}, {"-", Sub, (*big.Int).Sub}, {"*", Mul, (*big.Int).Mul}} {
		for _, x := range edges {
			for _, y := range edges {
				want := op.exact(new(big.Int), big.NewInt(x), big.NewInt(y))
				if got, ok := op.fast(x, y); ok != want.IsInt64() || ok && got != want.Int64() {
					t.Errorf("%d %s %d = %d, %t; want %s", x, op.name, y, got, ok, want)
				}
			}
		}
	}
}
