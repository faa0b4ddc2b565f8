package store

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// ErrNotSaved wraps a failure of the disk; nothing of the write was kept.
var ErrNotSaved = errors.New("the data file could not be written")

// The committer groups the writes that arrive during one commit into the next.
// There is no timer and no goroutine: the first writer in line commits for all.
type committer struct {
	mu       sync.Mutex
	queue    []*write
	busy     bool
	watchers []*func([]Change)
}

type write struct {
	fn  func(*Tx) error
	tx  *Tx
	err error
	// turn receives true when this writer is to commit the queue, and false
	// when another has committed for it.
	turn chan bool
}

// Write runs fn and returns once its changes are on disk. If fn fails, nothing
// of it is kept. fn may run on another goroutine, and must not start another
// transaction or wait for anything.
func (db *DB) Write(fn func(*Tx) error) error {
	own := &write{fn: fn, turn: make(chan bool, 1)}
	if db.commits.join(own) || <-own.turn {
		db.commitQueue()
	}
	if own.err != nil {
		return own.err
	}
	for _, fn := range own.tx.committed {
		fn()
	}
	return nil
}

// Watch calls fn with the changes of each commit, in order, until stop is
// called. fn holds up the next commit, so it must only pass the news on.
func (db *DB) Watch(fn func([]Change)) (stop func()) {
	c := &db.commits
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watchers = append(slices.Clip(c.watchers), &fn)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.watchers = slices.DeleteFunc(slices.Clone(c.watchers), func(w *func([]Change)) bool { return w == &fn })
	}
}

func (c *committer) join(w *write) (first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = append(c.queue, w)
	first, c.busy = !c.busy, true
	return first
}

func (db *DB) commitQueue() {
	c := &db.commits
	c.mu.Lock()
	group := c.queue
	c.queue = nil
	c.mu.Unlock()

	changes, err := db.commit(group)
	// Only now: whoever began to watch during the commit may have read before it.
	c.mu.Lock()
	watchers := c.watchers
	c.mu.Unlock()
	if len(changes) > 0 {
		for _, watcher := range watchers {
			(*watcher)(changes)
		}
	}
	for _, w := range group {
		if err != nil {
			w.err = fmt.Errorf("%w: %w", ErrNotSaved, err)
		}
		w.turn <- false
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.busy = len(c.queue) > 0; c.busy {
		c.queue[0].turn <- true
	}
}

func (db *DB) commit(group []*write) (changes []Change, err error) {
	raw, err := db.bolt.Begin(true)
	if err != nil {
		return nil, err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			changes, err = nil, fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
		_ = raw.Rollback() // does nothing after a commit
	}()

	prior, _ := db.versionAt(raw.ID() - 1)
	current := prior.overlay
	var entries []entry
	cursors := map[string]*bolt.Cursor{}
	for _, w := range group {
		w.tx = &Tx{db: db, bolt: raw, cursors: cursors, overlay: current, counts: prior.counts}
		w.err = w.tx.Try(func() error {
			if err := w.fn(w.tx); err != nil {
				return err
			}
			return w.tx.appendToFeed()
		})
		current, entries, changes = w.tx.overlay, append(entries, w.tx.entries...), append(changes, w.tx.changes...)
	}
	if len(entries) == 0 {
		return nil, nil
	}
	next, err := record(raw, prior, current, entries)
	if err != nil {
		return nil, err
	}
	db.versions.Store(&[2]version{next, prior})
	if err := raw.Commit(); err != nil {
		return nil, err
	}
	return changes, nil
}
