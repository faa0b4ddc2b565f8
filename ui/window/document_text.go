//go:build !nogui

package window

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"bureau/app/docs"
	"bureau/app/text"
	"bureau/ui/window/kit"
)

// A longText is one revision of a document or a note, ready to be read. It is never changed.
type longText struct {
	kind     docs.ContentType
	content  string
	revision int
	blocks   []kit.Block
	headings []kit.Block
}

// newLongText touches no widget, so a Fetch may call it.
func newLongText(ui *kit.UI, kind docs.ContentType, content string, revision int) *longText {
	t := &longText{kind: kind, content: content, revision: revision, blocks: documentBlocks(ui, kind, content)}
	for _, block := range t.blocks {
		if block.Level > 0 {
			block.Offset = t.lineStart(block.Offset)
			t.headings = append(t.headings, block)
		}
	}
	return t
}

func documentBlocks(ui *kit.UI, kind docs.ContentType, content string) []kit.Block {
	if kind == docs.Markdown {
		return ui.MarkdownBlocks(text.WithoutLoneCR(content))
	}
	if kind == docs.CSV {
		if rows, fits := narrowTable(content); fits {
			return kit.TableBlocks(rows)
		}
	}
	return kit.PlainBlocks(text.WithoutLoneCR(strings.TrimPrefix(content, byteOrderMark)), kit.Span{Mono: true})
}

// narrowTable reads a table, unless it has more columns than a pane has room for.
func narrowTable(content string) (rows []kit.TableRow, fits bool) {
	const mostColumns = 10
	for offset, cells := range docs.Rows(content) {
		if len(cells) > mostColumns {
			return nil, false
		}
		rows = append(rows, kit.TableRow{Offset: offset, Cells: cells})
	}
	return rows, true
}

const byteOrderMark = "\ufeff"

// lineStart is where the line that holds a byte begins, after any byte order mark.
func (t *longText) lineStart(offset int) int {
	start := text.StartOfLine(t.content, min(offset, len(t.content)))
	if start == 0 && strings.HasPrefix(t.content, byteOrderMark) {
		return len(byteOrderMark)
	}
	return start
}

// A passage is a range of bytes that is short enough to edit at once.
type passage struct {
	start, end int
	name       string
}

func (t *longText) isShort() bool { return len(t.content) <= kit.LongestWrapped }

// sectionAt is the section that holds a byte, without its subsections.
func (t *longText) sectionAt(offset int) passage {
	section := passage{start: t.lineStart(0), end: len(t.content)}
	next := sort.Search(len(t.headings), func(i int) bool { return t.headings[i].Offset > max(offset, section.start) })
	if next > 0 {
		section.start, section.name = t.headings[next-1].Offset, t.headings[next-1].Heading
	}
	if next < len(t.headings) {
		section.end = t.headings[next].Offset
	}
	return section
}

// passageAt is the section that holds a byte or, if that is long, the part of it.
func (t *longText) passageAt(offset int) passage {
	section := t.sectionAt(offset)
	part, number, count := section, 0, 0
	for start := section.start; start < section.end; {
		end := start + partLength(t.content[start:section.end])
		if count++; start <= offset || count == 1 {
			part.start, part.end, number = start, end, count
		}
		start = end
	}
	if count > 1 {
		part.name = kit.Dots(part.name, fmt.Sprintf("part %d of %d", number, count))
	}
	return part
}

// partLength ends a part after a paragraph if it can, or else a line, a word or a character.
func partLength(rest string) int {
	if len(rest) <= kit.LongestWrapped {
		return len(rest)
	}
	const half = kit.LongestWrapped / 2
	within := text.WithoutLoneCR(rest[half : kit.LongestWrapped+1])
	for _, boundary := range []string{"\n\n", "\n\r\n", "\n", " "} {
		if at := strings.LastIndex(within[:kit.LongestWrapped-half], boundary); at >= 0 {
			return half + at + len(boundary)
		}
	}
	end := kit.LongestWrapped
	for end > half && (!utf8.RuneStart(rest[end]) || rest[end] == '\n') {
		end--
	}
	return end
}
