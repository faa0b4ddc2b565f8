package store

import (
	"bytes"
	"fmt"
	"runtime/debug"

	bolt "go.etcd.io/bbolt"
)

// A Tx is one reader's snapshot or one writer's share of a commit. It is valid
// only inside the function that it was given to.
type Tx struct {
	db   *DB
	bolt *bolt.Tx
	// cursors has one for each bucket that was opened, which every lookup reuses.
	cursors map[string]*bolt.Cursor
	counts  *filedCounts

	// Writes go to the overlay, and reach bbolt only as the group commits. That
	// gives the savepoints that bbolt lacks: a copy of the overlay is one.
	overlay   *overlay
	entries   []entry
	changes   []Change
	committed []func()

	// fault is the first row that would not decode. Lookups and scans do not
	// return it; it fails the transaction instead.
	fault error
}

// Try runs fn, and if that fails or panics, undoes all that it wrote and
// queued while the rest of the transaction goes on.
func (tx *Tx) Try(fn func() error) (err error) {
	saved, entries, changes, committed := tx.overlay, len(tx.entries), len(tx.changes), len(tx.committed)
	if tx.Writable() {
		tx.overlay = saved.Copy()
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if tx.fault != nil {
			err = tx.fault
		}
		if err != nil {
			tx.overlay, tx.entries = saved, tx.entries[:entries]
			tx.changes, tx.committed = tx.changes[:changes], tx.committed[:committed]
		}
	}()
	return fn()
}

// AfterCommit runs fn once this write is on disk, and never if it is undone.
func (tx *Tx) AfterCommit(fn func()) { tx.committed = append(tx.committed, fn) }

// Writable tells a write transaction from a snapshot.
func (tx *Tx) Writable() bool { return tx.bolt.Writable() }

// Wrote reports whether this transaction has changed anything so far.
func (tx *Tx) Wrote() bool { return len(tx.entries) > 0 }

func (tx *Tx) bucket(name string) *bolt.Bucket {
	if cursor := tx.cursor(name); cursor != nil {
		return cursor.Bucket()
	}
	return nil
}

func (tx *Tx) cursor(name string) *bolt.Cursor {
	cursor := tx.cursors[name]
	if cursor != nil {
		return cursor
	}
	if bucket := tx.bolt.Bucket([]byte(name)); bucket != nil {
		if tx.cursors == nil {
			tx.cursors = map[string]*bolt.Cursor{}
		}
		cursor = bucket.Cursor()
		tx.cursors[name] = cursor
	}
	return cursor
}

func (tx *Tx) get(bucket string, key []byte) []byte {
	if fresh, ok := tx.overlay.Get(entry{bucket: bucket, key: key}); ok {
		return fresh.value
	}
	if found, value := tx.cursor(bucket).Seek(key); bytes.Equal(found, key) {
		return value
	}
	return nil
}

// put writes value, which it keeps, under key; a nil value deletes the key.
func (tx *Tx) put(bucket string, key, value []byte) error {
	// What bbolt would refuse must not get into the journal.
	if !tx.Writable() || len(key) == 0 || len(key) > bolt.MaxKeySize {
		return fmt.Errorf("cannot write a key of %d bytes to %s in this transaction", len(key), bucket)
	}
	e := entry{bucket, bytes.Clone(key), value}
	tx.overlay.Set(e)
	tx.entries = append(tx.entries, e)
	return nil
}

func (tx *Tx) deletePrefix(bucket string, prefix Key) error {
	for key := range tx.scan(bucket, Range{Prefix: prefix}) {
		if err := tx.put(bucket, key, nil); err != nil {
			return err
		}
	}
	return nil
}
