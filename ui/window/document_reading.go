//go:build !nogui

package window

import (
	"context"
	"slices"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"bureau/app"
	"bureau/app/text"
	"bureau/app/thread"
	"bureau/ui/window/kit"
)

// A reading shows a document or a note, and leads from any place in it to the editor.
type reading struct {
	*longText
	title  string
	drafts *drafts
	// frozen is set for a text that nobody can change.
	frozen bool
	save   func(context.Context, text.Rewrite) error
	latest kit.Fetch[*longText]

	// These three may be left out. reveal brings the reader into view.
	review  []thread.Review
	comment func(about thread.ReviewInput)
	reveal  func()

	view *kit.Reader
}

func (r *reading) reader(ui *kit.UI) fyne.CanvasObject {
	if strings.TrimSpace(r.content) == "" {
		r.view = kit.NewReader(nil)
		return kit.Empty{Icon: kit.IconEdit, Title: "Nothing is written here yet", Hint: "Choose Edit to begin."}.View()
	}
	remarks, blocks := r.remarks(), slices.Clone(r.blocks)
	for i := range blocks {
		blocks[i].Build = func() fyne.CanvasObject { return r.build(r.blocks[i], remarks[i]) }
	}
	r.view = ui.Reader(blocks)
	return r.view
}

// remarks finds the block that each review comment is about.
func (r *reading) remarks() map[int][]thread.Review {
	remarks := map[int][]thread.Review{}
	for _, review := range r.review {
		at := review.Offset(r.content)
		block := max(sort.Search(len(r.blocks), func(i int) bool { return r.lineStart(r.blocks[i].Offset) > at })-1, 0)
		remarks[block] = append(remarks[block], review)
	}
	return remarks
}

func (r *reading) build(block kit.Block, remarks []thread.Review) fyne.CanvasObject {
	object := block.Build()
	if r.frozen {
		return object
	}
	edit := func() { r.edit(r.passageAt(block.Offset)) }
	comment := func() { r.comment(r.quoteAt(block.Offset)) }
	actions := []kit.Action{{Label: "Edit here", Run: edit}}
	if r.comment != nil {
		actions = append(actions, kit.Action{Label: "Ask for a change here", Run: comment})
	}
	if kit.Offer(object, func() { r.tick(block.Offset) }, actions...); block.Level > 0 {
		buttons := kit.Panes(kit.When(r.comment != nil, kit.IconButton("Ask for a change", kit.IconChat, comment)), kit.IconButton("Edit this section", kit.IconEdit, edit))
		object = kit.Panes(kit.Grow(kit.Spaced(0, kit.Grow(nil), kit.Inset(0, kit.GapSmall, object))), container.NewBorder(nil, buttons, nil, nil))
	}
	column := kit.Spaced(kit.GapSmall, object)
	for _, review := range remarks {
		column.Objects = append(column.Objects, kit.NewBox(kit.Caution.Wash(), kit.Inset(10, 2, kit.Row(
			kit.NewGlyph(kit.IconChat, kit.Caution.Ink(), 16), kit.Grow(kit.Body(review.Comment)), removeReview(r.drafts.ui, review)))).Rounded(kit.Gap))
	}
	return column
}

// tick flips the box of the checklist item in the line that holds a byte.
func (r *reading) tick(offset int) {
	start := r.lineStart(offset)
	mark := start + strings.IndexByte(r.content[start:], '[') + 1
	flipped, isBox := map[string]string{"[ ]": "x", "[x]": " ", "[X]": " "}[r.content[max(mark-1, 0):min(mark+2, len(r.content))]]
	if !isBox {
		return
	}
	kit.Try(r.drafts.ui, func(ctx context.Context) (app.None, error) {
		return app.None{}, r.save(ctx, text.Rewrite{Revision: r.revision, Start: mark, End: mark + 1, Text: flipped})
	}, func(_ app.None, err error) {
		// A conflict means that the box has just been flipped, and the view is about to show it.
		if err != nil && !app.HasCode(err, text.CodeRevisionConflict) {
			r.drafts.ui.Fail(err)
		}
	})
}

// quoteAt quotes the start of the line that holds a byte.
func (r *reading) quoteAt(offset int) thread.ReviewInput {
	const quotedChars = 300
	start := r.lineStart(offset)
	line := strings.TrimRight(r.content[start:text.EndOfLine(r.content, start)], " \t\r\n")
	quote := []rune(line[:min(len(line), 4*quotedChars+4)])
	about := thread.ReviewInput{Quote: string(quote[:min(len(quote), quotedChars)])}
	if about.Quote != "" {
		about.Occurrence = strings.Count(r.content[:start], about.Quote)
	}
	return about
}

// editButton opens all of a short text, and of a long one what is in view.
func (r *reading) editButton() fyne.CanvasObject {
	return kit.Button("Edit", kit.IconEdit, func() {
		if r.isShort() {
			r.edit(passage{start: r.lineStart(0), end: len(r.content)})
		} else {
			r.edit(r.passageAt(r.view.Place()))
		}
	}).SetEnabled(!r.frozen)
}

func (r *reading) edit(p passage) {
	base, rewrite := r.longText, text.Rewrite{Revision: r.revision, Start: p.start, End: p.end}
	if p.name == r.title {
		p.name = ""
	}
	e := r.drafts.editor(kit.Dots(r.title, p.name), r.kind, base.content[p.start:p.end])
	e.save = func(typed string) kit.Fetch[app.ID] {
		// What follows the passage must go on starting a line.
		if rewrite.End < len(base.content) && text.EndsLine(base.content[:rewrite.End]) && typed != "" && !strings.HasSuffix(typed, "\n") {
			typed += "\n"
		}
		rewrite.Text = typed
		return func(ctx context.Context) (app.ID, error) { return "", r.save(ctx, rewrite) }
	}
	e.conflicted = func() {
		kit.Try(r.drafts.ui, r.latest, func(now *longText, err error) {
			if err != nil {
				e.fail(err)
				return
			}
			rewrite, base = rewrite.Rebased(base.content, now.content, now.revision), now
			e.confront(now.content[rewrite.Start:rewrite.End], rewrite.Text)
		})
	}
	e.open()
}
