package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A benchmark is a row of a sizes.tsv: a name, then a tiny size for the gate, the
// standard size and, optionally, one that the reference can finish. Beside it are
// NAME.vel and perhaps a twin, NAME.lua, and the standard output, NAME.out.
type benchmark struct {
	name, base      string
	size, reference int
}

func readSuite(root, dir string) (suite []benchmark, err error) {
	path := filepath.Join(root, dir, "sizes.tsv")
	sizes, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for row := range strings.Lines(string(sizes)) {
		var p benchmark
		n, err := fmt.Sscan(row, &p.name, new(int), &p.size, &p.reference)
		if n == 0 {
			continue
		}
		if n < 3 {
			return nil, fmt.Errorf("%s: %q: %w", path, row, err)
		}
		p.base = filepath.Join(root, dir, p.name)
		suite = append(suite, p)
	}
	return suite, nil
}

func (p benchmark) onVel(vel, runtime string, size int) command {
	return command{vel, "run", p.base + ".vel", "--runtime", runtime, "--", strconv.Itoa(size)}
}

// onLua returns nil if p has no twin.
func (p benchmark) onLua(lua string, size int) command {
	if _, err := os.Stat(p.base + ".lua"); err != nil {
		return nil
	}
	return command{lua, p.base + ".lua", strconv.Itoa(size)}
}

var floorDivision = regexp.MustCompile(`(\w+|\([^()]*\)) // (\w+)`)

// onLuaJIT puts p's twin into Lua 5.1, which has no "//". It returns nil if there
// is no twin or no LuaJIT, or if the twin needs Lua 5.4's utf8.
func (p benchmark) onLuaJIT(luajit string, size int) command {
	twin, err := os.ReadFile(p.base + ".lua")
	if _, missing := exec.LookPath(luajit); err != nil || missing != nil || bytes.Contains(twin, []byte("utf8.")) {
		return nil
	}
	prelude := fmt.Sprintf("local floor, arg = math.floor, {%q}\n", strconv.Itoa(size))
	return command{luajit, "-joff", "-e", prelude + floorDivision.ReplaceAllString(string(twin), "floor($1 / $2)")}
}
