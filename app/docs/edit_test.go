package docs_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bureau/app"
	"bureau/app/docs"
	"bureau/app/docs/markdown"
	"bureau/app/text"
	"bureau/tools/tooltest"
)

func section(op, heading, content string) args {
	return args{"op": op, "heading": heading, "content": content}
}

func under(heading, position, content string) args {
	return args{"op": "insert_after_heading", "heading": heading, "position": position, "content": content}
}

var edits = map[string]struct {
	before string
	op     args
	after  string
}{
	"text is not a pattern": {"a X b\n", replace("X", "$$5 $& $1"), "a $$5 $& $1 b\n"},
	"text removed":          {"a\nb\nc\n", replace("b\n", ""), "a\nc\n"},
	"text in one section": {
		"# A\nx\n# B\nx x\n", args{"op": "replace_text", "heading": "B", "old_text": "x", "new_text": "y", "replace_all": true}, "# A\nx\n# B\ny y\n",
	},
	"section":                {"## A\n\nold\n\n## B\n", section("replace_section", "A", "new"), "## A\n\nnew\n\n## B\n"},
	"heading not doubled":    {"## Plan\n\nold\n\n## B\n", section("replace_section", "Plan", "## Plan\n\nnew\n"), "## Plan\n\nnew\n\n## B\n"},
	"ends where it did":      {"## A\na\n### A1\nx\n## B\nb\n", section("replace_section", "A", "t\n## New\nn"), "## A\nt\n## New\nn\n## B\nb\n"},
	"emptied":                {"## A\n\nold\n\n## B\n", section("replace_section", "A", ""), "## A\n\n## B\n"},
	"filled":                 {"## A\n\n## B\n", section("replace_section", "A", "new"), "## A\n\nnew\n\n## B\n"},
	"no last newline":        {"## A\n\nold", section("replace_section", "A", "new"), "## A\n\nnew"},
	"HTML keeps to itself":   {"## A\nold\n## B\n", section("replace_section", "A", "<div>x</div>"), "## A\n<div>x</div>\n\n## B\n"},
	"underlined heading":     {"A\n=\n\nold\n\nB\n=\n", args{"op": "replace_section", "heading": "A", "content": "# Z\n\nz", "replace_heading": true}, "# Z\n\nz\n\nB\n=\n"},
	"deleted":                {"# A\n\n## A1\nx\n\n# B\n", args{"op": "delete_section", "heading": "A"}, "# B\n"},
	"deleted, nothing joins": {"text\n# A\n\nB\n=\n", args{"op": "delete_section", "heading": "A"}, "text\n\nB\n=\n"},
	"before":                 {"# A\n\na\n\n# B\n\nb\n", section("insert_before_heading", "B", "# N\n\nn"), "# A\n\na\n\n# N\n\nn\n\n# B\n\nb\n"},
	"at the start":           {"# A\n\na\n", under("A", "start", "first"), "# A\n\nfirst\n\na\n"},
	"at the end":             {"# A\n\na\n\n## S\n\ns\n", under("A", "end", "more"), "# A\n\na\n\nmore\n\n## S\n\ns\n"},
	"at the section's end":   {"# A\n\n## S\n\ns\n\n# B\n", under("A", "section_end", "more"), "# A\n\n## S\n\ns\n\nmore\n\n# B\n"},
	"a list goes on":         {"# A\n\n- one", under("A", "end", "- two"), "# A\n\n- one\n- two"},
	"row": {
		"```\n| x |\n|---|\n```\n\n| a | b \\| c |\n|:--|--:|\n| 1 | 2 |\n\nafter\n", args{"op": "append_table_row", "cells": []any{"p|q\nr", 4}},
		"```\n| x |\n|---|\n```\n\n| a | b \\| c |\n|:--|--:|\n| 1 | 2 |\n| p\\|q<br>r | 4 |\n\nafter\n",
	},
	"row of the second table": {
		"a|b\n-|-\n\n> c|d\n> --|--", args{"op": "append_table_row", "cells": []string{"", "2"}, "table_index": 2}, "a|b\n-|-\n\n> c|d\n> --|--\n> |  | 2 |",
	},
	"the exact item": {"- [ ] Ship\n- [ ] Ship it\n", args{"op": "set_checkbox", "text": "Ship", "checked": true}, "- [x] Ship\n- [ ] Ship it\n"},
	"part of an item": {
		"```\n- [x] docs\n```\n1. a\n   * [X] Write **docs** now\n", args{"op": "set_checkbox", "text": "write docs", "checked": false},
		"```\n- [x] docs\n```\n1. a\n   * [ ] Write **docs** now\n",
	},
}

func TestEachOperationChangesOnlyItsOwnBytes(t *testing.T) {
	c := tooltest.New(t).Assistant("claude")
	for form, saved := range map[string]func(string) string{
		"plain": func(content string) string { return content },
		"CR": func(content string) string {
			return strings.ReplaceAll("---\ntitle: t\n# note\n---\n"+content, "\n", "\r")
		},
		"Windows": func(content string) string {
			return "\ufeff" + strings.ReplaceAll("---\ntitle: t\n# note\n---\n"+content, "\n", "\r\n")
		},
	} {
		for name, e := range edits {
			t.Run(form+"/"+name, func(t *testing.T) {
				doc := publish(c.In(t), saved(e.before))
				require.Equal(t, "r2", doc.edit(e.op).Field("revision"))
				require.Equal(t, saved(e.after), doc.content())
			})
		}
	}
}

func TestAFailedOperationUndoesTheOthers(t *testing.T) {
	const content = plan + "\n- [ ] Call Ann\n- [ ] Call Bo\n\n|a|b|\n|-|-|\n\n|c|\n|-|\n"
	_, doc := start(t, content)
	for code, ops := range map[app.Code][]args{
		text.CodeMatchNotFound:         {replace("Intro", "again")},
		text.CodeMatchAmbiguous:        {replace("Call", "Ring")},
		markdown.CodeHeadingNotFound:   {section("replace_section", "Nope", "x")},
		markdown.CodeTableNotFound:     {{"op": "append_table_row", "heading": "Scope", "cells": []string{"1"}}},
		markdown.CodeTableAmbiguous:    {{"op": "append_table_row", "cells": []string{"1"}}},
		markdown.CodeColumnMismatch:    {{"op": "append_table_row", "table_index": 1, "cells": []string{"1"}}},
		markdown.CodeCheckboxNotFound:  {{"op": "set_checkbox", "text": "Cy", "checked": true}},
		markdown.CodeCheckboxAmbiguous: {{"op": "set_checkbox", "text": "Call", "checked": true}},
		app.CodeInvalid: {
			{"op": "replace_text", "old_text": "Mobile"}, {"op": "replace_section", "heading": "Scope"}, {"op": "set_checkbox", "text": "Ann"},
			section("replace_section", "Scope", "```\nnever closed"),
		},
	} {
		for _, op := range ops {
			require.EqualValues(t, 2, doc.refused(code, "edit_document", operations(replace("Intro", "Opening"), op)).Get("operation").Int())
		}
	}
	require.Equal(t, content, doc.content())
}

func TestTextThatAnOperationWouldIgnoreIsRefused(t *testing.T) {
	_, doc := start(t, plan)
	for _, op := range []args{
		{"op": "delete_section", "heading": "Scope", "old_text": "Web only."},
		{"op": "replace_section", "heading": "Scope", "content": "", "new_text": "All."},
		{"op": "replace_text", "old_text": "Web only.", "new_text": "", "content": "All."},
	} {
		doc.refused(app.CodeInvalid, "edit_document", operations(op))
	}
	require.Equal(t, plan, doc.content())
	doc.edit(args{"op": "delete_section", "heading": "Scope", "old_text": "", "new_text": "", "content": ""})
}

func TestAnOutlineFollowsAnEditToAHugeSection(t *testing.T) {
	_, doc := start(t, "# Log\n\n"+strings.Repeat("A line.\n", 20_000)+"Last.\n")
	doc.call("get_document", args{"mode": "outline"})
	doc.edit(replace("Last.", "## New\n\nLast."), section("replace_section", "New", "Latest."))
	require.Equal(t, "## New\n\nLatest.\n", doc.call("get_document", args{"heading": "New"}).Field("text"))
}

func TestTheOwnersSaveKeepsEachLinesOwnEnd(t *testing.T) {
	const mixed = "one\r\ntwo\nthree\r\nfour\n"
	b, doc := start(t, mixed)
	tooltest.Owner(b, docs.Save, docs.SaveInput{Ref: doc.ref(), Rewrite: text.Rewrite{Revision: 1, End: len(mixed), Text: "one\ntwo\n3\nfour\n"}})
	require.Equal(t, "one\r\ntwo\n3\r\nfour\n", doc.content())
}

func TestADryRunShowsTheDiffAndWritesNothing(t *testing.T) {
	_, doc := start(t, plan)
	ops := []args{section("insert_before_heading", "Risks", "## Cost\n\nLow."), under("Cost", "end", "For now.")}
	dry := doc.call("edit_document", args{"operations": ops, "dry_run": true, "idempotency_key": "k"})
	require.Equal(t, "r1", dry.Field("revision"))
	require.Contains(t, dry.Field("diff"), "+For now.")
	require.NotContains(t, dry.Field("diff"), "Intro")
	require.Equal(t, plan, doc.content())
	require.Equal(t, dry.Field("diff"), doc.call("edit_document", args{"operations": ops, "idempotency_key": "k"}).Field("diff"))
	require.Contains(t, doc.content(), "Low.\n\nFor now.\n\n## Risks")
}

func TestAppending(t *testing.T) {
	_, doc := start(t, "\ufeff---\r\na: 1\r\n---\r\nbody")
	doc.call("append_to_document", args{"content": "x\ny"})
	doc.call("append_to_document", args{"content": "top", "position": "start"})
	doc.refused(docs.CodeRevisionConflict, "append_to_document", args{"content": "late", "if_match": "r1"})
	merged := doc.call("append_to_document", args{"content": "z", "if_match": "r1", "on_conflict": "merge"})
	require.Equal(t, []string{"r2", "r3"}, merged.Fields("merged_over"))
	require.Equal(t, "\ufeff---\r\na: 1\r\n---\r\ntop\r\nbody\r\nx\r\ny\r\nz", doc.content())
}

func TestConflictsAndMerges(t *testing.T) {
	_, doc := start(t, plan)
	doc.edit(replace("Web only", "Web first"), under("Risks", "section_end", "## Team\n\nTwo."))
	stale := func(conflict string, op args) args {
		return args{"if_match": "r1", "on_conflict": conflict, "operations": []args{op}}
	}
	require.Equal(t, "r2", doc.refused(docs.CodeRevisionConflict, "edit_document", stale("", replace("Intro", "x"))).Field("current_revision"))
	doc.refused(docs.CodeRevisionConflict, "update_document", args{"content": "x", "if_match": "r1"})
	doc.refused(docs.CodeRevisionConflict, "restore_document_revision", args{"revision": "r1", "if_match": "r1"})
	require.Equal(t, []string{"Plan > Scope"}, doc.refused(docs.CodeRevisionConflict, "edit_document", stale("merge", under("Scope", "end", "x"))).Fields("sections"))
	doc.refused(docs.CodeRevisionConflict, "edit_document", stale("merge", args{"op": "delete_section", "heading": "Plan"}))

	merged := doc.call("edit_document", stale("merge", under("Risks", "end", "Floods.")))
	require.Equal(t, []string{"r2"}, merged.Fields("merged_over"))
	require.Equal(t, []string{"Plan > Scope", "Plan > Team"}, merged.Fields("merged_sections"))
	require.Equal(t, strings.Replace(plan, "only", "first", 1)+"\nFloods.\n\n## Team\n\nTwo.\n", doc.content())

	table := publishAs(doc.Client, "csv", "a,1\nb,2\n")
	table.edit(replace("a,1", "a,10"))
	table.refused(docs.CodeRevisionConflict, "edit_document", stale("merge", replace("a,1", "a,5")))
	table.call("edit_document", stale("merge", replace("b,2", "b,20")))
	require.Equal(t, "a,10\nb,20\n", table.content())
}

func TestARetryWritesOnce(t *testing.T) {
	b, doc := start(t, "log")
	entry := args{"content": "once", "idempotency_key": "k1", "if_match": "r1"}
	first := doc.call("append_to_document", entry)
	b.Restart()
	doc = doc.as(b.Assistant("claude"))
	require.JSONEq(t, first.Raw, doc.call("append_to_document", entry).Raw)
	doc.refused(docs.CodeKeyReused, "append_to_document", args{"content": "other", "idempotency_key": "k1"})
	doc.refused(docs.CodeKeyReused, "restore_document_revision", args{"revision": "r1", "idempotency_key": "k1"})
	require.Equal(t, "log\nonce", doc.content())

	b.Advance(24 * time.Hour)
	doc.call("append_to_document", args{"content": "other", "idempotency_key": "k1"})
	require.Equal(t, "log\nonce\nother", doc.content())
}

func TestHistory(t *testing.T) {
	_, doc := start(t, plan)
	doc.edit(replace("Intro.", "An introduction."))
	require.Equal(t, "r2", doc.call("update_document", args{"title": "Renamed"}).Field("revision"))
	require.False(t, doc.edit(replace("Mobile", "Mobile")).Get("changed").Bool())
	require.Equal(t, "r3", doc.call("restore_document_revision", args{"revision": "r1"}).Field("revision"))
	require.Equal(t, plan, doc.content())
	doc.refused(docs.CodeRevisionNotFound, "restore_document_revision", args{"revision": "r9"})
	doc.refused(app.CodeInvalid, "update_document", args{"content": ""})

	page := doc.call("list_document_revisions", args{"limit": 2})
	require.Equal(t, []string{"restore", "edit"}, page.Fields("items.#.action"))
	require.Equal(t, []string{"-10", "10"}, page.Fields("items.#.size_change"))
	require.Equal(t, "claude", page.Field("items.0.author"))
	for _, next := range []args{{"before": "r2"}, {"cursor": page.Field("next_cursor")}} {
		require.Equal(t, []string{"r1"}, doc.call("list_document_revisions", next).Fields("items.#.revision"))
	}
}

func TestTheOwnersSaveKeepsAnAgentsChange(t *testing.T) {
	b, doc := start(t, plan)
	doc.edit(replace("Web only", "Web first"))
	save := func(old, new string) error {
		_, err := tooltest.TryOwner(b, docs.Save, docs.SaveInput{Ref: doc.ref(), Rewrite: text.Rewrite{Revision: 1, End: len(plan), Text: strings.Replace(plan, old, new, 1)}})
		return err
	}
	require.True(t, app.HasCode(save("only", "alone"), docs.CodeRevisionConflict))
	require.NoError(t, save("Mobile", "Phones"))
	require.Equal(t, strings.NewReplacer("only", "first", "Mobile", "Phones").Replace(plan), doc.content())
}
