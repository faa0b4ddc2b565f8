package store

import (
	"bytes"
	"sync"
)

// Walking fewer keys than this is too quick to be worth remembering.
const leastRemembered = 200

// A counted range is the keys of a bucket that start with a prefix.
type counted struct {
	bucket string
	prefix Key
}

// filedCounts remembers the sizes of large ranges, without what the journal
// holds. They change only when it is filed.
type filedCounts struct {
	sizes sync.Map // of counted to int
}

// count walks a large range only the first time.
func (tx *Tx) count(c counted) int { return tx.countFiled(c) + tx.countFresh(c) }

func (tx *Tx) countFiled(c counted) (count int) {
	if known, ok := tx.counts.sizes.Load(c); ok {
		return known.(int)
	}
	cursor, prefix := tx.bucket(c.bucket).Cursor(), []byte(c.prefix)
	for key, _ := cursor.Seek(prefix); key != nil && bytes.HasPrefix(key, prefix); key, _ = cursor.Next() {
		count++
	}
	if count >= leastRemembered {
		tx.counts.sizes.Store(c, count)
	}
	return count
}

// countFresh is the number of keys that the overlay adds, less those that it deletes.
func (tx *Tx) countFresh(c counted) (change int) {
	prefix := []byte(c.prefix)
	tx.overlay.Ascend(entry{bucket: c.bucket, key: prefix}, func(e entry) bool {
		if e.bucket != c.bucket || !bytes.HasPrefix(e.key, prefix) {
			return false
		}
		if filed, _ := tx.cursor(c.bucket).Seek(e.key); bytes.Equal(filed, e.key) {
			change--
		}
		if e.value != nil {
			change++
		}
		return true
	})
	return change
}

// countsOnceFiled returns the remembered sizes as they will be when the overlay has been filed.
func (tx *Tx) countsOnceFiled() *filedCounts {
	next := &filedCounts{}
	for c := range tx.counts.sizes.Range {
		if count := tx.count(c.(counted)); count >= leastRemembered {
			next.sizes.Store(c, count)
		}
	}
	return next
}
