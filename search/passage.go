package search

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Past the shortest length a passage ends with its paragraph, past the long one
// at some lines too, and at the longest anywhere. Where it ends depends on the
// text nearby, so an edit leaves the passages further on as they were.
const (
	shortestPassage = 700
	longPassage     = 2000
	longestPassage  = 6000
	longestHeading  = 200
	mostSections    = 50_000
)

// A passage is a stretch of a text, under one heading.
type passage struct {
	start, end int
	heading    string
}

// passages cuts a text at its Markdown headings and between paragraphs. Even
// an empty text has one.
func passages(text, heading string) iter.Seq[passage] {
	return func(yield func(passage) bool) {
		current, fence := passage{heading: heading}, ""
		cut := func(heading string) bool {
			done := current
			current = passage{start: done.end, end: done.end, heading: heading}
			return yield(done)
		}
		// In a huge text, tiny sections are joined to the next.
		shortestSection := 1 << bits.Len(uint(len(text)/mostSections))
		for current.end < len(text) {
			line := nextLine(text[current.end:])
			fence = fenceAfter(fence, line)
			if title, ok := headingAt(line, text[current.end+len(line):]); ok && fence == "" {
				if current.end-current.start >= shortestSection && !cut(title) {
					return
				}
				current.heading = title
			}
			current.end += len(line)
			if endsPassage(line, current.end-current.start) && !cut(current.heading) {
				return
			}
		}
		if current.end > current.start || text == "" {
			yield(current)
		}
	}
}

// nextLine returns the first line, or a sentence or so of one that is too long.
func nextLine(text string) string {
	window := text[:min(len(text), longPassage)]
	line, _, ended := strings.Cut(window, "\n")
	if end := strings.IndexByte(line, '\r'); end >= 0 && end < len(line)-1 {
		return line[:end+1]
	}
	if ended {
		return window[:len(line)+1]
	}
	if len(window) == len(text) {
		return text
	}
	for _, gap := range []string{". ", "。", " "} {
		if end := strings.LastIndex(window, gap); end > 0 {
			return window[:end+len(gap)]
		}
	}
	return text[:max(runeStart(text, len(window)), 1)]
}

func endsPassage(line string, length int) bool {
	return length >= longestPassage ||
		length >= shortestPassage && strings.TrimSpace(line) == "" ||
		length >= longPassage && xxhash.Sum64String(line)%4 == 0
}

// fenceAfter returns the marker of the code fence that is open after the line.
func fenceAfter(open, line string) string {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return open
	}
	info := strings.TrimLeft(line, line[:1])
	marker := line[:len(line)-len(info)]
	switch {
	case open == "" && !strings.Contains(info, "`"):
		return marker
	case info == "" && strings.HasPrefix(marker, open):
		return ""
	}
	return open
}

// headingAt recognises a line that starts with hashes or is underlined.
func headingAt(line, rest string) (title string, ok bool) {
	const deepest = 6
	line = strings.TrimPrefix(line, "\ufeff")
	title = strings.TrimLeft(line, "#")
	if level := len(line) - len(title); level > 0 {
		ok = level <= deepest && (strings.HasPrefix(title, " ") || strings.HasPrefix(title, "\t"))
		if open := strings.TrimRight(strings.TrimSpace(title), "#"); strings.HasSuffix(open, " ") {
			title = open
		}
	} else if strings.HasPrefix(rest, "===") || strings.HasPrefix(rest, "---") {
		// A line with a colon above dashes is more likely the end of front matter.
		ok = startsWord(line) && strings.Trim(nextLine(rest), rest[:1]+" \r\n") == "" && (rest[0] == '=' || !strings.Contains(line, ":"))
	}
	if !ok {
		return "", false
	}
	title = strings.TrimSpace(title)
	return title[:runeStart(title, longestHeading)], true
}
