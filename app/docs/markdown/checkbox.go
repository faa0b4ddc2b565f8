package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"bureau/app"
	"bureau/app/text"
)

// The codes of a checklist item that cannot be found.
const (
	CodeCheckboxNotFound  app.Code = "checkbox_not_found"
	CodeCheckboxAmbiguous app.Code = "checkbox_ambiguous"
)

type checkbox struct {
	// mark is the byte between the brackets.
	mark  int
	label string
}

// SetCheckbox returns the splice that ticks or clears the checklist item whose
// text is, or else holds, label, in the section at an address.
func (d Document) SetCheckbox(address Address, label string, checked bool) (text.Splice, error) {
	from, to, err := d.Span(address)
	if err != nil {
		return text.Splice{}, err
	}
	box, err := pickCheckbox(checkboxesIn(d.Content[from:to]), strings.TrimSpace(label))
	if err != nil {
		return text.Splice{}, err
	}
	at := from + box.mark
	splice := text.Splice{Start: at, End: at + 1, Text: d.Content[at : at+1]}
	if !checked {
		splice.Text = " "
	} else if splice.Text == " " {
		splice.Text = "x"
	}
	return splice, nil
}

func checkboxesIn(content string) (boxes []checkbox) {
	for paragraph := range paragraphsIn(content) {
		if _, inItem := paragraph.Parent().(*ast.ListItem); !inItem || paragraph.PreviousSibling() != nil {
			continue
		}
		lines := paragraph.Source()
		item := content[lines[0].Start:lines[len(lines)-1].Stop]
		if len(item) > 3 && slices.Contains([]string{"[ ]", "[x]", "[X]"}, item[:3]) && isBlank(item[3:4]) {
			boxes = append(boxes, checkbox{lines[0].Start + 1, text.WithoutLoneCR(strings.TrimSpace(item[3:]))})
		}
	}
	return boxes
}

func pickCheckbox(boxes []checkbox, label string) (checkbox, error) {
	loose := fold(plain(label))
	for _, matches := range []func(string) bool{
		func(item string) bool { return item == label },
		func(item string) bool { return fold(plain(item)) == loose },
		func(item string) bool { return strings.Contains(item, label) },
		func(item string) bool { return loose != "" && strings.Contains(fold(plain(item)), loose) },
	} {
		found := slices.DeleteFunc(slices.Clone(boxes), func(box checkbox) bool { return !matches(box.label) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return checkbox{}, ambiguousCheckbox(found, label)
		}
	}
	return checkbox{}, app.Fail(CodeCheckboxNotFound, "No checklist item matches %q.", label).Next("Read the section, then pass the item's text.")
}

func ambiguousCheckbox(found []checkbox, label string) error {
	var items []string
	for _, box := range found[:min(len(found), mostCandidates)] {
		items = append(items, text.Preview(box.label, candidateChars))
	}
	return app.Fail(CodeCheckboxAmbiguous, "%q matches %d checklist items.", label, len(found)).With("count", len(found)).With("matches", items).
		Next("Pass more of the item's text, or the heading above it.")
}
