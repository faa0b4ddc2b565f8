package text

import (
	"strings"

	"bureau/app"
)

// The codes of an exact edit that does not apply.
const (
	CodeMatchNotFound  app.Code = "match_not_found"
	CodeMatchAmbiguous app.Code = "match_ambiguous"
)

// Past this many matches a replacement is kept as one splice, not one for each.
const mostSplices = 10_000

// EditInput replaces exact text; embed it in an input.
type EditInput struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all,omitzero"`
}

// Edited says what an exact edit did; embed it in an output.
type Edited struct {
	Edited       bool `json:"edited"`
	Replacements int  `json:"replacements"`
	// Hunk is the change as a unified diff, with context and line numbers.
	Hunk string `json:"hunk"`
}

// An Edit is an exact edit, worked out but not yet stored.
type Edit struct {
	Edited
	// Content is the text after the edit, which Splices made; see Commit.
	Content string
	Splices []Splice
}

// Apply makes the edit in content. A result of more than limit bytes is refused.
func (in EditInput) Apply(content string, limit int) (Edit, error) {
	if in.Old == in.New && in.Old != "" {
		return Edit{}, app.Invalid(`"old_string" and "new_string" are the same.`).Next("Pass the text that should stand there in new_string.")
	}
	splices, count, err := Replacement{Argument: "old_string", Old: in.Old, New: in.New, All: in.All}.Within(content, 0, len(content), limit)
	if err != nil {
		return Edit{}, err
	}
	return Edit{Edited{true, count, Unified(content, splices)}, Apply(content, splices), splices}, nil
}

// A Replacement swaps Old for New. Line ends match whether they are LF, CRLF or CR,
// and New takes those of the text around it.
type Replacement struct {
	// Argument is what errors call Old.
	Argument string
	Old, New string
	// All allows more than one match.
	All bool
}

// Within returns the splices that make the replacement in content[from:to], and
// the number of matches. A result of more than limit bytes is refused before it is built.
func (r Replacement) Within(content string, from, to, limit int) (splices []Splice, count int, err error) {
	if r.Old == "" {
		return nil, 0, app.Invalid("%q is empty.", r.Argument).Next("Pass the exact text to replace.")
	}
	view := newLineEndView(content[from:to], r.Old)
	if count, err = r.count(view); err != nil {
		return nil, 0, err
	}
	if least := len(view.text) + count*(len(withLF(r.New))-len(view.pattern)); least > limit {
		return nil, 0, app.CheckSize("text", least, limit)
	}
	var covering strings.Builder
	size, first, end, newText := len(content), 0, 0, r.newText(content)
	for start, stop := range view.matches() {
		start, stop = from+start, from+stop
		splice := Splice{Start: start, End: stop, Text: newText(start)}
		size += len(splice.Text) - (stop - start)
		if count <= mostSplices {
			splices = append(splices, splice)
			continue
		}
		if end == 0 {
			first, end = start, start
		}
		covering.WriteString(content[end:start])
		covering.WriteString(splice.Text)
		end = stop
	}
	if count > mostSplices {
		splices = []Splice{{Start: first, End: end, Text: covering.String()}}
	}
	return splices, count, app.CheckSize("text", size, limit)
}

func (r Replacement) count(view lineEndView) (int, error) {
	first := strings.Index(view.text, view.pattern)
	if first < 0 {
		return 0, app.Fail(CodeMatchNotFound, "%q matches nothing.%s", r.Argument, nearMiss(view)).
			Next("Read or search the text again and copy the passage exactly, with its spaces and line breaks.")
	}
	// From the next byte, since a second match may overlap the first.
	if !strings.Contains(view.text[first+1:], view.pattern) {
		return 1, nil
	}
	count := strings.Count(view.text[first:], view.pattern)
	if r.All {
		return count, nil
	}
	return 0, app.Fail(CodeMatchAmbiguous, "%q matches %d places.", r.Argument, max(count, 2)).With("count", max(count, 2)).
		Next("Add some of the surrounding text until it is unique, or set replace_all.")
}

// nearMiss says so if the passage's first line is there.
func nearMiss(view lineEndView) string {
	opening, _, _ := strings.Cut(strings.TrimSpace(view.pattern), "\n")
	if opening == "" || !strings.Contains(view.text, strings.TrimSpace(opening)) {
		return ""
	}
	return " Its first line is there, but the spacing or what follows differs."
}

// newText returns what replaces a match at an offset of content.
func (r Replacement) newText(content string) func(at int) string {
	// An edit of nothing but line ends means them as they were typed.
	if hasLineEnd(r.New) && withLF(r.Old) != withLF(r.New) {
		fit := fitTo(content)
		return func(at int) string { return fit(at, r.New) }
	}
	return func(int) string { return r.New }
}
