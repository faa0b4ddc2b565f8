package transfer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"bureau/app"
	"bureau/store"
)

const (
	manifestFile  = "bureau-export.json"
	recordsFolder = "records"
)

// A manifest marks a folder as an export.
type manifest struct {
	Format int `json:"bureau_format"`
	// Records counts the lines of each table's file.
	Records map[string]int `json:"records"`
}

// exportedTables go into an export, in the order in which they are imported.
// The others are this machine's own: keys, secrets, runs, logs and the trash.
var exportedTables = []string{
	store.Projects.Name(), store.Agents.Name(), store.Teams.Name(), store.Templates.Name(),
	store.Memories.Name(), store.Notes.Name(), store.Documents.Name(), store.Assets.Name(), store.Skills.Name(),
	store.Goals.Name(), store.GoalChecks.Name(), store.Tasks.Name(), store.Dependencies.Name(),
	store.Requests.Name(), store.Comments.Name(),
}

func recordsFile(table string) string { return recordsFolder + "/" + table + ".jsonl" }

// An exportReader imports the records of an export.
type exportReader struct {
	*importer
	// same maps the export's IDs of projects and members to those of their counterparts here.
	same map[app.ID]app.ID
	// clashes wait until every record that can keep its name or number has.
	clashes []item
	// trashed rows still own their texts, so no record may take their place.
	trashed map[app.ID]bool
}

func (im *importer) readExport(root string) error {
	var m manifest
	content, err := readTextFile(filepath.Join(root, manifestFile))
	if err == nil {
		err = app.Unmarshal([]byte(content), &m)
	}
	switch {
	case err != nil:
		return app.Invalid("%s cannot be read: %v.", manifestFile, err).Next("Export again.")
	case m.Format > store.Format():
		return app.Invalid("The export is from a newer Bureau.").Next("Update Bureau here, then import again.")
	case im.project != "":
		return app.Invalid("An export brings its own projects.").Next("Import it without naming a project.")
	}
	for _, count := range m.Records {
		im.total += count
	}
	r := &exportReader{importer: im, same: map[app.ID]app.ID{}, trashed: map[app.ID]bool{}}
	if err := im.call.Read(r.noteTrashed); err != nil {
		return err
	}
	for _, table := range exportedTables {
		if err := r.readTable(root, table, m.Records[table]); err != nil {
			return err
		}
	}
	return im.readExportedServers(root)
}

func (r *exportReader) noteTrashed(tx *app.Tx) error {
	for item := range store.Trash.All(tx.Store) {
		for _, row := range item.Rows {
			if _, present := row.Current(tx.Store); !present {
				r.trashed[app.ID(row.Table)+row.ID] = true
			}
		}
	}
	return nil
}

func (r *exportReader) readTable(root, table string, expected int) error {
	found, err := eachLine(filepath.Join(root, recordsFile(table)), func(number int, line []byte) error {
		r.done++
		return r.readRecord(table, fmt.Sprintf("%s, line %d", recordsFile(table), number), line)
	})
	if err != nil {
		return err
	}
	if found < expected {
		r.skip(recordsFile(table), fmt.Sprintf("It has %d of its %d records; the copy of the export is incomplete.", found, expected))
	}
	for _, it := range r.clashes {
		if err := r.add(it); err != nil {
			return err
		}
	}
	r.clashes = nil
	return r.flush()
}

func eachLine(path string, visit func(number int, line []byte) error) (count int, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, app.Invalid("%v.", err).Next("Check that the export can be read.")
	}
	defer func() { _ = file.Close() }()
	for reader, number := bufio.NewReader(file), 1; ; number++ {
		line, readErr := reader.ReadBytes('\n')
		for i, record := range bytes.Split(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), []byte("\r")) {
			if number += min(i, 1); len(record) == 0 {
				continue
			}
			count++
			if err := visit(number, record); err != nil {
				return count, err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return count, nil
		} else if readErr != nil {
			return count, readErr
		}
	}
}

func (r *exportReader) readRecord(table, label string, line []byte) error {
	var bundle store.Bundle
	if err := app.Unmarshal(line, &bundle); err != nil {
		r.skip(label, "It is not a valid record: "+reasonOf(err))
		return nil
	}
	if r.trashed[app.ID(table)+bundle.ID] {
		r.skip(label, "It is in Bureau's trash; restore it from there if you want it.")
		return nil
	}
	for theirs, ours := range r.same {
		bundle.Record = bytes.ReplaceAll(bundle.Record, []byte(`"`+theirs+`"`), []byte(`"`+ours+`"`))
	}
	var counterpart app.ID
	var numberTaken bool
	if err := r.call.Read(func(tx *app.Tx) error {
		counterpart, numberTaken = r.lookUp(tx, table, bundle)
		return nil
	}); err != nil {
		return err
	}
	if counterpart != "" {
		r.keepOurs(table, label, bundle, counterpart)
		return nil
	}
	it := recordItem(table, label, bundle)
	if numberTaken {
		r.clashes = append(r.clashes, it)
		return nil
	}
	return r.add(it)
}

// lookUp finds what Bureau has under another ID that is the same thing as a
// record, and tells whether a task's identifier belongs to another task.
func (r *exportReader) lookUp(tx *app.Tx, table string, bundle store.Bundle) (counterpart app.ID, numberTaken bool) {
	if ours, ok := r.same[bundle.ID]; ok {
		return ours, false
	}
	if _, here := (store.Row{Table: table, ID: bundle.ID}).Current(tx.Store); here {
		return "", false
	}
	part := func(name string) store.Key { return store.Part(gjson.GetBytes(bundle.Record, name).Str) }
	switch table {
	case store.Projects.Name():
		project, _ := store.ProjectsByHandle.Find(tx.Store, part("project_key"))
		return project.ID, false
	case store.Agents.Name():
		agent, _ := store.AgentsByHandle.Find(tx.Store, part("project_id")+part("slug"))
		return agent.ID, false
	case store.Memories.Name():
		var fact store.Memory
		if app.Unmarshal(bundle.Record, &fact) == nil && fact.Supersedes == "" && fact.SupersededBy == "" {
			twin, _ := store.MemoriesByText.Find(tx.Store, fact.TextKey())
			return twin.ID, false
		}
	case store.Tasks.Name():
		_, numberTaken = store.TasksByNumber.Find(tx.Store, part("prefix")+store.NumberPart(gjson.GetBytes(bundle.Record, "number").Int()))
	}
	return "", numberTaken
}

func (r *exportReader) keepOurs(table, label string, bundle store.Bundle, ours app.ID) {
	r.report.Unchanged++
	if table == store.Memories.Name() {
		return
	}
	r.same[bundle.ID] = ours
	if len(bundle.Revisions) > 0 {
		r.warn(label, "Bureau has its own of this name, whose settings and texts were kept.")
	}
}

func recordItem(table, label string, bundle store.Bundle) item {
	encoded, _ := app.Marshal(bundle) // it was JSON a moment ago
	digest := digestOf(table, string(encoded))
	if name := gjson.GetBytes(bundle.Record, "[title,name,path].0").Str; name != "" {
		label = fmt.Sprintf("%s (%s)", label, name)
	}
	return item{
		kind: table, label: label, place: table + "/" + string(bundle.ID), digest: digest, size: len(encoded),
		local: func(tx *app.Tx, id app.ID) (string, bool) {
			_, digest, exists := localBundle(tx, table, id)
			return digest, exists
		},
		write: func(tx *app.Tx, target app.ID) (app.ID, error) {
			switch ours, local, exists := localBundle(tx, table, bundle.ID); {
			case local == digest:
				return bundle.ID, errHeld
			case exists && target == "" && !isPristine(ours):
				if isPristine(bundle) {
					return bundle.ID, errHeld
				}
				return bundle.ID, errDiffers
			}
			return bundle.ID, unpack(tx, table, bundle)
		},
	}
}

func localBundle(tx *app.Tx, table string, id app.ID) (bundle store.Bundle, digest string, exists bool) {
	row, exists := store.Row{Table: table, ID: id}.Current(tx.Store)
	if !exists {
		return bundle, "", false
	}
	bundle, _ = portable(tx, row) // a row that does not decode has the digest of no other
	encoded, _ := app.Marshal(bundle)
	return bundle, digestOf(table, string(encoded)), true
}

// isPristine is true for a row that Bureau starts with, if nobody has changed it.
func isPristine(bundle store.Bundle) bool {
	record := gjson.ParseBytes(bundle.Record)
	return slices.Contains([]app.ID{store.HQID, store.CEOID, store.CoachID}, bundle.ID) &&
		record.Get("created_at").Str == record.Get("updated_at").Str &&
		!slices.ContainsFunc(bundle.Revisions, func(r store.Revision) bool { return r.Author.Kind != app.System })
}
