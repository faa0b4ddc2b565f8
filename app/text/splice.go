package text

import (
	"math"
	"sort"
	"strings"

	"bureau/store"
)

// Apply returns content with the splices made. They refer to content as given,
// are in order and do not overlap.
func Apply(content string, splices []Splice) string { return store.ApplySplices(content, splices) }

// Growth is how many bytes the splices add.
func Growth(splices ...Splice) (bytes int) {
	for _, splice := range splices {
		bytes += len(splice.Text) - (splice.End - splice.Start)
	}
	return bytes
}

// Compose returns the splices that do what first and then second did. result is
// the text that they made.
func Compose(first, second []Splice, result string) (both []Splice) {
	// Places are compared in the text between the two steps.
	grownFirst, grownSecond := 0, 0
	next := func(splices []Splice, shift int) int {
		if len(splices) == 0 {
			return math.MaxInt
		}
		return splices[0].Start + shift
	}
	for len(first)+len(second) > 0 {
		end := min(next(first, grownFirst), next(second, 0))
		from, resultFrom := end-grownFirst, end+grownSecond
		for min(next(first, grownFirst), next(second, 0)) <= end {
			if start := next(first, grownFirst); start <= end {
				end, grownFirst, first = max(end, start+len(first[0].Text)), grownFirst+Growth(first[0]), first[1:]
			} else {
				end, grownSecond, second = max(end, second[0].End), grownSecond+Growth(second[0]), second[1:]
			}
		}
		both = append(both, Splice{Start: from, End: end - grownFirst, Text: result[resultFrom : end+grownSecond]})
	}
	return both
}

// A Drift is how a text has changed since splices were worked out for it.
type Drift struct {
	base    string
	changes []Splice
	// grown[i] is the growth of the changes before i.
	grown []int
}

// DriftBetween compares two versions word by word.
func DriftBetween(base, current string) Drift {
	drift := Drift{base: base, grown: []int{0}}
	for _, lines := range Changes(base, current) {
		for _, change := range shifted(wordChanges(base[lines.Start:lines.End], lines.Text), lines.Start) {
			drift.changes, drift.grown = append(drift.changes, change), append(drift.grown, drift.grown[len(drift.changes)]+Growth(change))
		}
	}
	return drift
}

// Carry moves a splice from the base to the current text. ok is false if what
// it replaces has changed or, for an insertion, if its place is gone.
func (d Drift) Carry(splice Splice) (carried Splice, ok bool) {
	i := sort.Search(len(d.changes), func(i int) bool { return d.changes[i].End > splice.Start })
	if i < len(d.changes) && d.changes[i].Start < splice.End {
		return splice, false
	}
	if i > 0 && d.changes[i-1].End == splice.Start {
		theirs, replaced := d.changes[i-1], d.base[splice.Start:splice.End]
		switch inserted := theirs.Start == theirs.End; {
		case replaced == "" && theirs.Text == "" && !opensSection(splice):
			return splice, false
		case replaced == "" && inserted && !d.goesFirst(theirs):
			i--
		case inserted && EndsLine(replaced) && !EndsLine(theirs.Text):
			return splice, false
		}
	}
	return Splice{Start: splice.Start + d.grown[i], End: splice.End + d.grown[i], Text: splice.Text}, true
}

// opensSection is true of an insertion that starts with a heading, and so does not lean on the text before it.
func opensSection(insertion Splice) bool {
	return strings.HasPrefix(strings.TrimSpace(insertion.Text), "#")
}

// goesFirst reports whether an insertion carries on from the text before it,
// as the end of a line or more lines do, and a new heading does not.
func (d Drift) goesFirst(insertion Splice) bool {
	if opensSection(insertion) {
		return false
	}
	return StartOfLine(d.base, insertion.Start) < insertion.Start || EndsLine(insertion.Text)
}

// Merge returns the splices that do to current what the given ones did to base.
// ok is false if any of them meets a change that was made in between.
func Merge(base string, splices []Splice, current string) (merged []Splice, ok bool) {
	drift := DriftBetween(base, current)
	for _, splice := range splices {
		for _, piece := range Split(base, splice) {
			carried, ok := drift.Carry(piece)
			if !ok {
				return nil, false
			}
			merged = append(merged, carried)
		}
	}
	return merged, true
}

// Split cuts a splice into one for each run of lines that it changes.
func Split(content string, splice Splice) []Splice {
	return shifted(Changes(content[splice.Start:splice.End], splice.Text), splice.Start)
}

// IsRange reports whether two offsets bound whole characters of content.
func IsRange(content string, start, end int) bool {
	return start <= end && end <= len(content) && runeStart(content, start) == start && runeStart(content, end) == end
}

// SameEdges reports whether equal stretches of two texts also have the same
// bytes on either side, so that neither is part of a word that has grown.
func SameEdges(a string, inA int, b string, inB, length int) bool {
	edges := func(content string, at int) [2]byte {
		pair := [2]byte{'\n', '\n'}
		if at > 0 && !EndsLine(content[:at]) {
			pair[0] = content[at-1]
		}
		if end := at + length; end < len(content) && (!EndsLine(content[:end]) || splitsCRLF(content, end)) {
			pair[1] = content[end]
		}
		return pair
	}
	return edges(a, inA) == edges(b, inB)
}
