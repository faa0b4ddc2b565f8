package app

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"bureau/search"
	"bureau/search/embed"
	"bureau/store"
)

const (
	// A batch is read in one short transaction.
	indexBatchRows, indexBatchBytes = 256, 1 << 20
	// Past this many unsaved passages an index is saved without waiting for quiet.
	indexBacklog = 1000
	// An index whose table is idle notes its place after this many changes to
	// others, so that the feed does not leave it behind.
	indexMarkEvery = 5000
)

// A follower keeps one index in step with the change feed. Background work and
// queries both move it on, each reading from a transaction of its own. The
// transaction is always opened before mu is taken: waiting for a new one with
// mu held would deadlock with a writer that remaps the file.
type follower struct {
	source indexSource
	dir    string
	owner  *indexer

	mu    sync.Mutex
	index *search.Index
	model *embed.Model
	// checkpoint is the last change that the index reflects, and marked the
	// last one that it will save as such.
	checkpoint, marked int
	// While rebuilding, the rows up to and including lastRow have been put.
	rebuilding bool
	lastRow    ID
	closed     bool
}

type indexBatch struct {
	rows  []indexedRow
	bytes int
	// mark is set if the index should note the checkpoint after these rows.
	mark string
}

func (b *indexBatch) add(row indexedRow) {
	b.rows = append(b.rows, row)
	for _, doc := range row.docs {
		b.bytes += len(doc.Text)
	}
}

func (b *indexBatch) full() bool { return len(b.rows) >= indexBatchRows || b.bytes >= indexBatchBytes }

// ask brings the index up to tx and puts a question to it.
func (f *follower) ask(tx *Tx, question question, query SearchQuery) ([]SearchHit, error) {
	system := &Tx{App: tx.App, Store: tx.Store, Caller: &Caller{Kind: System}, Now: tx.Now, call: tx.call}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil, errors.New("the index is closed")
	}
	for retried := false; ; retried = true {
		f.catchUp(system)
		hits, err := question(f.index, query)
		if retried || !errors.Is(err, search.ErrDamaged) {
			return hits, err
		}
		LogFailure("searching "+f.source.name(), err)
		f.startOver(tx.Store)
	}
}

func (f *follower) catchUp(tx *Tx) {
	for batch, ok := f.next(tx); ok; batch, ok = f.next(tx) {
		f.apply(batch)
	}
}

// step applies one batch, outside the transaction that read it.
func (f *follower) step(a *App) (moved bool, err error) {
	var batch indexBatch
	locked := false
	err = a.System().Read(func(tx *Tx) error {
		f.mu.Lock()
		locked = true
		if f.index != nil && f.index.Wasteful() {
			f.startOver(tx.Store)
		}
		batch, moved = f.next(tx)
		return nil
	})
	if locked {
		defer f.mu.Unlock()
		f.apply(batch)
	}
	return moved, err
}

// next reads the next batch and counts it as done; apply must follow under the same lock.
func (f *follower) next(tx *Tx) (batch indexBatch, ok bool) {
	head := tx.Store.FeedHead()
	if model := f.owner.currentModel(); f.index == nil || model != f.model {
		f.open(tx.Store, model)
	}
	if !f.rebuilding && head <= f.checkpoint {
		return batch, false
	}
	if !f.rebuilding {
		return f.nextChanges(tx), true
	}
	// Snapshots differ in age, and the changes since the oldest must be replayed.
	f.checkpoint = min(f.checkpoint, head)
	if batch.rows = f.source.rowsAfter(tx, f.lastRow); len(batch.rows) > 0 {
		f.lastRow = batch.rows[len(batch.rows)-1].id
	} else {
		f.rebuilding, f.marked, batch.mark = false, f.checkpoint, feedMark(tx.Store, f.checkpoint)
	}
	return batch, true
}

func (f *follower) nextChanges(tx *Tx) (batch indexBatch) {
	changes, ok := tx.Store.FeedAfter(f.checkpoint)
	if !ok {
		f.startOver(tx.Store)
		return batch
	}
	seen := map[ID]bool{}
	var last store.Change
	for number, change := range changes {
		f.checkpoint, last = number, change
		if change.Table == f.source.name() && !seen[change.ID] {
			seen[change.ID] = true
			if batch.add(f.source.row(tx, change.ID)); batch.full() {
				break
			}
		}
	}
	if len(batch.rows) > 0 || f.checkpoint-f.marked >= indexMarkEvery {
		f.marked, batch.mark = f.checkpoint, changeMark(f.checkpoint, last)
	}
	return batch
}

func (f *follower) apply(batch indexBatch) {
	for _, row := range batch.rows {
		f.index.Put(string(row.id), row.docs...)
	}
	if batch.mark != "" {
		f.index.SetMark(batch.mark)
	}
}

// open loads the saved index, and keeps it if this data file's feed bears out its mark.
func (f *follower) open(tx *store.Tx, model *embed.Model) {
	if f.index != nil {
		LogFailure("closing the index of "+f.source.name(), f.index.Close())
	}
	f.index, f.model, f.rebuilding = search.Open(f.dir, model), model, false
	number, _, _ := strings.Cut(f.index.Mark(), " ")
	f.checkpoint, _ = strconv.Atoi(number)
	if f.marked = f.checkpoint; f.checkpoint == 0 || feedMark(tx, f.checkpoint) != f.index.Mark() {
		f.startOver(tx)
	}
}

func (f *follower) startOver(tx *store.Tx) {
	f.index, f.checkpoint, f.rebuilding, f.lastRow = f.index.Discard(), tx.FeedHead(), true, ""
	f.owner.wake()
}

// changeMark names a change by more than its number, which a restored backup may reuse.
func changeMark(number int, change store.Change) string {
	return fmt.Sprintf("%d %s %s", number, change.Table, change.ID)
}

func feedMark(tx *store.Tx, number int) string {
	changes, _ := tx.FeedAfter(number - 1)
	for found, change := range changes {
		return changeMark(found, change)
	}
	return ""
}

// save writes the index if it has at least this backlog. If that fails the
// index goes on from memory, and is rebuilt at the next start.
func (f *follower) save(backlog int) {
	f.mu.Lock()
	index := f.index
	f.mu.Unlock()
	if index == nil || index.Backlog() < backlog {
		return
	}
	// A data folder that was deleted must not come back for the sake of a cache.
	if _, err := os.Stat(f.owner.home); err == nil {
		LogFailure("saving the index of "+f.source.name(), index.Save())
	}
}
