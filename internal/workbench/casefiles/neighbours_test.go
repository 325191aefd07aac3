package casefiles

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

func TestACaseHasWhatItNames(t *testing.T) {
	around := files{
		"s/t/helper.lua": "", "s/t/two words.txt": "", "s/t/x.h": "", "s/t/tool": "#!/bin/sh", "s/t/1": "", "s/t/1.5": "", "s/t/2.lua": "",
		"s/t/chain.h": `#include "sub/next.h"`, "s/t/sub/next.h": `#include "last.h"` + "\nrequire 'helper'", "s/t/sub/last.h": `#include "../chain.h"`,
		"s/t/pkg/__init__.py": "", "s/t/pkg/mod.py": "", "s/t/Foo/Bar.pm": "", "s/up.h": "", "s/t/blob.bin": "\x00 x.h",
	}
	for program, want := range map[string]string{
		`print(require("helper").half)`:   "main helper.lua",
		`-- it's here: require 'helper'`:  "main helper.lua",
		`open("two words.txt")`:           "main two words.txt",
		`#include <x.h>`:                  "main x.h",
		`import os, helper`:               "main helper.lua",
		`. "$(dirname "$0")/x.h"`:         "main x.h",
		`cc $DIR/x.h`:                     "main x.h",
		`./tool`:                          "main tool*",
		`run("pkg.mod")`:                  "main pkg/mod.py",
		`from pkg.mod import f`:           "main pkg/ pkg/__init__.py pkg/mod.py",
		`from .helper import f`:           "main helper.lua",
		`use Foo::Bar;`:                   "main Foo/ Foo/Bar.pm",
		`for f in pkg/*; do`:              "main pkg/ pkg/__init__.py pkg/mod.py",
		`#include "chain.h"`:              "main chain.h helper.lua sub/last.h sub/next.h",
		`#include "../up.h"`:              "t/main up.h",
		`#include "../t/x.h"`:             "t/main t/x.h",
		`#include "pkg/../x.h"`:           "main pkg/ x.h",
		`read("blob.bin")`:                "main blob.bin",
		`helper = tool + pkg`:             "main",
		`import os; helper()`:             "main",
		`print(1, 1.5, "1", "2", "main")`: "main",
		`cd ".."; ls "." "" "/" "./"`:     "main",
	} {
		files := maps.Clone(around)
		files["s/t/main"] = program
		suite := load(t, Settings{Dir: tree(t, files)}, "s/t/main")
		same(t, program, laidOut(suite.Cases[0]), want)
		same(t, program, suite.Notes, nil)
	}
}

func TestSupportKeepsItsPlace(t *testing.T) {
	root := tree(t, files{
		"t/a.c": `#include "include/x.h"`, "t/deep/b.c": "", "t/extra.h": "",
		"t/include/x.h": `#include "../extra.h"`, "t/include/.rc": "", "t/include/.git/HEAD": "",
	})
	cases := load(t, Settings{Dir: root, Cases: []string{"t/**/*.c"}, Support: []string{"t/include"}}).Cases
	same(t, "beside", laidOut(cases[0]), "a.c extra.h include/ include/.rc include/x.h")
	same(t, "below", laidOut(cases[1]), "deep/b.c include/ include/.rc include/x.h")
	_, dir := cases[1].Layout()
	same(t, "the working directory", dir, "deep")
}

func TestACaseInALinkedDirectoryHasItsRealNeighbours(t *testing.T) {
	root := tree(t, files{"c/more": "-> ../far/tests", "far/tests/a.c": `#include "../x.h"`, "far/x.h": ""})
	same(t, "files", laidOut(load(t, Settings{Dir: root}, "c").Cases[0]), "tests/a.c x.h")
}

func TestLimitsOnNeighboursAreSaid(t *testing.T) {
	files := files{"dir.py": "import big", "big/__init__.py": "", "gone.sh": "./dangling", "dangling": "-> nowhere"}
	var all strings.Builder
	for i := range maxNeighbours + 1 {
		files[fmt.Sprintf("big/f%03d.h", i)] = ""
		fmt.Fprintf(&all, "big/f%03d.h\n", i)
	}
	files["over.c"] = all.String()
	files["fits.c"] = strings.TrimPrefix(all.String(), "big/f000.h")
	s := Settings{Dir: tree(t, files), Cases: []string{"*.*"}}
	suite := load(t, s)
	same(t, "notes", suite.Notes, []string{
		"1 case named a folder of more than 64 files, which only support lays out: dir.py, without big",
		"1 case named a file that could not be read: gone.sh, without dangling",
		"1 case named more than the limit of 256 files or 64 MiB, and went without the rest: over.c, without big/f256.h",
	})
	same(t, "a large package", laidOut(suite.Cases[0]), "dir.py big/__init__.py")

	s.Support = []string{"big"}
	same(t, "notes with support", load(t, s, "dir.py", "over.c").Notes, nil)
}

// BenchmarkLoad shows that a case costs the same in a directory of any size. Each
// case names a helper that all share, and the case before it, up to ten deep.
func BenchmarkLoad(b *testing.B) {
	for _, size := range []int{2_000, 20_000} {
		files := files{"c/helper.lua": "return {}"}
		for i := range size {
			files[fmt.Sprintf("c/t%d.lua", i)] = fmt.Sprintf("require 'helper'\nrequire 't%d'\nprint(\"case\", %d)\n", max(i-1, i/10*10), i)
			files[fmt.Sprintf("c/t%d.in", i)] = "input\n"
		}
		s := Settings{Dir: tree(b, files), Cases: []string{"c"}, Stdin: "{stem}.in"}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, c := range load(b, s).Cases {
					c.Layout()
				}
			}
		})
	}
}
