package docs

import (
	"cmp"
	"strings"

	"bureau/app"
	"bureau/app/docs/markdown"
	"bureau/app/text"
	"bureau/store"
)

// CodeCannotAppend refuses an append that would break a document's syntax.
const CodeCannotAppend app.Code = "type_not_supported_for_append"

// AppendInput is text to add at one end of a document.
type AppendInput struct {
	Ref
	Content  string `json:"content"`
	Position string `json:"position,omitzero" enum:"end,start"`
	Concurrency
}

// Append adds text, on a line of its own, and touches nothing that is there.
var Append = app.Write("docs.append", access, func(tx *app.Tx, in AppendInput) (Changed, error) {
	doc, err := in.find(tx)
	if err != nil {
		return Changed{}, err
	}
	return once(tx, in.Key, in, func() (Changed, error) { return in.add(tx, doc) })
})

func (in AppendInput) add(tx *app.Tx, doc store.Document) (Changed, error) {
	if err := cmp.Or(checkEditable(tx, doc), in.checkFor(doc)); err != nil {
		return Changed{}, err
	}
	var mergedOver []string
	if seen, err := parseRevision("if_match", in.IfMatch); err == nil && in.OnConflict == merge {
		mergedOver = revisionsAfter(seen, doc)
	} else if err := in.check(doc); err != nil {
		return Changed{}, err
	}
	summary := "added text at the " + cmp.Or(in.Position, "end")
	d, err := change(tx, &doc, text.Why{Action: "append", Note: summary}, func(d *draft) error { return d.apply(in.splice(doc.Type, d.content)) })
	if err != nil {
		return Changed{}, err
	}
	out := d.report(doc, summary)
	out.MergedOver, out.Diff = mergedOver, ""
	return out, nil
}

func (in AppendInput) checkFor(doc store.Document) error {
	if doc.Type == JSON || doc.Type == SVG || doc.Type == HTML {
		return app.Fail(CodeCannotAppend, "Text cannot be appended to a document of type %s.", doc.Type).Next("Call edit_document with replace_text.")
	}
	if in.Content == "" {
		return app.CheckNotBlank("content", in.Content)
	}
	return nil
}

// splice puts text at the start after a byte order mark and front matter, which
// mean something only while they come first.
func (in AppendInput) splice(kind ContentType, content string) text.Splice {
	at := markdown.BodyStart(content)
	if kind == CSV {
		at = len(content) - len(strings.TrimPrefix(content, bom))
	}
	if in.Position != "start" || at == len(content) {
		return text.Appending(content, in.Content)
	}
	return text.Splice{Start: at, End: at, Text: text.Fit(content, at, strings.TrimSuffix(text.WithoutLoneCR(in.Content), "\n")+"\n")}
}
