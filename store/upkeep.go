package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

const (
	// The file grows in steps of this size.
	growthStep = 1 << 20
	// It is rewritten on closing once a third of it, and at least this much, is empty.
	leastReclaimed = 2 << 20
	compactBatch   = 32 << 20
)

// mappedSize reserves address space, so that a growing file is never mapped
// again: that would stall every writer until a backup or an export had ended.
// Windows would make the file itself that large.
func mappedSize() int {
	if runtime.GOOS == "windows" || strconv.IntSize < 64 {
		return 0
	}
	gigabyte := 1 << 30
	return 16 * gigabyte
}

// CopyTo writes a whole data file as of one moment, while others go on writing.
func (db *DB) CopyTo(w io.Writer) error {
	return db.bolt.View(func(raw *bolt.Tx) error {
		_, err := raw.WriteTo(w)
		return err
	})
}

// Verify checks a data file that is not in use, such as a backup, and changes nothing.
func Verify(path string) error {
	if info, err := os.Stat(path); err != nil {
		return err
	} else if info.Size() == 0 {
		return fmt.Errorf("%w: %s is empty", ErrDamaged, path)
	}
	db, err := open(path, &bolt.Options{Timeout: lockWait, ReadOnly: true}, func(db *DB) error {
		if _, _, err := db.inspect(); err != nil {
			return err
		}
		return db.Check()
	})
	if err != nil {
		return err
	}
	return db.bolt.Close()
}

// Close waits for open transactions and releases the file, having first given
// back its empty space if there is much.
func (db *DB) Close() error {
	path := db.Path()
	if path == "" {
		return nil // closed already
	}
	smaller := path + ".compact"
	defer func() { _ = os.Remove(smaller) }()
	// Failing to compact, for want of room say, loses nothing.
	compacted, _ := db.compactInto(smaller)
	if err := db.bolt.Close(); err != nil || !compacted {
		return err
	}
	// The path may since have been given to another file, which is not ours to replace.
	if now, _ := os.Stat(path); !os.SameFile(now, db.file) {
		return nil
	}
	return os.Rename(smaller, path)
}

func (db *DB) compactInto(path string) (done bool, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			done, err = false, fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	size := 0
	err = db.bolt.Update(func(raw *bolt.Tx) error {
		// What the journal deletes is not free until it has been filed.
		prior, _ := db.versionAt(raw.ID() - 1)
		db.versions.Store(&[2]version{emptyVersion(raw), prior})
		size = int(raw.Size())
		return fileAway(raw, prior.overlay)
	})
	if free := db.bolt.Stats().FreeAlloc; err != nil || free < max(leastReclaimed, size/3) {
		return false, err
	}
	if err := os.RemoveAll(path); err != nil {
		return false, err
	}
	smaller, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: lockWait})
	if err != nil {
		return false, err
	}
	smaller.AllocSize = growthStep
	err = errors.Join(bolt.Compact(smaller, db.bolt, compactBatch), smaller.Close())
	return err == nil, err
}
