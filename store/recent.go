package store

import (
	"hash/maphash"
	"slices"
	"sync/atomic"
)

// Nearly every call reads its connection and its project, several times over,
// and lists read the same newest memories.
var (
	_ = Connections.keepRecent(func(c Connection) Connection {
		c.Scopes, c.Projects, c.Toolsets = slices.Clone(c.Scopes), slices.Clone(c.Projects), slices.Clone(c.Toolsets)
		return c
	})
	_ = Projects.keepRecent(func(p Project) Project {
		p.FormerKeys, p.FormerPrefixes, p.Links = slices.Clone(p.FormerKeys), slices.Clone(p.FormerPrefixes), slices.Clone(p.Links)
		return p
	})
	_ = Memories.keepRecent(func(m Memory) Memory { return m })
)

// recentRows spares decoding a row again. A row is known by a hash of its stored
// bytes, so no write, rollback or older snapshot can make an entry wrong.
type recentRows[T any] struct {
	seed   maphash.Seed
	places [256]atomic.Pointer[decodedRow[T]]
	// clone returns a row that shares nothing changeable with the given one.
	clone func(T) T
}

type decodedRow[T any] struct {
	hash uint64
	row  T
}

func (t *Table[T]) keepRecent(clone func(T) T) *Table[T] {
	t.recent = &recentRows[T]{seed: maphash.MakeSeed(), clone: clone}
	return t
}

func (t *Table[T]) decodeRecent(tx *Tx, id ID, data []byte) (row T, ok bool) {
	r := t.recent
	hash := maphash.Bytes(r.seed, data)
	place := &r.places[hash%uint64(len(r.places))]
	if known := place.Load(); known != nil && known.hash == hash {
		return r.clone(known.row), true
	}
	fresh := &decodedRow[T]{hash: hash}
	if !t.decodeInto(&fresh.row, tx, id, data) {
		return row, false
	}
	place.Store(fresh)
	return r.clone(fresh.row), true
}
