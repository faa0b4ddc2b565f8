package text

import (
	"iter"
	"strings"
)

// A line ends in LF, CRLF or a lone CR, as in CommonMark.

// StartOfLine is the offset at which the line around offset starts.
func StartOfLine(content string, offset int) int {
	if splitsCRLF(content, offset) {
		offset--
	}
	for offset > 0 && !EndsLine(content[:offset]) {
		offset--
	}
	return offset
}

// EndOfLine is the offset just past the line end at or after offset.
func EndOfLine(content string, offset int) int {
	// In blocks, or each line would search all the rest for the byte that the text does not use.
	for ; offset < len(content); offset += compareBlock {
		block := content[offset:min(offset+compareBlock, len(content))]
		line, _, found := strings.Cut(block, "\n")
		if i := strings.IndexByte(line, '\r'); i >= 0 && !splitsCRLF(content, offset+i+1) {
			return offset + i + 1
		}
		if found {
			return offset + len(line) + 1
		}
	}
	return len(content)
}

// EndsLine reports whether text ends in a line end.
func EndsLine(text string) bool {
	return text != "" && (text[len(text)-1] == '\n' || text[len(text)-1] == '\r')
}

// CountLineEnds counts the lines that end in content[from:to].
func CountLineEnds(content string, from, to int) int {
	if from < to && splitsCRLF(content, to) {
		to--
	}
	part := content[from:to]
	count := strings.Count(part, "\n")
	if returns := strings.Count(part, "\r"); returns > 0 {
		count += returns - strings.Count(part, "\r\n")
	}
	return count
}

// WithoutLoneCR puts LF for each lone CR, for a parser that knows only the other
// line ends. Every offset stays as it was.
func WithoutLoneCR(content string) string {
	var changed []byte
	for at := 0; ; {
		i := strings.IndexByte(content[at:], '\r')
		if i < 0 {
			break
		}
		if at += i + 1; !splitsCRLF(content, at) {
			if changed == nil {
				changed = []byte(content)
			}
			changed[at-1] = '\n'
		}
	}
	if changed == nil {
		return content
	}
	return string(changed)
}

// linesOf yields each line with its end.
func linesOf(content string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(content); {
			end := EndOfLine(content, start)
			if !yield(content[start:end]) {
				return
			}
			start = end
		}
	}
}

func hasLineEnd(text string) bool { return EndsLine(text[:EndOfLine(text, 0)]) }

func splitsCRLF(content string, offset int) bool {
	return offset > 0 && strings.HasPrefix(content[offset-1:], "\r\n")
}
