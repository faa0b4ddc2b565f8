package store

import (
	"bytes"
	"iter"

	bolt "go.etcd.io/bbolt"
)

// A Range selects and orders the entries of a table or an index.
type Range struct {
	// Prefix keeps the entries whose key starts with it.
	Prefix Key
	// After resumes past a position that an earlier scan yielded, or any other key.
	After Key
	// Reverse walks from the last entry: newest first, where keys tie.
	Reverse bool
}

// A walk merges a bucket with the overlay, in one direction.
type walk struct {
	tx      *Tx
	bucket  string
	reverse bool
	cursor  *bolt.Cursor
	// at is the key last passed; filed and fresh are the next beyond it in the
	// bucket and in the overlay, with a nil key where there is none.
	at           []byte
	filed, fresh entry
	// writes is how many the transaction had made when fresh was found.
	writes int
}

// scan walks a bucket's raw entries. The loop's body may write.
func (tx *Tx) scan(bucket string, r Range) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		w, prefix := tx.startWalk(bucket, r), []byte(r.Prefix)
		for e := w.next(); e.key != nil && bytes.HasPrefix(e.key, prefix); e = w.next() {
			if e.value != nil && !yield(e.key, e.value) {
				return
			}
		}
	}
}

func (tx *Tx) startWalk(bucket string, r Range) walk {
	w := walk{tx: tx, bucket: bucket, reverse: r.Reverse, cursor: tx.bucket(bucket).Cursor()}
	// Keys are text, which never holds the byte ff.
	switch end := r.Prefix + "\xff"; {
	case r.Reverse && r.After != "":
		w.at = []byte(min(end, r.After))
	case r.Reverse:
		w.at = []byte(end)
	case r.After >= r.Prefix:
		w.at = []byte(r.After)
	default:
		// Just short of the prefix, which may itself be a key.
		w.at = append([]byte(r.Prefix[:len(r.Prefix)-1]), beforeByte(r.Prefix[len(r.Prefix)-1])...)
	}
	w.filed.key, w.filed.value = w.cursor.Seek(w.at)
	switch {
	case w.reverse && w.filed.key == nil:
		w.filed.key, w.filed.value = w.cursor.Last()
	case w.reverse || bytes.Equal(w.filed.key, w.at):
		w.stepFiled()
	}
	w.findFresh()
	return w
}

// beforeByte is the greatest ending that sorts before the given last byte.
func beforeByte(last byte) []byte {
	if last == 0 {
		return nil
	}
	return []byte{last - 1, 0xff}
}

func (w *walk) next() entry {
	if w.writes != len(w.tx.entries) {
		w.findFresh()
	}
	order := bytes.Compare(w.filed.key, w.fresh.key)
	if w.reverse {
		order = -order
	}
	next := w.fresh
	if w.fresh.key == nil || w.filed.key != nil && order < 0 {
		next = w.filed
	}
	if w.at = next.key; next.key == nil {
		return next
	}
	if bytes.Equal(w.filed.key, w.at) {
		w.stepFiled()
	}
	if bytes.Equal(w.fresh.key, w.at) {
		w.findFresh()
	}
	return next
}

func (w *walk) stepFiled() {
	if w.reverse {
		w.filed.key, w.filed.value = w.cursor.Prev()
	} else {
		w.filed.key, w.filed.value = w.cursor.Next()
	}
}

func (w *walk) findFresh() {
	w.fresh, w.writes = entry{}, len(w.tx.entries)
	take := func(e entry) (goOn bool) {
		if e.bucket != w.bucket {
			return false
		}
		if goOn = bytes.Equal(e.key, w.at); !goOn {
			w.fresh = e
		}
		return goOn
	}
	if from := (entry{bucket: w.bucket, key: w.at}); w.reverse {
		w.tx.overlay.Descend(from, take)
	} else {
		w.tx.overlay.Ascend(from, take)
	}
}
