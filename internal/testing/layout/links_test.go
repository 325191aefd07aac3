package layout

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"lockstep/internal/testing/testenv"
)

func TestLinksResolveAndReachEveryPageOfTheManuals(t *testing.T) {
	root := os.DirFS(testenv.Root(t))
	names, err := doublestar.Glob(root, "{*.md,docs/**/*.md,examples/**/*.md}")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	pages := map[string]page{}
	for _, name := range names {
		source, err := fs.ReadFile(root, name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = parsePage(source)
	}

	linked := map[string]bool{}
	for _, name := range names {
		for _, link := range pages[name].links {
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
				linked[target] = true
			}
			if _, err := fs.Stat(root, target); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, link)
			} else if anchor != "" && !slices.Contains(pages[target].anchors, anchor) {
				t.Errorf("%s links to %s, which is no heading", name, link)
			}
		}
	}
	for _, name := range names {
		if strings.HasPrefix(name, "docs/") && !linked[name] {
			t.Errorf("no page links to %s", name)
		}
	}
}

// A page is what a Markdown file points to in the checkout, and what can be pointed to in it.
type page struct {
	links, anchors []string
}

// notInAnchor matches what GitHub drops from a heading to make its anchor.
var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func parsePage(source []byte) page {
	var p page
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	ast.Walk(parser.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			heading := notInAnchor.ReplaceAllString(string(node.Lines().Value(source)), "")
			p.anchors = append(p.anchors, strings.ToLower(strings.ReplaceAll(heading, " ", "-")))
		}
		return ast.WalkContinue, nil
	})
	p.links = slices.DeleteFunc(p.links, func(link string) bool { return strings.Contains(link, "://") })
	return p
}
