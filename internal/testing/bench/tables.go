package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"
)

// speedTable compares each side with Lua 5.4. The reference copies at every
// update, so it runs once, at a size of its own.
func (b bench) speedTable(w io.Writer, suite []benchmark) error {
	header(w, "Benchmark", "Lua 5.4", "`vel`", "`vel` / Lua", "`luajit -joff` / Lua", "Reference / Lua", "Reference's size")
	var fast, jit, reference ratios
	for _, p := range suite {
		want, err := os.ReadFile(p.base + ".out")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		full, err := measure(b.rounds, want,
			p.onLua(b.lua, p.size), p.onVel(b.vel, "fast", p.size), p.onLuaJIT(b.luajit, p.size))
		if err != nil {
			return err
		}
		small := make([]cost, 2)
		if twin := p.onLua(b.lua, p.reference); twin != nil && p.reference > 0 {
			if small, err = measure(1, nil, twin, p.onVel(b.vel, "reference", p.reference)); err != nil {
				return err
			}
		}
		lua := full[0].seconds
		row(w, p.name, cell("%.2f s", lua), cell("%.2f s", full[1].seconds),
			cell("%.2f", fast.add(full[1].seconds, lua)), cell("%.2f", jit.add(full[2].seconds, lua)),
			cell("%.0f", reference.add(small[1].seconds, small[0].seconds)), cell("%.0f", float64(p.reference)))
	}
	row(w, "**geometric mean**", "", "", cell("**%.2f**", fast.mean()), cell("%.2f", jit.mean()), cell("%.0f", reference.mean()), "")
	return nil
}

// growthTable compares the standard size with a tenth of it. Lua's growth shows
// how much is due to the data outgrowing the processor's caches.
func (b bench) growthTable(w io.Writer, suite []benchmark) error {
	header(w, "Program", "Size", "Time", "Memory", "Growth in time", "Growth in memory", "Lua's growth in time")
	for _, p := range suite {
		small, err := measure(b.rounds, nil, p.onVel(b.vel, "fast", p.size/10), p.onLua(b.lua, p.size/10))
		if err != nil {
			return err
		}
		large, err := measure(b.rounds, nil, p.onVel(b.vel, "fast", p.size), p.onLua(b.lua, p.size))
		if err != nil {
			return err
		}
		from, to := small[0], large[0]
		row(w, p.name, fmt.Sprint(p.size), cell("%.2f s", to.seconds), cell("%.0f MiB", to.bytes/(1<<20)),
			cell("%.1fx", to.seconds/from.seconds), cell("%.1fx", to.bytes/from.bytes), cell("%.1fx", large[1].seconds/small[1].seconds))
	}
	return nil
}

// ratios gathers a column for its geometric mean.
type ratios struct{ logSum, count float64 }

// add returns x / y, and counts it unless a side was absent.
func (r *ratios) add(x, y float64) float64 {
	if x == 0 || y == 0 {
		return 0
	}
	r.logSum, r.count = r.logSum+math.Log(x/y), r.count+1
	return x / y
}

func (r *ratios) mean() float64 { return math.Exp(r.logSum / r.count) }

// cell formats a figure, or a dash for one that was not measured.
func cell(format string, x float64) string {
	if x == 0 || math.IsNaN(x) {
		return "–"
	}
	return fmt.Sprintf(format, x)
}

func header(w io.Writer, titles ...string) {
	row(w, titles...)
	fmt.Fprintf(w, "|---|%s\n", strings.Repeat("--:|", len(titles)-1))
}

func row(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
