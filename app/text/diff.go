package text

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Texts of more tokens than this are compared as one change, to bound the work.
const mostTokens = 1 << 20

// Changes returns splices of whole lines that turn before into after.
func Changes(before, after string) []Splice {
	if before == after {
		return nil
	}
	changed := Between(before, after)
	start, end := StartOfLine(before, changed.Start), EndOfLine(before, changed.End)
	replacement := after[start : len(after)-(len(before)-end)]
	if countLines(before[start:end])+countLines(replacement) > mostTokens {
		return []Splice{{Start: start, End: end, Text: replacement}}
	}
	return shifted(diffTokens(slices.Collect(linesOf(before[start:end])), slices.Collect(linesOf(replacement))), start)
}

// ByLine turns splices into the least that replace whole lines, to the same effect.
func ByLine(content string, splices []Splice) (lines []Splice) {
	for i := 0; i < len(splices); {
		var after strings.Builder
		start := StartOfLine(content, splices[i].Start)
		done, end := start, start
		for first := i; i < len(splices) && (i == first || splices[i].Start < end || end == len(content)); i++ {
			after.WriteString(content[done:splices[i].Start])
			after.WriteString(splices[i].Text)
			if done = splices[i].End; done >= end {
				end = EndOfLine(content, done)
			}
		}
		after.WriteString(content[done:end])
		lines = append(lines, shifted(Changes(content[start:end], after.String()), start)...)
	}
	return lines
}

func shifted(splices []Splice, by int) []Splice {
	for i := range splices {
		splices[i].Start += by
		splices[i].End += by
	}
	return splices
}

// diffTokens compares the stretches between anchors one by one, because lcs
// gives up, and reports one huge change, after a hundred small ones.
func diffTokens(before, after []string) (splices []Splice) {
	offsets := make([]int, len(before)+1)
	for i, token := range before {
		offsets[i+1] = offsets[i] + len(token)
	}
	var from anchor
	for _, to := range append(anchors(before, after), anchor{len(before), len(after)}) {
		if a, b := before[from.before:to.before], after[from.after:to.after]; !slices.Equal(a, b) {
			for _, d := range lcs.DiffLines(a, b) {
				splices = append(splices, Splice{
					Start: offsets[from.before+d.Start], End: offsets[from.before+d.End], Text: strings.Join(b[d.ReplStart:d.ReplEnd], ""),
				})
			}
		}
		from = anchor{to.before + 1, to.after + 1}
	}
	return splices
}

// An anchor is the two places of a token that each side has exactly once.
type anchor struct{ before, after int }

// anchors returns the longest run of them that is in order on both sides.
func anchors(before, after []string) []anchor {
	inBefore, inAfter := soleIndexes(before), soleIndexes(after)
	type link struct {
		anchor
		previous *link
	}
	var tails []*link
	for i, token := range before {
		j, ok := inAfter[token]
		if !ok || j < 0 || inBefore[token] < 0 {
			continue
		}
		next := &link{anchor: anchor{i, j}}
		length := sort.Search(len(tails), func(k int) bool { return tails[k].after > j })
		if length > 0 {
			next.previous = tails[length-1]
		}
		tails = slices.Replace(tails, length, min(length+1, len(tails)), next)
	}
	run := make([]anchor, len(tails))
	for i := len(tails) - 1; i >= 0; i-- {
		if run[i] = tails[i].anchor; i > 0 {
			tails[i-1] = tails[i].previous
		}
	}
	return run
}

// soleIndexes maps each token to its index, or to -1 if it is repeated.
func soleIndexes(tokens []string) map[string]int {
	indexes := make(map[string]int, len(tokens))
	for i, token := range tokens {
		if _, repeated := indexes[token]; repeated {
			i = -1
		}
		indexes[token] = i
	}
	return indexes
}

// words cuts text into words and single other characters. Scripts without
// spaces are cut at every character.
func words(text string) (tokens []string) {
	start, inWord := 0, false
	for i, r := range text {
		isWord := unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		if i > 0 && (!inWord || !isWord) && !strings.HasPrefix(text[i-1:], "\r\n") {
			tokens, start = append(tokens, text[start:i]), i
		}
		inWord = isWord
	}
	if start < len(text) {
		tokens = append(tokens, text[start:])
	}
	return tokens
}
