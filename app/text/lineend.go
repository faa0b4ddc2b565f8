package text

import (
	"iter"
	"strings"
	"sync"
)

// Fit looks no further than this for the line end that is in use at a place.
const lineEndReach = 4 << 10

// Fit gives addition the line ends that content has at an offset. Content with
// no line end takes it as it is.
func Fit(content string, at int, addition string) string { return fitTo(content)(at, addition) }

// fitTo is Fit for many additions. It searches the whole content at most once.
func fitTo(content string) func(at int, addition string) string {
	usual := sync.OnceValue(func() string {
		if !hasLineEnd(content) {
			return ""
		}
		return LineEnd(content)
	})
	return func(at int, addition string) string {
		var lineEnd string
		near := content[max(at-1, 0):min(at+lineEndReach, len(content))]
		if i := strings.IndexByte(near[min(1, len(near)):], '\n'); i >= 0 {
			lineEnd = LineEnd(near[i:])
		} else if lineEnd = usual(); lineEnd == "" {
			return addition
		}
		fitted := WithLineEnd(addition, lineEnd)
		// Where line ends are mixed, an LF after a lone CR would make one line end of two.
		if strings.HasSuffix(content[:at], "\r") && !splitsCRLF(content, at) && strings.HasPrefix(fitted, "\n") {
			return "\r" + fitted
		}
		return fitted
	}
}

func withLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// A lineEndView is content and a pattern in a form in which all line ends agree.
type lineEndView struct {
	content, text, pattern string
}

func newLineEndView(content, pattern string) lineEndView {
	if !hasLineEnd(pattern) || strings.Contains(pattern, "\r") && strings.Contains(content, pattern) {
		return lineEndView{content, content, pattern}
	}
	return lineEndView{content, withLF(content), withLF(pattern)}
}

// matches yields where each match starts and ends in the original content.
func (v lineEndView) matches() iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from, original := 0, 0; ; {
			gap := strings.Index(v.text[from:], v.pattern)
			if gap < 0 {
				return
			}
			start := v.advance(original, gap)
			from, original = from+gap+len(v.pattern), v.advance(start, len(v.pattern))
			if !yield(start, original) {
				return
			}
		}
	}
}

// advance moves an offset in the content by a distance in the view's text.
func (v lineEndView) advance(offset, distance int) int {
	for len(v.text) < len(v.content) && distance > 0 {
		i := strings.Index(v.content[offset:min(offset+distance+1, len(v.content))], "\r\n")
		if i < 0 {
			break
		}
		offset, distance = offset+i+len("\r\n"), distance-i-1
	}
	return offset + distance
}
