package text

import (
	"bureau/app"
)

// CodeRevisionConflict refuses a write that would undo another's.
const CodeRevisionConflict app.Code = "revision_conflict"

// A Rewrite is what the owner typed in place of some bytes of a text, as it
// stood at a revision; embed it in an input. Its line ends are LF.
type Rewrite struct {
	Revision int    `json:"revision" min:"1"`
	Start    int    `json:"start" min:"0"`
	End      int    `json:"end" min:"0"`
	Text     string `json:"text"`
}

// Onto returns the splices that make the rewrite in the current version of a
// text. What others changed meanwhile is kept; if that is in a line that the
// rewrite changes too, it fails.
func (r Rewrite) Onto(tx *app.Tx, id app.ID, current string) ([]Splice, error) {
	base, _, err := ReadRevision(tx, id, r.Revision)
	if err != nil {
		return nil, err
	}
	if !IsRange(base, r.Start, r.End) {
		return nil, app.Invalid("The text has no such range of bytes.")
	}
	splices, ok := Merge(base, r.splices(base), current)
	if !ok {
		return nil, app.Fail(CodeRevisionConflict, "Someone changed the same passage while you were typing.")
	}
	return splices, nil
}

// splices touches only the lines that were retyped, so the others keep their line ends.
func (r Rewrite) splices(base string) []Splice {
	passage := base[r.Start:r.End]
	view := lineEndView{content: passage, text: withLF(passage)}
	splices, done, original := Changes(view.text, withLF(r.Text)), 0, 0
	fit := fitTo(base)
	for i, splice := range splices {
		start := view.advance(original, splice.Start-done)
		done, original = splice.End, view.advance(start, splice.End-splice.Start)
		splices[i] = Splice{Start: r.Start + start, End: r.Start + original, Text: fit(r.Start+start, splice.Text)}
	}
	return splices
}

// Rebased carries a rewrite that failed over to the current version. It takes in
// the other side's changes, except those to lines that it changes itself.
func (r Rewrite) Rebased(base, current string, revision int) Rewrite {
	from, to, above, within := r.Start, r.End, 0, 0
	for _, theirs := range Changes(base, current) {
		if theirs.Start < r.Start && theirs.End <= r.Start {
			above += Growth(theirs)
		} else if theirs.Start < r.End {
			from, to, within = min(from, theirs.Start), max(to, theirs.End), within+Growth(theirs)
		}
	}
	rebased := Rewrite{Revision: revision, Start: from + above, End: to + above + within}
	before, mine := withLF(base[from:to]), withLF(base[from:r.Start])+withLF(r.Text)+withLF(base[r.End:to])
	drift := DriftBetween(before, mine)
	var taken []Splice
	for _, theirs := range Changes(before, withLF(current[rebased.Start:rebased.End])) {
		if carried, ok := drift.Carry(theirs); ok {
			taken = append(taken, carried)
		}
	}
	rebased.Text = Apply(mine, taken)
	return rebased
}
