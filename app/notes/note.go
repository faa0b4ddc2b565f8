// Package notes is the owner's private notebook, which assistants share and
// team members never see.
package notes

import (
	"cmp"
	"strings"
	"time"

	"bureau/app"
	"bureau/app/text"
	"bureau/store"
)

const (
	// MaxSize is the most bytes in a note.
	MaxSize = 1 << 20

	previewChars      = 160
	derivedTitleChars = 80

	codeReadOnly app.Code = "agent_access_read_only"
)

var access = app.Access{Scope: app.ScopeNotes, Kinds: []app.CallerKind{app.Assistant, app.Stranger}}

// A Summary is a note without its body.
type Summary struct {
	ID      app.ID `json:"id"`
	Title   string `json:"title"`
	Preview string `json:"preview,omitzero"`
	// Source is "me" for the owner, or else the name of the client that wrote it.
	Source string `json:"source"`
	// Access is what assistants may do: "read_write" or "read_only".
	Access   string    `json:"access"`
	Project  app.ID    `json:"project_id,omitzero"`
	Revision int       `json:"revision"`
	Size     int       `json:"size"`
	Created  time.Time `json:"created_at"`
	Updated  time.Time `json:"updated_at"`
}

// ReadOnly reports whether only the owner may change the note.
func (s Summary) ReadOnly() bool { return s.Access == "read_only" }

func summarise(note store.Note) Summary {
	summary := Summary{
		ID: note.ID, Title: note.Title, Preview: note.Preview, Source: note.Author.Name, Access: "read_write",
		Project: note.Project, Revision: note.Revision, Size: note.Size, Created: note.Created, Updated: note.Updated,
	}
	if note.Author.Kind == app.Owner {
		summary.Source = "me"
	}
	if note.ReadOnly {
		summary.Access = "read_only"
	}
	return summary
}

// Visible reports whether the caller may see a note. An approved stranger sees
// those of its projects, and its own.
func Visible(tx *app.Tx, note store.Note) bool {
	return access.Check(tx.Caller) == nil && (tx.Caller.Sees(note.Project) || note.Author.Is(tx.Caller.Actor()))
}

func find(tx *app.Tx, id app.ID) (store.Note, error) {
	note, ok := store.Notes.Find(tx.Store, app.ID(strings.ToLower(string(id))))
	if !ok || !Visible(tx, note) {
		return store.Note{}, app.NotFound("note").Next("list_notes shows each note's id.")
	}
	tx.Touch(note.Project, note.ID, note.Title)
	return note, nil
}

func findWritable(tx *app.Tx, id app.ID) (store.Note, error) {
	note, err := find(tx, id)
	if err == nil && note.ReadOnly && !tx.Caller.IsOwner() {
		return note, app.Fail(codeReadOnly, "The owner made this note read only for assistants.").
			Next("Tell the user; they can change it in the Bureau window.")
	}
	return note, err
}

// setBody makes content the note's newest text, in the row and in its history.
func setBody(tx *app.Tx, note *store.Note, content, action string) error {
	if err := app.CheckSize("note", len(content), MaxSize); err != nil {
		return err
	}
	revision, err := text.Write(tx, note.ID, content, text.Why{Action: action})
	note.Revision, note.Size, note.Preview = revision.Number, revision.Size, text.Preview(content, previewChars)
	return err
}

func save(tx *app.Tx, note store.Note) (Summary, error) {
	note.Updated = tx.Now
	return summarise(note), store.Notes.Put(tx.Store, note)
}

// titleFrom takes a missing title from the first line that says something.
func titleFrom(content string) string {
	for line := range strings.Lines(text.WithoutLoneCR(content)) {
		if line = strings.Trim(line, "\ufeff#-*> \t\r\n"); line != "" {
			return text.Preview(line, derivedTitleChars)
		}
	}
	return "Untitled"
}

func titleOr(title, content string) string {
	return cmp.Or(strings.TrimSpace(title), titleFrom(content))
}
