package store

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/tidwall/btree"
	bolt "go.etcd.io/bbolt"
)

// A commit costs a page for every level of every tree that it touches, and an
// operation touches half a dozen. So most commits only append their entries to
// the journal, one small bucket, and readers see those through an overlay in
// memory. When the journal is full, one commit files them all where they belong.
const (
	journalBucket = "journal"
	journalBytes  = 128 << 10
)

// An entry sets a key, or with a nil value deletes it.
type entry struct {
	bucket     string
	key, value []byte
}

// An overlay holds the entries that are not in their buckets yet. A copy is
// cheap, and is not affected by changes to the original.
type overlay = btree.BTreeG[entry]

func newOverlay() *overlay {
	return btree.NewBTreeGOptions(func(a, b entry) bool {
		if a.bucket != b.bucket {
			return a.bucket < b.bucket
		}
		return bytes.Compare(a.key, b.key) < 0
	}, btree.Options{NoLocks: true, Degree: 4})
}

// A version is the journal as one commit left it. It never changes.
type version struct {
	commit  int
	overlay *overlay
	size    int
	counts  *filedCounts
}

func emptyVersion(raw *bolt.Tx) version {
	return version{commit: raw.ID(), overlay: newOverlay(), counts: &filedCounts{}}
}

// versionAt returns the journal of a commit, if it is one of the last two. A
// version is published before its commit, which may yet fail.
func (db *DB) versionAt(commit int) (version, bool) {
	for _, v := range db.versions.Load() {
		if v.commit == commit {
			return v, true
		}
	}
	return version{}, false
}

func readJournal(raw *bolt.Tx) (version, error) {
	v := emptyVersion(raw)
	journal := raw.Bucket([]byte(journalBucket))
	if journal == nil {
		return v, fmt.Errorf("%w: it has no journal", ErrDamaged)
	}
	err := journal.ForEach(func(_, record []byte) error {
		v.size += len(record)
		for fields := packed(bytes.Clone(record)); len(fields) > 0; {
			e := entry{bucket: string(fields.bytes()), key: fields.bytes()}
			if fields.number() == 1 {
				e.value = fields.bytes()
			}
			v.overlay.Set(e)
		}
		return nil
	})
	return v, err
}

// record makes the entries that led from the prior version to this overlay a
// part of the commit, and returns the version that they leave.
func record(raw *bolt.Tx, prior version, current *overlay, entries []entry) (version, error) {
	next := version{commit: raw.ID(), overlay: current, size: prior.size, counts: prior.counts}
	const framing = 8
	size := 0
	for _, e := range entries {
		size += len(e.bucket) + len(e.key) + len(e.value) + framing
	}
	if next.size+size > journalBytes {
		next = emptyVersion(raw)
		next.counts = (&Tx{bolt: raw, overlay: current, counts: prior.counts}).countsOnceFiled()
		return next, fileAway(raw, current)
	}
	fields := make(packed, 0, size)
	for _, e := range entries {
		fields = fields.withBytes([]byte(e.bucket)).withBytes(e.key)
		if e.value == nil {
			fields = fields.withNumber(0)
		} else {
			fields = fields.withNumber(1).withBytes(e.value)
		}
	}
	next.size += len(fields)
	return next, raw.Bucket([]byte(journalBucket)).Put([]byte(NumberPart(prior.size)), fields)
}

// fileAway moves an overlay into the buckets, and empties the journal.
func fileAway(raw *bolt.Tx, from *overlay) (err error) {
	// Keys are mostly appended in order, so pages are packed rather than halved.
	const pageFill = 0.9
	var name string
	var bucket *bolt.Bucket
	from.Scan(func(e entry) bool {
		if e.bucket != name {
			name, bucket = e.bucket, raw.Bucket([]byte(e.bucket))
			bucket.FillPercent = pageFill
		}
		if e.value == nil {
			err = bucket.Delete(e.key)
		} else {
			err = bucket.Put(e.key, e.value)
		}
		return err == nil
	})
	if err == nil {
		err = raw.DeleteBucket([]byte(journalBucket))
	}
	if err == nil {
		_, err = raw.CreateBucket([]byte(journalBucket))
	}
	return err
}

// packed is numbers and byte strings, one after another. Reading past its end
// panics, which a transaction reports as a failure.
type packed []byte

func (p packed) withNumber(number int) packed { return binary.AppendUvarint(p, uint64(number)) }

func (p packed) withBytes(data []byte) packed { return append(p.withNumber(len(data)), data...) }

func (p *packed) number() int {
	number, width := binary.Uvarint(*p)
	if width <= 0 {
		panic(ErrDamaged)
	}
	*p = (*p)[width:]
	return int(number)
}

func (p *packed) bytes() (data []byte) {
	length := p.number()
	data, *p = (*p)[:length:length], (*p)[length:]
	return data
}
