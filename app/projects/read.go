package projects

import (
	"cmp"
	"slices"
	"time"
	"unicode/utf8"

	"bureau/app"
	"bureau/app/text"
	"bureau/store"
)

const (
	excerptChars = 500
	shownEntries = 20
)

var reading = app.Needs(app.ScopeProjectsRead)

// A Row is what every view of a project says of it.
type Row struct {
	ID app.ID `json:"id"`
	// Team is the project's own ID, which its team shares.
	Team           app.ID    `json:"team_id"`
	Name           string    `json:"name"`
	Slug           string    `json:"slug"`
	Key            string    `json:"project_key"`
	TaskPrefix     string    `json:"task_prefix"`
	Internal       bool      `json:"is_internal"`
	CompanyDefault bool      `json:"company_default,omitzero"`
	Counts         Counts    `json:"counts"`
	Archived       time.Time `json:"archived_at,omitzero"`
	Created        time.Time `json:"created_at"`
	Updated        time.Time `json:"updated_at"`
}

// Counts say how much a project holds, of what the caller may see.
type Counts struct {
	Documents int `json:"documents"`
	Notes     int `json:"notes"`
	Memories  int `json:"memories"`
	OpenTasks int `json:"open_tasks"`
}

func rowOf(tx *app.Tx, p Project) Row {
	return Row{
		ID: p.ID, Team: p.ID, Name: p.Name, Slug: p.Slug, Key: p.Key, TaskPrefix: p.TaskPrefix, Internal: p.Internal, CompanyDefault: p.Internal,
		Counts: count(tx, p.ID), Archived: p.Archived, Created: p.Created, Updated: p.Updated,
	}
}

func count(tx *app.Tx, project app.ID) (counts Counts) {
	within := store.Part(project)
	if tx.Caller.Has(app.ScopeDocuments) {
		counts.Documents = store.DocumentsByProject.Count(tx.Store, within)
	}
	if readsNotes(tx) {
		counts.Notes = store.NotesByProject.Count(tx.Store, within)
	}
	if tx.Caller.Has(app.ScopeMemoryRead) {
		counts.Memories = store.MemoriesByText.Count(tx.Store, within)
	}
	if tx.Caller.Has(app.ScopeTasks) {
		for _, status := range []store.TaskStatus{store.TaskOpen, store.TaskInProgress, store.TaskBlocked, store.TaskInReview} {
			counts.OpenTasks += store.TasksByList.Count(tx.Store, store.TasksIn(project).Status(status))
		}
	}
	return counts
}

func readsNotes(tx *app.Tx) bool {
	return tx.Caller.Kind != app.Member && tx.Caller.Has(app.ScopeNotes)
}

// A Summary is a project as lists show it: with the types of its links, but not their addresses.
type Summary struct {
	Row
	Description string   `json:"description"`
	Truncated   bool     `json:"description_truncated"`
	Length      int      `json:"description_length"`
	LinkTypes   []string `json:"link_types"`
}

// ListInput pages through projects.
type ListInput struct {
	ExcerptChars int  `json:"excerpt_chars,omitzero" min:"1"`
	Archived     bool `json:"include_archived,omitzero" arg:"owner"`
	app.Page
}

// List pages through the caller's projects: HQ first, then by name.
var List = app.Read("projects.list", reading, func(tx *app.Tx, in ListInput) (app.List[Summary], error) {
	return app.ListRows(tx, store.ProjectsByName, store.Range{}, in.Paging(), func(project Project) (Summary, bool) {
		if !tx.Caller.Sees(project.ID) || !project.Archived.IsZero() && !in.Archived {
			return Summary{}, false
		}
		summary := Summary{Row: rowOf(tx, project), Length: utf8.RuneCountInString(project.Description)}
		summary.Description, summary.Truncated = text.Excerpt(project.Description, cmp.Or(in.ExcerptChars, excerptChars))
		for _, link := range project.Links {
			if !slices.Contains(summary.LinkTypes, link.Type) {
				summary.LinkTypes = append(summary.LinkTypes, link.Type)
			}
		}
		return summary, true
	})
})

// GetInput names a project, and the pages of its documents and notes.
type GetInput struct {
	ID             string `json:"id,omitzero"`
	DocumentsFirst int    `json:"documents_first,omitzero" min:"1" max:"100"`
	DocumentsAfter string `json:"documents_after,omitzero"`
	NotesFirst     int    `json:"notes_first,omitzero" min:"1" max:"100"`
	NotesAfter     string `json:"notes_after,omitzero"`
}

// An Entry names a document or a note.
type Entry struct {
	ID       app.ID `json:"id"`
	Title    string `json:"title"`
	Slug     string `json:"slug,omitzero"`
	Filename string `json:"filename,omitzero"`
}

// A Hub is a project with what is filed in it. It never holds a memory's text.
type Hub struct {
	NorthStar Guidance `json:"north_star,omitzero"`
	Row
	Description string   `json:"description"`
	Progress    Progress `json:"progress,omitzero"`
	Links       []Link   `json:"links"`
	// Repository may be a local path or hold a password, so only the owner gets it.
	Repository string          `json:"repository,omitzero"`
	Documents  app.List[Entry] `json:"documents"`
	Notes      app.List[Entry] `json:"notes"`
}

// Get reads a project, its North Star first.
var Get = app.Read("projects.get", reading, func(tx *app.Tx, in GetInput) (Hub, error) {
	project, err := open(tx, in.ID)
	if err != nil {
		return Hub{}, err
	}
	hub := Hub{Row: rowOf(tx, project), Description: project.Description, Links: project.Links}
	if tx.Caller.IsOwner() {
		hub.Repository = project.Repository
	}
	star, version, err := NorthStar(tx, project)
	if app.LogFailure("reading a North Star", err); star != "" || tx.Caller.IsOwner() {
		hub.NorthStar = Guidance{guidanceNotice, version, star}
	}
	if hub.Progress, err = ProgressOf(tx, project); err != nil {
		return hub, err
	}
	if hub.Documents, err = in.documents(tx, project.ID); err != nil {
		return hub, err
	}
	hub.Notes, err = in.notes(tx, project.ID)
	return hub, err
})

func (in GetInput) documents(tx *app.Tx, project app.ID) (app.List[Entry], error) {
	if !tx.Caller.Has(app.ScopeDocuments) {
		return app.List[Entry]{}, nil
	}
	paging := app.Paging{Limit: in.DocumentsFirst, Default: shownEntries, Cursor: in.DocumentsAfter}
	return app.ListRows(tx, store.DocumentsByProject, store.Range{Prefix: store.Part(project)}, paging, func(d store.Document) (Entry, bool) {
		return Entry{d.ID, d.Title, d.Slug, d.FilenameIn(project)}, true
	})
}

func (in GetInput) notes(tx *app.Tx, project app.ID) (app.List[Entry], error) {
	if !readsNotes(tx) {
		return app.List[Entry]{}, nil
	}
	paging := app.Paging{Limit: in.NotesFirst, Default: shownEntries, Cursor: in.NotesAfter}
	return app.ListRows(tx, store.NotesByProject, store.Range{Prefix: store.Part(project), Reverse: true}, paging, func(n store.Note) (Entry, bool) {
		return Entry{ID: n.ID, Title: n.Title}, true
	})
}
