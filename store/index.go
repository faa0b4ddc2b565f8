package store

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
)

// ErrDuplicate is returned for a row whose key in a unique index is taken.
var ErrDuplicate = errors.New("already exists")

// An Index finds a table's rows by keys computed from them. Rows with equal
// keys come in order of ID. To change how keys are computed, rename the index:
// Open builds the ones that a file lacks.
type Index[T any] struct {
	table    *Table[T]
	bucket   string
	keys     func(T) []Key
	isUnique bool
}

// index declares an index over the rows for which key reports ok.
func (t *Table[T]) index(name string, key func(T) (key Key, ok bool)) *Index[T] {
	return t.multiIndex(name, func(row T) []Key {
		if key, ok := key(row); ok {
			return []Key{key}
		}
		return nil
	})
}

// multiIndex declares an index in which a row may stand under several keys.
func (t *Table[T]) multiIndex(name string, keys func(T) []Key) *Index[T] {
	index := &Index[T]{table: t, bucket: t.name + "/" + name, keys: keys}
	t.indexes = append(t.indexes, index)
	return index
}

// unique allows one row for each key.
func (x *Index[T]) unique() *Index[T] {
	x.isUnique = true
	return x
}

// Scan yields the rows in a range, each with its position.
func (x *Index[T]) Scan(tx *Tx, r Range) iter.Seq2[Key, T] {
	return func(yield func(Key, T) bool) {
		for position, id := range x.IDs(tx, r) {
			if row, ok := x.table.Find(tx, id); ok && !yield(position, row) {
				return
			}
		}
	}
}

// IDs is Scan without reading the rows.
func (x *Index[T]) IDs(tx *Tx, r Range) iter.Seq2[Key, ID] {
	return func(yield func(Key, ID) bool) {
		for entry := range tx.scan(x.bucket, r) {
			position := Key(entry)
			if !yield(position, ID(position[bytes.LastIndex(entry, []byte(separator))+1:])) {
				return
			}
		}
	}
}

// All yields the rows whose key starts with prefix.
func (x *Index[T]) All(tx *Tx, prefix Key) iter.Seq[T] {
	return values(x.Scan(tx, Range{Prefix: prefix}))
}

// Find returns the first row whose key starts with prefix.
func (x *Index[T]) Find(tx *Tx, prefix Key) (T, bool) {
	return first(x.Scan(tx, Range{Prefix: prefix}))
}

// Last returns the last row whose key starts with prefix.
func (x *Index[T]) Last(tx *Tx, prefix Key) (T, bool) {
	return first(x.Scan(tx, Range{Prefix: prefix, Reverse: true}))
}

// Count is the number of entries whose key starts with prefix.
func (x *Index[T]) Count(tx *Tx, prefix Key) int { return tx.count(counted{x.bucket, prefix}) }

func first[T any](rows iter.Seq2[Key, T]) (none T, ok bool) {
	for _, row := range rows {
		return row, true
	}
	return none, false
}

func (x *Index[T]) keysOf(row *T) []Key {
	if row == nil {
		return nil
	}
	return x.keys(*row)
}

func (x *Index[T]) admits(tx *Tx, id ID, row *T) error {
	if !x.isUnique {
		return nil
	}
	for _, key := range x.keysOf(row) {
		if holder, taken := first(x.IDs(tx, Range{Prefix: key})); taken && holder != id {
			return fmt.Errorf("%w in %s", ErrDuplicate, x.bucket)
		}
	}
	return nil
}

func (x *Index[T]) update(tx *Tx, id ID, prior, row *T) error {
	before, after := x.keysOf(prior), x.keysOf(row)
	if err := x.setEntries(tx, id, before, after, nil); err != nil {
		return err
	}
	return x.setEntries(tx, id, after, before, []byte{})
}

func (x *Index[T]) setEntries(tx *Tx, id ID, keys, except []Key, value []byte) error {
	for _, key := range keys {
		if slices.Contains(except, key) {
			continue
		}
		if err := tx.put(x.bucket, []byte(key+Key(id)), value); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table[T]) fillIndexes(tx *Tx, buckets []string) error {
	for _, index := range t.indexes {
		if !slices.Contains(buckets, index.bucket) {
			continue
		}
		for row := range t.All(tx) {
			if err := index.update(tx, t.id(row), nil, &row); err != nil {
				return err
			}
		}
	}
	return nil
}
