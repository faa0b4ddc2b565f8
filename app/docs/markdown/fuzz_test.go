package markdown_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"bureau/app/docs/markdown"
	"bureau/app/text"
)

var seeds = []string{
	"# A\n\ntext\n\n## B\n\n- [ ] one\n- [x] two\n\nC\n---\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n",
	"\ufeff---\r\nkey: value\r\n---\r\n# É\r\n\r\n```\r\n# code\r\n```\r\n<!--\r\n# hidden\r\n-->\r\n## 数",
	"> a|b\n> -|-\n\n1. x\n   * [X] deep\n\n   c|d\n   -|-\n\n[ref]: here\nTitle\n===\n<div>\n# in\n\n# out",
	"---\rkey: value\r---\r# A\r\r- [ ] one\r\r\nB\r-\ra|b\r-|-\r## C\n",
}

func skipUnlessText(t *testing.T, parts ...string) {
	for _, part := range parts {
		if !utf8.ValidString(part) {
			t.Skip("arguments arrive as JSON, so they are always UTF-8")
		}
	}
}

// FuzzPatched checks that a patched outline is the one that a fresh parse finds.
func FuzzPatched(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed, uint16(5), uint8(4), "\n```\n")
		f.Add(seed, uint16(30), uint8(0), "\n===\n## New")
	}
	f.Fuzz(func(t *testing.T, content string, at uint16, length uint8, inserted string) {
		skipUnlessText(t, content, inserted)
		start := int(at) % (len(content) + 1)
		splices := []text.Splice{{Start: start, End: min(start+int(length), len(content)), Text: inserted}}
		if text.IsRange(content, start, splices[0].End) {
			after := text.Apply(content, splices)
			require.Equal(t, markdown.Parse(after), markdown.Parse(content).Patched(after, splices))
		}
	})
}

// FuzzSections checks that an operation on one section keeps every heading outside it.
func FuzzSections(f *testing.F) {
	for i, seed := range seeds {
		f.Add(seed, uint8(i), "words\n\n### Under")
		f.Add(seed, uint8(i+1), "<div>\n- open")
	}
	f.Add("- item\n# A\n  # C\n", uint8(0), "")
	f.Fuzz(func(t *testing.T, content string, which uint8, blocks string) {
		skipUnlessText(t, content, blocks)
		checkSections(t, content, int(which), blocks)
	})
}

func checkSections(t require.TestingT, content string, which int, blocks string) {
	doc := markdown.Parse(content)
	if len(doc.Headings) == 0 {
		return
	}
	i := which % len(doc.Headings)
	keepsOthers := func(splice text.Splice, err error) {
		if err != nil {
			return
		}
		after := markdown.Parse(text.Apply(content, []text.Splice{splice}))
		if markdown.BodyStart(after.Content) > markdown.BodyStart(content) {
			return // the edit has completed front matter, in which nothing is a heading
		}
		for _, heading := range doc.Headings {
			at := heading.Start
			if at >= splice.End {
				at += text.Growth(splice)
			} else if heading.Body > splice.Start {
				continue
			}
			found := after.Above(at)
			require.True(t, found >= 0 && after.Headings[found].Text == heading.Text, "%+v loses %q", splice, heading.Text)
		}
	}
	keepsOthers(doc.DeleteSection(i))
	keepsOthers(doc.InsertBefore(i, blocks))
	keepsOthers(doc.ReplaceSection(i, blocks, false))
	keepsOthers(doc.ReplaceSection(i, blocks, true))
	for _, place := range []markdown.Place{markdown.AtStart, markdown.AtEnd, markdown.AtSectionEnd} {
		keepsOthers(doc.InsertUnder(i, place, blocks))
	}
}

// rendered counts the table rows and the ticked boxes that a page would show.
func rendered(content string) (rows, ticked int) {
	github := parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewTaskListItemParser()))
	_ = ast.Walk(github.Parse([]byte(text.WithoutLoneCR(content[markdown.BodyStart(content):]))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if _, isCell := node.FirstChild().(*gfm.TableCell); isCell && entering {
			rows++
		}
		if status, ok := extension.TaskStatusOf(node); ok && entering && status == extension.TaskStatusCompleted {
			ticked++
		}
		return ast.WalkContinue, nil
	})
	return rows, ticked
}

// FuzzTables checks against the renderer that an added row is one, whatever its cells hold.
func FuzzTables(f *testing.F) {
	for _, seed := range append(seeds, "0|0\n\v-|-") {
		f.Add(seed, "a|b\nc", `\`)
	}
	f.Fuzz(func(t *testing.T, content, first, second string) {
		skipUnlessText(t, content, first, second)
		checkRow(t, content, first, second)
	})
}

func checkRow(t require.TestingT, content string, cells ...string) {
	if splice, err := markdown.Parse(content).AppendRow(markdown.Address{}, 1, cells); err == nil {
		before, _ := rendered(content)
		after, _ := rendered(text.Apply(content, []text.Splice{splice}))
		require.Equal(t, before+1, after, "%+v", splice)
	}
}

// FuzzCheckboxes checks against the renderer that ticking changes one box and one byte.
func FuzzCheckboxes(f *testing.F) {
	f.Add(seeds[0], "one")
	f.Add(seeds[2], "DEEP")
	f.Fuzz(func(t *testing.T, content, label string) {
		skipUnlessText(t, content, label)
		var ticked [2]int
		for i, checked := range []bool{false, true} {
			splice, err := markdown.Parse(content).SetCheckbox(markdown.Address{}, label, checked)
			if err != nil || strings.TrimSpace(label) == "" {
				return
			}
			require.Equal(t, []int{1, 1}, []int{splice.End - splice.Start, len(splice.Text)})
			_, ticked[i] = rendered(text.Apply(content, []text.Splice{splice}))
		}
		require.Equal(t, ticked[0]+1, ticked[1])
	})
}
