// Package store keeps everything Bureau knows in one bbolt file: typed tables
// with indexes, chunked blobs, versioned texts and a feed of changes.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// Reasons why a data file does not open. The file is left as it was.
var (
	ErrLocked  = errors.New("the data file is in use by another process")
	ErrNewer   = errors.New("the data file was written by a newer Bureau")
	ErrDamaged = errors.New("the data file is damaged")
)

const lockWait = 2 * time.Second

// A DB is an open data file. It is safe for concurrent use.
type DB struct {
	bolt     *bolt.DB
	file     os.FileInfo
	commits  committer
	versions atomic.Pointer[[2]version]
	texts    *textCache
}

// Options adjust Open.
type Options struct {
	// BeforeMigrating runs before a file of an older format is changed, so
	// that it can be backed up. An error leaves the file alone.
	BeforeMigrating func(db *DB, format int) error
}

// Open opens the data file at path, creating it if there is none.
func Open(path string, options Options) (*DB, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := create(path); err != nil {
			return nil, fmt.Errorf("creating %s: %w", path, err)
		}
	case err != nil:
		return nil, err
	case info.Size() == 0:
		// bbolt would take an emptied file for a new one.
		return nil, fmt.Errorf("%w: %s is empty", ErrDamaged, path)
	}
	return open(path, &bolt.Options{Timeout: lockWait, InitialMmapSize: mappedSize()}, func(db *DB) error { return db.upgrade(options) })
}

// create builds the file under another name, so that a crash cannot leave a
// half-made one that would later read as damaged.
func create(path string) error {
	draft := path + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	file, err := bolt.Open(draft, 0o600, &bolt.Options{Timeout: lockWait})
	if err != nil {
		return err
	}
	if err := errors.Join(file.Update(initialise), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func open(path string, options *bolt.Options, prepare func(*DB) error) (db *DB, err error) {
	var file *bolt.DB
	// bbolt meets a damaged page with a panic or a memory fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			db, err = nil, fmt.Errorf("%w: %s: %v", ErrDamaged, path, cause)
		}
		if err != nil && file != nil {
			_ = file.Close()
		}
	}()

	file, err = bolt.Open(path, 0o600, options)
	var pathError *fs.PathError
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("%w: %s", ErrLocked, path)
	case errors.As(err, &pathError):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w: %s: %w", ErrDamaged, path, err)
	}
	db = &DB{bolt: file, texts: newTextCache()}
	file.AllocSize = growthStep
	if db.file, err = os.Stat(path); err != nil {
		return nil, err
	}
	if err := prepare(db); err != nil {
		return nil, err
	}
	return db, nil
}

// Path is where the data file is.
func (db *DB) Path() string { return db.bolt.Path() }

// Read runs fn on a snapshot. It must be brief and must not start another
// transaction: an open snapshot stalls writers whenever the file grows.
func (db *DB) Read(fn func(*Tx) error) error {
	for {
		current := false
		err := db.bolt.View(func(raw *bolt.Tx) error {
			v, ok := db.versionAt(raw.ID())
			if current = ok; !ok {
				return nil // two commits have passed since the snapshot; take another
			}
			tx := &Tx{db: db, bolt: raw, overlay: v.overlay, counts: v.counts}
			return tx.Try(func() error { return fn(tx) })
		})
		if current || err != nil {
			return err
		}
	}
}
