package markdown

import (
	"regexp"
	"strings"
	"sync"

	"bureau/app"
	"bureau/app/text"
)

const space = " \t\r\n"

// A Place says where in a section new text goes.
type Place string

// The places in a section.
const (
	// AtStart is right under the heading.
	AtStart Place = "start"
	// AtEnd is after the section's own text, before its first subsection.
	AtEnd Place = "end"
	// AtSectionEnd is after its last subsection.
	AtSectionEnd Place = "section_end"
)

// InsertBefore returns the splice that puts blocks above heading i.
func (d Document) InsertBefore(i int, blocks string) (text.Splice, error) {
	start := d.Headings[i].Start
	return d.put(start, start, blocks, d.isTight(i))
}

// InsertUnder returns the splice that puts blocks in heading i's section.
func (d Document) InsertUnder(i int, place Place, blocks string) (text.Splice, error) {
	next := i + 1
	if place == AtSectionEnd {
		next = d.After(i)
	}
	from, to := d.written(d.Headings[i].Body, d.StartOf(next))
	if place == AtEnd || place == AtSectionEnd {
		from = to
	}
	return d.put(from, from, blocks, d.isTight(i))
}

// ReplaceSection returns the splice that puts blocks in place of all that is
// under heading i and, if asked, of the heading too. Blocks that repeat the
// heading do not double it.
func (d Document) ReplaceSection(i int, blocks string, withHeading bool) (text.Splice, error) {
	heading := d.Headings[i]
	from, to := d.written(heading.Body, d.StartOf(d.After(i)))
	if !withHeading {
		blocks = withoutHeading(blocks, heading.Text)
	}
	switch empty := strings.Trim(blocks, space) == ""; {
	case empty && withHeading:
		return d.DeleteSection(i)
	case empty:
		return d.cut(heading.Body, to)
	case withHeading:
		from = heading.Start
	}
	return d.put(from, to, blocks, d.isTight(i))
}

// DeleteSection returns the splice that removes heading i and all that is under it.
func (d Document) DeleteSection(i int) (text.Splice, error) {
	return d.cut(d.Headings[i].Start, d.StartOf(d.After(i)))
}

func (d Document) cut(from, to int) (text.Splice, error) { return d.apart(from, to, "") }

// apart replaces lines, adding a blank one if the text above would otherwise
// swallow the heading below.
func (d Document) apart(from, to int, lines string) (text.Splice, error) {
	splice := text.Splice{Start: from, End: to}
	for _, gap := range []string{"", "\n"} {
		if splice.Text = text.Fit(d.Content, from, lines+gap); d.keepsNextHeading(splice) {
			return splice, nil
		}
	}
	return splice, app.Invalid("The next heading would be swallowed by an open code fence or comment or, if it is indented, by a list.").
		Next("Close what is open, or take away the heading's indent with replace_text.")
}

func withoutHeading(blocks, name string) string {
	found := headingsIn(blocks, 0, len(blocks))
	if len(found) == 0 || strings.Trim(blocks[:found[0].Start], space) != "" || fold(found[0].Text) != fold(name) {
		return blocks
	}
	return strings.TrimLeft(blocks[found[0].Body:], "\r\n")
}

// written narrows a range of lines to leave out the blank ones around it.
func (d Document) written(from, to int) (int, int) {
	lines := d.Content[from:to]
	trimmed := strings.TrimRight(lines, space)
	if trimmed == "" {
		return from, from
	}
	return from + text.StartOfLine(lines, len(lines)-len(strings.TrimLeft(lines, space))), from + text.EndOfLine(lines, len(trimmed))
}

// isTight reports whether the document sets no blank lines around heading i.
func (d Document) isTight(i int) bool {
	heading := d.Headings[i]
	return !isBlank(firstLine(d.Content[heading.Body:])) && (heading.Start == d.start || !isBlank(lastLine(d.Content[:heading.Start])))
}

// put replaces whole lines with blocks, adding the line ends and blank lines
// that keep them apart from what is around them.
func (d Document) put(from, to int, blocks string, tight bool) (text.Splice, error) {
	if blocks == "" {
		return text.Splice{Start: from, End: to}, nil
	}
	blocks = text.WithoutLoneCR(blocks)
	above, below := strings.TrimPrefix(d.Content[:from], bom), d.Content[to:]
	if from == to && from > d.start && needsGap(lastLine(above), firstLine(blocks), tight) {
		blocks = "\n" + blocks
	}
	if above != "" && !text.EndsLine(above) {
		blocks = "\n" + blocks
	}
	if !text.EndsLine(blocks) && (below != "" || text.EndsLine(d.Content)) {
		blocks += "\n"
	}
	if from == to && needsGap(lastLine(blocks), firstLine(below), tight) {
		blocks += "\n"
	}
	return d.apart(from, to, blocks)
}

// keepsNextHeading reports whether the first heading after a splice would still be one.
func (d Document) keepsNextHeading(splice text.Splice) bool {
	next := d.Above(splice.End-1) + 1
	if next == len(d.Headings) {
		return true
	}
	from := d.start
	if above := d.Above(splice.Start - 1); above >= 0 {
		from = d.Headings[above].Body
	}
	tail := d.Content[splice.End:d.Headings[next].Body]
	joined := d.Content[from:splice.Start] + splice.Text + tail
	found := scan(joined, 0, len(joined))
	return len(found) > 0 && found[len(found)-1].Body == len(joined) && found[len(found)-1].Text == d.Headings[next].Text
}

var (
	listItem   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A\s*(?:[-+*]|\d{1,9}[.)])\s`) })
	atxHeading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A {0,3}#{1,6}\s`) })
)

// needsGap reports whether a blank line must part two lines. Items of a list
// and rows of a table go on without one.
func needsGap(above, below string, tight bool) bool {
	switch {
	case isBlank(above) || isBlank(below):
		return false
	case listItem().MatchString(above) && listItem().MatchString(below):
		return false
	case strings.HasPrefix(above, "|") && strings.HasPrefix(below, "|"):
		return false
	default:
		return !tight || !atxHeading().MatchString(above) && !atxHeading().MatchString(below)
	}
}

func isBlank(line string) bool { return strings.Trim(line, space) == "" }

func firstLine(lines string) string { return lines[:text.EndOfLine(lines, 0)] }

func lastLine(lines string) string { return lines[text.StartOfLine(lines, max(len(lines)-1, 0)):] }
