package store

import (
	"bytes"
	"errors"
	"fmt"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrNotFound is returned for a row that does not exist.
var ErrNotFound = errors.New("not found")

var rowEncoding = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// A Table holds rows of one type by ID, as JSON. Reads return decoded copies,
// and writes keep every index in step.
type Table[T any] struct {
	name    string
	id      func(T) ID
	indexes []*Index[T]
	inFeed  bool
	recent  *recentRows[T]
}

// anyTable is what upkeep needs of a table without knowing its rows.
type anyTable interface {
	Name() string
	buckets() []string
	fillIndexes(tx *Tx, buckets []string) error
	check(tx *Tx) error
	rows(tx *Tx) iter.Seq[Row]
	unpack(tx *Tx, row Row, tag string) error
	holds(row Row) ([]ID, error)
	move(tx *Tx, row Row, from, to Project) (moved bool, err error)
}

var tables = map[string]anyTable{}

func newTable[T any](name string, id func(T) ID) *Table[T] {
	table := &Table[T]{name: name, id: id}
	tables[name] = table
	return table
}

// followed puts the table's changes in the feed, for the search index.
func (t *Table[T]) followed() *Table[T] {
	t.inFeed = true
	return t
}

// Name is how changes refer to the table.
func (t *Table[T]) Name() string { return t.name }

// ID returns a row's ID.
func (t *Table[T]) ID(row T) ID { return t.id(row) }

// Find returns the row with this ID, if there is one.
func (t *Table[T]) Find(tx *Tx, id ID) (row T, ok bool) {
	data := tx.get(t.name, []byte(id))
	switch {
	case data == nil:
		return row, false
	case t.recent != nil:
		return t.decodeRecent(tx, id, data)
	default:
		return t.decode(tx, id, data)
	}
}

// Get is Find for a row that ought to exist; otherwise it returns ErrNotFound.
func (t *Table[T]) Get(tx *Tx, id ID) (T, error) {
	row, ok := t.Find(tx, id)
	if !ok {
		return row, fmt.Errorf("%w in %s: %s", ErrNotFound, t.name, id)
	}
	return row, nil
}

// Has reports whether a row exists, without decoding it.
func (t *Table[T]) Has(tx *Tx, id ID) bool { return tx.get(t.name, []byte(id)) != nil }

// Put creates or replaces a row. It returns ErrDuplicate if a unique index objects.
func (t *Table[T]) Put(tx *Tx, row T) error {
	data, err := json.Marshal(&row, rowEncoding)
	if err != nil {
		return fmt.Errorf("encoding a row of %s: %w", t.name, err)
	}
	return t.replace(tx, t.id(row), &row, data)
}

// Delete removes a row, if it exists.
func (t *Table[T]) Delete(tx *Tx, id ID) error {
	if !t.Has(tx, id) {
		return nil
	}
	return t.replace(tx, id, nil, nil)
}

// Scan yields rows in order of ID, each with its position.
func (t *Table[T]) Scan(tx *Tx, r Range) iter.Seq2[Key, T] {
	return func(yield func(Key, T) bool) {
		for key, data := range tx.scan(t.name, r) {
			if row, ok := t.decode(tx, ID(key), data); !ok || !yield(Key(key), row) {
				return
			}
		}
	}
}

// All yields every row, oldest first.
func (t *Table[T]) All(tx *Tx) iter.Seq[T] { return values(t.Scan(tx, Range{})) }

// Count is the number of rows.
func (t *Table[T]) Count(tx *Tx) int { return tx.count(counted{bucket: t.name}) }

func (t *Table[T]) replace(tx *Tx, id ID, row *T, data []byte) error {
	var prior *T
	if len(t.indexes) > 0 {
		if found, ok := t.Find(tx, id); ok {
			prior = &found
		}
	}
	for _, index := range t.indexes {
		if err := index.admits(tx, id, row); err != nil {
			return err
		}
	}
	for _, index := range t.indexes {
		if err := index.update(tx, id, prior, row); err != nil {
			return err
		}
	}
	if change := (Change{t.name, id, t.inFeed}); len(tx.changes) == 0 || tx.changes[len(tx.changes)-1] != change {
		tx.changes = append(tx.changes, change)
	}
	return tx.put(t.name, []byte(id), data)
}

func (t *Table[T]) decode(tx *Tx, id ID, data []byte) (row T, ok bool) {
	ok = t.decodeInto(&row, tx, id, data)
	return row, ok
}

func (t *Table[T]) decodeInto(row *T, tx *Tx, id ID, data []byte) (ok bool) {
	err := json.Unmarshal(data, row, rowEncoding)
	if err != nil {
		tx.fault = fmt.Errorf("%w: row %s of %s: %w", ErrDamaged, id, t.name, err)
	}
	return err == nil
}

func (t *Table[T]) buckets() []string {
	names := []string{t.name}
	for _, index := range t.indexes {
		names = append(names, index.bucket)
	}
	return names
}

func (t *Table[T]) rows(tx *Tx) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for key, data := range tx.scan(t.name, Range{}) {
			if !yield(Row{Table: t.name, ID: ID(key), Data: bytes.Clone(data)}) {
				return
			}
		}
	}
}

func values[K, V any](pairs iter.Seq2[K, V]) iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range pairs {
			if !yield(value) {
				return
			}
		}
	}
}
