// Package text is what every subject does with text: keeping its versions,
// editing it exactly, reading it in windows, and screening it.
package text

import (
	"strings"
	"unicode/utf8"

	"bureau/app"
	"bureau/store"
)

// Comparing this many bytes at once is many times faster than one by one.
const compareBlock = 512

// A Splice replaces a range of bytes.
type Splice = store.Splice

// Why is what a revision's history says of it.
type Why struct {
	// Action is a word for what was done, such as "append".
	Action string
	// Note is the writer's own summary.
	Note string
	// Form is what the text is written in, for a subject in which that can change.
	Form string
}

// Read returns the newest version of a text, and its revision. A text that was
// never written is empty, at revision 0.
func Read(tx *app.Tx, id app.ID) (string, store.Revision, error) {
	latest, ok := store.LatestRevision(tx.Store, id)
	if !ok {
		return "", latest, nil
	}
	content, err := latest.Content(tx.Store)
	return content, latest, err
}

// Write makes content the newest version of a text. Writing what is already
// there adds no revision.
func Write(tx *app.Tx, id app.ID, content string, why Why) (store.Revision, error) {
	prior, latest, err := Read(tx, id)
	if err != nil || latest.Number > 0 && content == prior {
		return latest, err
	}
	return Commit(tx, id, content, []Splice{Between(prior, content)}, why)
}

// Commit stores content, which the splices made from the newest version.
func Commit(tx *app.Tx, id app.ID, content string, splices []Splice, why Why) (store.Revision, error) {
	revision := store.Revision{Text: id, Author: tx.Caller.Actor(), At: tx.Now, Action: why.Action, Note: why.Note, Form: why.Form}
	return store.AddRevision(tx.Store, revision, content, splices)
}

// Between returns the one splice, on character boundaries, that turns before into after.
func Between(before, after string) Splice {
	start, tail, shorter := 0, 0, min(len(before), len(after))
	for start+compareBlock <= shorter && before[start:start+compareBlock] == after[start:start+compareBlock] {
		start += compareBlock
	}
	for start < shorter && before[start] == after[start] {
		start++
	}
	start = min(runeStart(before, start), runeStart(after, start))
	for tail+compareBlock <= shorter-start && strings.HasSuffix(after[:len(after)-tail], before[len(before)-tail-compareBlock:len(before)-tail]) {
		tail += compareBlock
	}
	for tail < shorter-start && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(before[len(before)-tail]) {
		tail--
	}
	return Splice{Start: start, End: len(before) - tail, Text: after[start : len(after)-tail]}
}

// LineEnd is the line end that content uses, going by its first LF. It is CR
// only where there is none, since a stray CR says nothing about the other lines.
func LineEnd(content string) string {
	switch i := strings.IndexByte(content, '\n'); {
	case splitsCRLF(content, i):
		return "\r\n"
	case i < 0 && strings.Contains(content, "\r"):
		return "\r"
	default:
		return "\n"
	}
}

// WithLineEnd returns text with every line end changed to the given one.
func WithLineEnd(text, lineEnd string) string {
	return strings.ReplaceAll(withLF(text), "\n", lineEnd)
}

// Appending returns the splice that adds more to content, on a line of its own.
func Appending(content, more string) Splice {
	lineEnd := LineEnd(content)
	if hasLineEnd(content) {
		more = WithLineEnd(more, lineEnd)
	}
	if content != "" && !EndsLine(content) && !strings.HasPrefix(more, lineEnd) {
		more = lineEnd + more
	}
	return Splice{Start: len(content), End: len(content), Text: more}
}

func runeStart(content string, offset int) int {
	for offset > 0 && offset < len(content) && !utf8.RuneStart(content[offset]) {
		offset--
	}
	return offset
}
