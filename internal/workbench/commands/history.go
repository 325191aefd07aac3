package commands

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/workbench/settings"
	"lockstep/internal/workbench/sides"
	"lockstep/plain"
)

// Nothing of plain commands is built in.

func (Kind) SidesFromSource(s *settings.Settings, _ string) []settings.Side { return s.Sides }
func (Kind) CheckFresh(*settings.Settings) error                            { return nil }

// MasksOverTime adds a mask for the sides' versions.
func (Kind) MasksOverTime(cfg gate.Config[plain.Request]) []gate.Mask {
	pattern := versionPattern(versionOf(cfg.Left), versionOf(cfg.Right))
	if pattern == nil {
		return cfg.Masks
	}
	return append([]gate.Mask{
		{Name: "version", Stage: plain.Stdout, Pattern: pattern},
		{Name: "version", Stage: plain.Stderr, Pattern: pattern},
	}, cfg.Masks...)
}

func versionOf(side gate.Side[plain.Request]) string {
	switch side := side.(type) {
	case sides.Command:
		return side.Identity.Version
	case sides.Worker:
		return side.Identity.Version
	}
	return ""
}

// versionPattern matches two version lines, and the words with a digit by which
// they differ, such as 5.2.1. It never matches what could be a computed number,
// such as 1.5. It is nil if there is nothing to match.
func versionPattern(was, is string) *regexp.Regexp {
	if was == is {
		return nil
	}
	word := regexp.MustCompile(`[\w.+-]*\d([\w.+-]*\w)?`)
	old, now := word.FindAllString(was, -1), word.FindAllString(is, -1)
	texts := slices.DeleteFunc(slices.Concat([]string{was, is}, old, now), func(text string) bool {
		_, err := strconv.ParseFloat(text, 64)
		return text == "" || err == nil || slices.Contains(old, text) && slices.Contains(now, text)
	})
	if len(texts) == 0 {
		return nil
	}
	slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	begins, ends := regexp.MustCompile(`^\w`), regexp.MustCompile(`\w$`)
	boundary := map[bool]string{true: `\b`}
	for i, text := range texts {
		texts[i] = boundary[begins.MatchString(text)] + regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD")) + boundary[ends.MatchString(text)]
	}
	return regexp.MustCompile(strings.Join(texts, "|"))
}
