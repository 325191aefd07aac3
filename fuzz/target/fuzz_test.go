package target_test

import (
	"math/rand/v2"
	"testing"

	"lockstep/fuzz/target"
)

// These are the targets as "go test -fuzz" takes them. They fail by panicking.

func FuzzProgram(f *testing.F) {
	f.Add([]byte{})
	random := rand.NewChaCha8([32]byte{})
	for range 8 {
		seed := make([]byte, 1024)
		random.Read(seed)
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, data []byte) { target.FuzzProgram(data) })
}

func FuzzSource(f *testing.F) {
	f.Add([]byte(`import "std.vel" fn main() uses io { print(sort([3, 1, 2])) }`))
	f.Add([]byte("record P { x: Int }\nfn half(p: P) -> Int requires p.x > 0 { return p.x / 2.0 }"))
	f.Add([]byte(`import "../outside.vel"`))
	f.Add([]byte("fn main( \xff"))
	f.Fuzz(func(_ *testing.T, data []byte) { target.FuzzSource(data) })
}

func FuzzBudget(f *testing.F) {
	f.Add([]byte("rand, io"))
	f.Add([]byte("fs:read:in@3,net:*.a.test:443\nall\nfs,net"))
	f.Add([]byte("tool:mail:to=*@a.test,ffi:csv\n\nio"))
	f.Add([]byte("net:@"))
	f.Fuzz(func(_ *testing.T, data []byte) { target.FuzzBudget(data) })
}
