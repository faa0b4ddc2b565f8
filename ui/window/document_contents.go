//go:build !nogui

package window

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"bureau/app"
	"bureau/app/text"
	"bureau/ui/window/kit"
)

// A landmark is a heading, or a line with the words that were looked for.
type landmark struct {
	kit.Line
	offset int
}

func (r *reading) contentsButton() fyne.CanvasObject {
	const fewestHeadings = 4
	return kit.When(len(r.headings) >= fewestHeadings || !r.isShort(), kit.IconButton("Contents", kit.IconList, r.onContents))
}

// onContents lists the headings and finds words, to go to either.
func (r *reading) onContents() {
	const width, height = 560, 440
	d := r.drafts.ui.NewDialog()
	list := kit.NewList(d.UI, kit.ListSpec[landmark]{
		Search: "Find a heading or any words",
		Source: func(query string) kit.Pages[landmark] {
			query = strings.TrimSpace(query)
			return func(context.Context, string) (app.List[landmark], error) {
				return app.List[landmark]{Items: append(r.headingsWith(query), r.linesWith(query)...)}, nil
			}
		},
		ID:   func(place landmark) app.ID { return app.ID(strconv.Itoa(place.offset)) },
		Row:  func(place landmark) kit.Line { return place.Line },
		Menu: true,
		Tapped: func(place landmark) {
			if d.Close(); r.reveal != nil {
				r.reveal()
			}
			r.view.ScrollTo(place.offset)
		},
		Empty:  kit.Empty{Icon: kit.IconSearch, Title: "There are no headings", Hint: "Type some words to find them in the text."},
		Topics: []string{kit.TopicNone},
	})
	foot := kit.Row(kit.Grow(kit.Caption(kit.Count(len(r.headings), "heading"))), kit.Quiet("Close", kit.NoIcon, d.Close))
	d.ShowBare(kit.Sized(width, height, kit.Spaced(0, kit.Grow(list.Object), kit.Rule(), kit.Inset(12, kit.GapSmall, foot))))
}

func (t *longText) headingsWith(query string) (found []landmark) {
	var above []kit.Block
	query = text.FoldCase(query)
	for _, block := range t.blocks {
		if block.Level == 0 {
			continue
		}
		above = slices.DeleteFunc(above, func(other kit.Block) bool { return other.Level >= block.Level })
		if strings.Contains(text.FoldCase(block.Heading), query) {
			var path []string
			for _, parent := range above {
				path = append(path, parent.Heading)
			}
			found = append(found, landmark{kit.Line{Title: block.Heading, Subtitle: strings.Join(path, " › ")}, block.Offset})
		}
		above = append(above, block)
	}
	return found
}

// linesWith finds the first lines, other than headings, that hold some words.
func (t *longText) linesWith(query string) (found []landmark) {
	const most, reach = 200, 30
	if query == "" {
		return nil
	}
	start, number := 0, 0
	query = text.FoldCase(query)
	for line := range strings.Lines(text.WithoutLoneCR(text.FoldCase(t.content))) {
		number++
		if at := strings.Index(line, query); at >= 0 && len(found) < most {
			if section := t.sectionAt(start); section.name == "" || section.start < start {
				excerpt := text.Around(t.content, start+at, start+at+len(query), 0, reach)
				found = append(found, landmark{kit.Line{Title: excerpt, Subtitle: section.name, Meta: "Line " + kit.Number(number)}, start + at})
			}
		}
		start += len(line)
	}
	return found
}
