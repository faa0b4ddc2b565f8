package text

import (
	"fmt"
	"strings"
)

const (
	contextLines = 2
	// A long line is shown only this many bytes to either side of a change.
	contextBytes = 160
	// A compact diff stops near this size, and cuts lines at the other.
	unifiedBytes     = 3_000
	unifiedLineBytes = 600
	// A change of more bytes than this is taken whole, not word by word.
	mostWordDiffBytes = 256 << 10
)

// A Mark says what became of a Piece.
type Mark string

// The marks of a diff.
const (
	Kept    Mark = "kept"
	Removed Mark = "removed"
	Added   Mark = "added"
)

// A Piece is a stretch of a diff.
type Piece struct {
	Mark Mark   `json:"mark"`
	Text string `json:"text"`
}

// A Hunk is one change, word by word, with the text around it.
type Hunk struct {
	// Line is where the change starts in the older text, from 1.
	Line   int     `json:"line"`
	Pieces []Piece `json:"pieces"`
}

// Compare returns the changes between two texts, for a person to read.
func Compare(before, after string) []Hunk { return Hunks(before, Changes(before, after)) }

// Hunks returns one hunk for each splice.
func Hunks(content string, splices []Splice) []Hunk {
	hunks := make([]Hunk, len(splices))
	line, counted := 1, 0
	for i, splice := range splices {
		line, counted = line+CountLineEnds(content, counted, splice.Start), splice.Start
		from, to := contextAround(content, splices, i)
		pieces := appendPiece(nil, Kept, keepEnd(content[from:splice.Start], 2*contextBytes))
		for _, piece := range WordDiff(content[splice.Start:splice.End], splice.Text) {
			pieces = appendPiece(pieces, piece.Mark, piece.Text)
		}
		hunks[i] = Hunk{line, appendPiece(pieces, Kept, keepStart(content[splice.End:to], 2*contextBytes))}
	}
	return hunks
}

// WordDiff returns both texts as one run of kept, removed and added words.
func WordDiff(before, after string) (pieces []Piece) {
	done := 0
	for _, splice := range readable(before, after, wordChanges(before, after)) {
		pieces = appendPiece(pieces, Kept, before[done:splice.Start])
		pieces = appendPiece(pieces, Removed, before[splice.Start:splice.End])
		pieces, done = appendPiece(pieces, Added, splice.Text), splice.End
	}
	return appendPiece(pieces, Kept, before[done:])
}

// readable makes one change of a rewrite, in which the few words that both texts
// share are chance, and leaves out of each change the spaces that it keeps.
func readable(before, after string, splices []Splice) []Splice {
	const fewestScattered, keptShare = 3, 4
	if len(splices) >= fewestScattered {
		start, end := splices[0].Start, splices[len(splices)-1].End
		whole, kept := Splice{Start: start, End: end, Text: after[start : end+Growth(splices...)]}, end-start
		for _, splice := range splices {
			kept -= splice.End - splice.Start
		}
		if kept*keptShare < max(end-start, len(whole.Text)) {
			splices = []Splice{whole}
		}
	}
	for i, splice := range splices {
		if strings.HasPrefix(before[splice.Start:splice.End], " ") && strings.HasPrefix(splice.Text, " ") {
			splice.Start, splice.Text = splice.Start+1, splice.Text[1:]
		}
		if strings.HasSuffix(before[splice.Start:splice.End], " ") && strings.HasSuffix(splice.Text, " ") {
			splice.End, splice.Text = splice.End-1, splice.Text[:len(splice.Text)-1]
		}
		splices[i] = splice
	}
	return splices
}

func wordChanges(before, after string) []Splice {
	if len(before)+len(after) > mostWordDiffBytes {
		return []Splice{Between(before, after)}
	}
	return joinNeighbours(before, diffTokens(words(before), words(after)))
}

// joinNeighbours makes one change of those that only a space keeps apart, so
// that a rewritten phrase reads as a phrase.
func joinNeighbours(content string, splices []Splice) (joined []Splice) {
	for _, splice := range splices {
		if last := len(joined) - 1; last >= 0 && strings.Trim(content[joined[last].End:splice.Start], " ") == "" {
			joined[last].Text += content[joined[last].End:splice.Start] + splice.Text
			joined[last].End = splice.End
		} else {
			joined = append(joined, splice)
		}
	}
	return joined
}

func appendPiece(pieces []Piece, mark Mark, text string) []Piece {
	switch last := len(pieces) - 1; {
	case text == "":
		return pieces
	case last >= 0 && pieces[last].Mark == mark:
		pieces[last].Text += text
		return pieces
	default:
		return append(pieces, Piece{mark, text})
	}
}

// contextAround widens a splice by a few lines, but not into its neighbours.
func contextAround(content string, splices []Splice, i int) (from, to int) {
	low, high := 0, len(content)
	if i > 0 {
		low = splices[i-1].End
	}
	if i+1 < len(splices) {
		high = splices[i+1].Start
	}
	from, to = splices[i].Start, splices[i].End
	for range contextLines {
		from, to = low+StartOfLine(content[low:], max(from-low-1, 0)), EndOfLine(content[:high], to)
	}
	return from, to
}

// Unified returns a compact unified diff of what splices do to content. Long
// lines are shortened, and a long diff says how much it leaves out.
func Unified(content string, splices []Splice) string {
	var diff strings.Builder
	splices = ByLine(content, splices)
	line, counted, grown, shown := 1, 0, 0, 0
	for i, splice := range splices {
		if diff.Len() > unifiedBytes {
			fmt.Fprintf(&diff, "… and %d more changes\n", len(splices)-i)
			break
		}
		from, to := contextAround(content, splices, i)
		from, shown = max(from, shown), to
		line, counted = line+CountLineEnds(content, counted, from), from
		above, removed, below := content[from:splice.Start], content[splice.Start:splice.End], content[splice.End:to]
		kept, lost, gained := countLines(above)+countLines(below), countLines(removed), countLines(splice.Text)
		fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n", line, kept+lost, line+grown, kept+gained)
		grown += gained - lost

		removed, added := aroundChange(removed, splice.Text)
		writeLines(&diff, ' ', above, contextBytes)
		writeLines(&diff, '-', removed, unifiedLineBytes)
		writeLines(&diff, '+', added, unifiedLineBytes)
		writeLines(&diff, ' ', below, contextBytes)
	}
	return diff.String()
}

// aroundChange drops what two long lines share far from where they differ.
func aroundChange(before, after string) (string, string) {
	if len(before) <= unifiedLineBytes && len(after) <= unifiedLineBytes {
		return before, after
	}
	changed := Between(before, after)
	head, tail := keepEnd(before[:changed.Start], contextBytes), keepStart(before[changed.End:], contextBytes)
	return head + before[changed.Start:changed.End] + tail, head + changed.Text + tail
}

func writeLines(diff *strings.Builder, sign byte, lines string, width int) {
	written, limit := 0, diff.Len()+unifiedBytes/2
	for line := range linesOf(lines) {
		if diff.Len() > limit {
			fmt.Fprintf(diff, "%c… %d more lines\n", sign, countLines(lines)-written)
			return
		}
		diff.WriteString(string(sign) + keepStart(strings.TrimRight(line, "\r\n"), width) + "\n")
		written++
	}
}

func countLines(text string) int {
	if text == "" || EndsLine(text) {
		return CountLineEnds(text, 0, len(text))
	}
	return CountLineEnds(text, 0, len(text)) + 1
}

func keepStart(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:runeStart(text, size)] + "…"
}

func keepEnd(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return "…" + text[runeStart(text, len(text)-size):]
}
