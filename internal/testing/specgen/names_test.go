package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// specText returns all the pages of the specification, joined.
func specText(t *testing.T) string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(moduleRoot, specDir, "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, path := range paths {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text.Write(page)
	}
	return text.String()
}

// hostsOwn are the entries that no runtime uses.
var hostsOwn = []string{
	"BrokenOff", "CheckDeadline", "CheckMemoryCap", "Deadline", "Killed", "MemoryCap", "SizeLimit", "StepLimit",
}

func TestTheSpecificationSaysWhenEachMessageApplies(t *testing.T) {
	text := specText(t)
	for name := range loadCatalogue(t).Messages {
		named := strings.Contains(text, "`"+name+"(") || strings.Contains(text, "`"+name+"`")
		if !named && !slices.Contains(hostsOwn, name) {
			t.Errorf("no page names %s: say when it applies or, if only a host uses it, add it to hostsOwn", name)
		}
	}
}

func TestTheSpecificationGivesEachMessageItsCode(t *testing.T) {
	c := loadCatalogue(t)
	mentions := regexp.MustCompile("(E\\d{3})\\s+`([A-Z]\\w+)[(`]").FindAllStringSubmatch(specText(t), -1)
	if len(mentions) < 100 {
		t.Fatalf("found only %d mentions", len(mentions))
	}
	for _, mention := range mentions {
		code, name := mention[1], mention[2]
		m, ok := c.Messages[name]
		if !ok || m.Forms[0].Code != code {
			t.Errorf("the catalogue has no %s with the code %s", name, code)
		}
	}
}
