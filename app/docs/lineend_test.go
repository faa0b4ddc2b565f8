package docs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bureau/app/docs"
	"bureau/app/text"
	"bureau/tools/tooltest"
)

func TestEveryLineEndReadsAndEditsAlike(t *testing.T) {
	const content = "---\ntitle: t\n---\n# Plan\n\n```\n# code\n```\n\nScope\n-----\n\nWeb\nonly.\n\n## Risks\n\nNone.\n"
	for name, end := range map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"} {
		t.Run(name, func(t *testing.T) {
			saved := strings.NewReplacer("\n", end).Replace
			b, doc := start(t, saved(content))
			require.Equal(t, []string{"Plan", "Plan > Scope", "Plan > Risks"}, doc.call("get_document", args{"mode": "outline"}).Fields("items.#.path"))
			require.Equal(t, saved("Scope\n-----\n\nWeb\nonly.\n\n"), doc.call("get_document", args{"heading": "Scope"}).Field("text"))
			found := doc.call("get_document", args{"query": "web\nonly", "context_lines": 0})
			require.Equal(t, []string{"13", "Scope", saved("Web\nonly.")}, found.Fields("matches.0.[line,heading,excerpt]"))

			edited := doc.edit(replace("Web\nonly.", "Web\nand mobile."))
			require.Contains(t, edited.Field("diff"), "@@ -12,5 +12,5 @@\n \n Web\n-only.\n+and mobile.\n")
			doc.call("append_to_document", args{"content": "Yet.\n"})
			// Both are made to the first revision, so they are merged.
			doc.call("edit_document", args{"if_match": "r1", "on_conflict": "merge", "operations": []args{under("Plan", "start", "First.")}})
			typed := strings.Replace(content, "title: t", "title: u\nby: me", 1)
			tooltest.Owner(b, docs.Save, docs.SaveInput{Ref: doc.ref(), Rewrite: text.Rewrite{Revision: 1, End: len(saved(content)), Text: typed}})
			want := strings.NewReplacer("only.", "and mobile.", "# Plan\n", "# Plan\n\nFirst.\n").Replace(typed) + "Yet.\n"
			require.Equal(t, saved(want), doc.content())
		})
	}
}

func TestAStrayCRIsFoundAndSetsNoFashion(t *testing.T) {
	_, doc := start(t, "one\ntwo\rthree")
	require.EqualValues(t, 2, doc.call("get_document", args{"query": "two\rthree"}).Get("matches.0.line").Int())
	doc.edit(replace("two", "x\ny"))
	require.Equal(t, "one\nx\ny\rthree", doc.content())
}

func TestOneVeryLongLineIsBrokenAtEveryComma(t *testing.T) {
	const count = 500_000
	_, doc := start(t, strings.Repeat("a value,", count))
	operation := replace(",", ",\n")
	operation["replace_all"] = true
	doc.edit(operation)
	require.True(t, doc.content() == strings.Repeat("a value,\n", count))
}

func TestAnLFAfterALoneCRIsStillALineOfItsOwn(t *testing.T) {
	_, doc := start(t, "# A\n\nold\r# B\n")
	doc.edit(under("A", "end", "new"))
	require.Equal(t, "# A\n\nold\n\nnew\n\n# B\n", text.WithLineEnd(doc.content(), "\n"))
}
