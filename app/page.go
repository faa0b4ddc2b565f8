package app

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"slices"
	"strings"

	"bureau/store"
)

const (
	// MaxResult is the most bytes that a tool returns at once.
	MaxResult = 64_000
	// With no limit given, a page stops short of this many bytes: some clients
	// cut the middle out of anything longer than 10 KB.
	pageBytes  = 9_400
	usualItems = 20
)

// A List is one page of items.
type List[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor"`
	HasMore    bool    `json:"has_more"`
}

// Next is the cursor of the following page, or "".
func (l List[T]) Next() string {
	if l.NextCursor == nil {
		return ""
	}
	return *l.NextCursor
}

// Page is the paging of most lists; embed it in an input.
type Page struct {
	Limit  int    `json:"limit,omitzero" min:"1" max:"200"`
	Cursor string `json:"cursor,omitzero"`
}

// OffsetPage is the paging of the lists that also take an offset.
type OffsetPage struct {
	Limit  int    `json:"limit,omitzero" min:"1" max:"50"`
	Offset int    `json:"offset,omitzero" min:"0"`
	Cursor string `json:"cursor,omitzero"`
}

// Paging is what a caller asked of a list.
type Paging struct {
	// Limit is the number of items asked for; with none, Default is the most.
	Limit, Default int
	// Offset counts from the start, and is ignored with a cursor.
	Offset int
	Cursor string
}

// Paging returns the request with its default.
func (p Page) Paging() Paging { return Paging{Limit: p.Limit, Default: 50, Cursor: p.Cursor} }

// Paging returns the request with its default.
func (p OffsetPage) Paging() Paging {
	return Paging{Limit: p.Limit, Default: 20, Offset: p.Offset, Cursor: p.Cursor}
}

// A Scanner is a table or an index.
type Scanner[R any] interface {
	Scan(*store.Tx, store.Range) iter.Seq2[store.Key, R]
}

// ListRows pages through a range of a table or an index. view turns a row into
// an item, or leaves it out.
func ListRows[R, T any](tx *Tx, from Scanner[R], r store.Range, p Paging, view func(R) (T, bool)) (List[T], error) {
	return Paginate(p, func(after store.Key) iter.Seq2[store.Key, R] {
		if after != "" {
			r.After = r.Prefix + after
		}
		return func(yield func(store.Key, R) bool) {
			for position, row := range from.Scan(tx.Store, r) {
				if !yield(position[len(r.Prefix):], row) {
					return
				}
			}
		}
	}, view)
}

// ListSorted pages through rows in memory, in the order of their distinct keys.
func ListSorted[R, T any](rows []R, key func(R) store.Key, p Paging, view func(R) (T, bool)) (List[T], error) {
	rows = slices.SortedFunc(slices.Values(rows), func(a, b R) int { return strings.Compare(string(key(a)), string(key(b))) })
	return listSlice(rows, func(i int) store.Key { return key(rows[i]) }, p, view)
}

// ListRanked pages through rows in memory, in the order given.
func ListRanked[R, T any](rows []R, p Paging, view func(R) (T, bool)) (List[T], error) {
	return listSlice(rows, store.NumberPart[int], p, view)
}

func listSlice[R, T any](rows []R, position func(int) store.Key, p Paging, view func(R) (T, bool)) (List[T], error) {
	return Paginate(p, func(after store.Key) iter.Seq2[store.Key, R] {
		return func(yield func(store.Key, R) bool) {
			for i, row := range rows {
				if at := position(i); (after == "" || at > after) && !yield(at, row) {
					return
				}
			}
		}
	}, view)
}

// AsIs is the view that lists every row unchanged.
func AsIs[T any](row T) (T, bool) { return row, true }

// Paginate builds a page from rows that can be resumed after any position. The
// cursor is the position of the last item, so others' writes never make it
// skip or repeat one that stays in place.
func Paginate[R, T any](p Paging, rowsAfter func(store.Key) iter.Seq2[store.Key, R], view func(R) (T, bool)) (List[T], error) {
	var list List[T]
	last, err := decodeCursor(p.Cursor)
	if err != nil {
		return list, err
	}
	skip, size := p.Offset, 0
	if p.Cursor != "" {
		skip = 0
	}
	for position, row := range rowsAfter(last) {
		item, ok := view(row)
		if !ok {
			continue
		}
		if skip > 0 {
			skip--
			continue
		}
		if p.Limit == 0 {
			size += EncodedSize(new(item)) + 1
		}
		if count := len(list.Items); count == cmp.Or(p.Limit, p.Default) || count > 0 && size > pageBytes {
			list.NextCursor, list.HasMore = new(encodeCursor(last)), true
			break
		}
		if list.Items == nil {
			list.Items = make([]T, 0, min(cmp.Or(p.Limit, p.Default), usualItems))
		}
		list.Items, last = append(list.Items, item), position
	}
	return list, nil
}

func encodeCursor(position store.Key) string {
	data := []byte(position)
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
}

func decodeCursor(cursor string) (store.Key, error) {
	if cursor == "" {
		return "", nil
	}
	data, _ := base64.RawURLEncoding.DecodeString(cursor)
	if len(data) > crc32.Size {
		if position := store.Key(data[:len(data)-crc32.Size]); encodeCursor(position) == cursor {
			return position, nil
		}
	}
	return "", Invalid("The cursor is not one that Bureau gave out.").Next("Pass next_cursor unchanged, or leave it out to start again.")
}
