package notes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bureau/app"
	"bureau/app/notes"
	"bureau/app/trash"
	"bureau/tools/tooltest"
)

type args = tooltest.Args

func TestANoteIsSharedBetweenAssistants(t *testing.T) {
	b := tooltest.New(t)
	writer, reader := b.Assistant("Desktop"), b.Assistant("Editor")

	id := writer.Call("create_note", args{"content": "# Shopping\r\nMilk"}).ID()
	reader.Call("append_note", args{"id": id, "content": "Eggs\nTea"})
	writer.Call("update_note", args{"id": id, "title": "Groceries", "content": ""})

	note := reader.Call("get_note", args{"id": id})
	require.Equal(t, "# Shopping\r\nMilk\r\nEggs\r\nTea", note.Field("content"))
	require.Equal(t, "Groceries", note.Field("title"))
	require.Equal(t, "Desktop", note.Field("source"))
}

func TestATitleInUseMakesASecondNote(t *testing.T) {
	c := tooltest.New(t).Assistant("Desktop")
	first := c.Call("create_note", args{"title": "Plan", "content": "one"}).ID()
	c.Call("create_note", args{"title": "Plan", "content": "two"})
	require.Equal(t, "one", c.Call("get_note", args{"id": first}).Field("content"))
	require.Len(t, c.Call("list_notes", nil).Fields("items"), 2)
}

func TestAReadOnlyNoteCanOnlyBeRead(t *testing.T) {
	b := tooltest.New(t)
	c := b.Assistant("Desktop")
	id := c.Call("create_note", args{"content": "Fixed"}).ID()
	tooltest.Owner(b, notes.Configure, notes.SettingsInput{ID: id, ReadOnly: new(true)})

	c.Refused("agent_access_read_only", "update_note", args{"id": id, "content": "x"})
	c.Refused("agent_access_read_only", "append_note", args{"id": id, "content": "x"})
	c.Refused("agent_access_read_only", "delete_note", args{"id": id})
	require.Equal(t, "Fixed", c.Call("get_note", args{"id": id}).Field("content"))
}

func TestListingFiltersBySourceAndWords(t *testing.T) {
	b := tooltest.New(t)
	c := b.Assistant("Desktop")
	tooltest.Owner(b, notes.Create, notes.CreateInput{Content: "Owner's Émigré plan"})
	c.Call("create_note", args{"content": "Assistant's plan"})

	titles := func(filter args) []string { return c.Call("list_notes", filter).Fields("items.#.title") }
	require.Equal(t, []string{"Assistant's plan", "Owner's Émigré plan"}, titles(nil))
	require.Equal(t, []string{"Owner's Émigré plan"}, titles(args{"source": "me"}))
	require.Equal(t, []string{"Assistant's plan"}, titles(args{"source": "agent"}))
	require.Equal(t, []string{"Assistant's plan"}, titles(args{"source": "Desktop"}))
	require.Equal(t, []string{"Owner's Émigré plan"}, titles(args{"q": "ÉMIGRÉ"}))
	require.Equal(t, []string{"Owner's Émigré plan"}, titles(args{"offset": "1"}))
}

func TestTheLargestNoteIsStoredAndReadBackWhole(t *testing.T) {
	c := tooltest.New(t).Assistant("Desktop")
	content := strings.Repeat("é\"\n\x01界", notes.MaxSize/8)
	id := c.Call("create_note", args{"content": content}).ID()

	refusal := c.Refused(app.CodeTooLarge, "create_note", args{"content": content + "x"})
	require.Contains(t, refusal.Field("error"), fmt.Sprint(notes.MaxSize+1))
	c.Refused(app.CodeTooLarge, "append_note", args{"id": id, "content": "x"})

	var read strings.Builder
	for more := true; more; {
		window := c.Call("get_note", args{"id": id, "offset": read.Len()})
		read.WriteString(window.Field("content"))
		more = window.Get("truncated").Bool()
	}
	require.Equal(t, content, read.String())
}

func TestADeletedNoteComesBackFromTheTrash(t *testing.T) {
	b := tooltest.New(t)
	c := b.Assistant("Desktop")
	id := c.Call("create_note", args{"content": "Keep me"}).ID()
	c.Call("delete_note", args{"id": id})
	c.Refused(app.CodeNotFound, "get_note", args{"id": id})

	item := tooltest.Owner(b, trash.List, app.Page{}).Items[0]
	tooltest.Owner(b, trash.Restore, trash.ItemInput{ID: item.ID})
	require.Equal(t, "Keep me", c.Call("get_note", args{"id": id}).Field("content"))
}

func TestMembersNeverSeeNotes(t *testing.T) {
	b := tooltest.New(t)
	id := b.Assistant("Desktop").Call("create_note", args{"content": "Private"}).ID()
	b.Hire("shop/captain", app.Captain, "")
	member := b.Member("shop/captain")

	member.Refused(app.CodeDenied, "get_note", args{"id": id})
	require.NotContains(t, member.ToolNames(), "list_notes")
}

func TestSearchPrefersNotesWithEveryWord(t *testing.T) {
	c := tooltest.New(t).Assistant("Desktop")
	c.Call("create_note", args{"title": "Alpha plan", "content": "Buy strawberries"})
	c.Call("create_note", args{"title": "Beta plan", "content": "Sell boats"})

	titles := func(q string) []string { return c.Call("list_notes", args{"q": q}).Fields("items.#.title") }
	require.Len(t, titles("planning"), 2)
	require.Equal(t, []string{"Alpha plan"}, titles("alpha plan"))
	require.Equal(t, []string{"Beta plan"}, titles("Which boat sank?"))
	require.Equal(t, []string{"Alpha plan"}, titles("BERR"))
	require.Empty(t, titles("zebra"))
}

func TestARewordedNoteIsSavedAndTheFirstIsNamed(t *testing.T) {
	c := tooltest.New(t).Assistant("Desktop")
	first := c.Call("create_note", args{"title": "Release steps", "content": "Tag the commit, then build and upload the packages."}).ID()
	c.Call("create_note", args{"title": "Holiday", "content": "Book the ferry."})
	second := c.Call("create_note", args{"title": "How to release", "content": "Packages are built and uploaded once the commit is tagged."})
	require.Equal(t, []string{string(first)}, second.Fields("similar.#.id"))
	require.Len(t, c.Call("list_notes", nil).Fields("items"), 3)
}

func TestATitleIsTakenFromTheFirstLineHoweverItEnds(t *testing.T) {
	c := tooltest.New(t).Assistant("Claude")
	for _, end := range []string{"\n", "\r\n", "\r"} {
		require.Equal(t, "Shopping", c.Call("create_note", tooltest.Args{"content": "Shopping" + end + "milk"}).Field("title"))
	}
}
