package app

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"strconv"
	"strings"

	"bureau/search"
	"bureau/store"
)

type (
	// A SearchDoc is a text to be found.
	SearchDoc = search.Doc
	// SearchKeys say whose a text is, for filtering.
	SearchKeys = search.Keys
	// A SearchQuery is what to look for, and where.
	SearchQuery = search.Query
	// A SearchHit is the best passage of a row.
	SearchHit = search.Hit
)

// An Index makes the rows of a table searchable. Declaring it is enough: it
// follows the table's changes, and is rebuilt whenever it has to be.
type Index[R any] struct {
	table *store.Table[R]
	docs  func(*Tx, R) ([]SearchDoc, error)
}

// A Match is a row that a query found.
type Match[R any] struct {
	Row R
	SearchHit
}

var indexSources []indexSource

// NewIndex declares how the rows of a followed table become texts. docs runs
// for Bureau itself, after each change to a row. Long Markdown is cut into
// passages, of which only those that changed are indexed again.
func NewIndex[R any](table *store.Table[R], docs func(*Tx, R) ([]SearchDoc, error)) *Index[R] {
	index := &Index[R]{table: table, docs: docs}
	indexSources = append(indexSources, index)
	return index
}

// Search returns the best rows for a query, with every write before tx taken
// into account. keep has the last word on each row, and may be nil. tx must be
// a snapshot, since writers cannot wait for an index.
func (x *Index[R]) Search(tx *Tx, query SearchQuery, keep func(Match[R]) bool) ([]Match[R], error) {
	return x.collect(tx, (*search.Index).Search, query, keep)
}

// Similar is Search for the rows that say much the same as the query's text.
func (x *Index[R]) Similar(tx *Tx, query SearchQuery, keep func(Match[R]) bool) ([]Match[R], error) {
	return x.collect(tx, (*search.Index).Similar, query, keep)
}

type question = func(*search.Index, SearchQuery) ([]SearchHit, error)

func (x *Index[R]) collect(tx *Tx, question question, query SearchQuery, keep func(Match[R]) bool) (matches []Match[R], err error) {
	err = x.ask(tx, question, query, func(match Match[R]) (more bool) {
		if keep == nil || keep(match) {
			matches = append(matches, match)
		}
		return len(matches) < query.Limit
	})
	return matches, err
}

// ask offers matches, best first, for as long as more are wanted: past the query's Limit if need be.
func (x *Index[R]) ask(tx *Tx, question question, query SearchQuery, offer func(Match[R]) (more bool)) error {
	if tx.Store.Writable() {
		return errors.New("an index cannot be searched inside a write")
	}
	for offered := map[string]bool{}; ; query.Limit *= 4 {
		hits, err := indexers.Of(tx.App).followers[x].ask(tx, question, query)
		if err != nil {
			return err
		}
		for _, hit := range hits {
			if offered[hit.Row] {
				continue
			}
			if row, exists := x.table.Find(tx.Store, ID(hit.Row)); exists && !offer(Match[R]{row, hit}) {
				return nil
			}
		}
		if len(hits) == 0 || len(hits) < query.Limit {
			return nil
		}
		for _, hit := range hits {
			offered[hit.Row] = true
		}
	}
}

// An indexSource is an Index of any type of row.
type indexSource interface {
	name() string
	// row returns no docs for a row that is gone.
	row(tx *Tx, id ID) indexedRow
	rowsAfter(tx *Tx, after ID) []indexedRow
}

type indexedRow struct {
	id   ID
	docs []SearchDoc
}

func (x *Index[R]) name() string { return x.table.Name() }

func (x *Index[R]) row(tx *Tx, id ID) indexedRow {
	if row, ok := x.table.Find(tx.Store, id); ok {
		return x.describe(tx, row)
	}
	return indexedRow{id: id}
}

func (x *Index[R]) rowsAfter(tx *Tx, after ID) []indexedRow {
	var batch indexBatch
	for _, row := range x.table.Scan(tx.Store, store.Range{After: store.Key(after)}) {
		if batch.add(x.describe(tx, row)); batch.full() {
			break
		}
	}
	return batch.rows
}

// describe leaves out a row that cannot be read, so that the rest can be found.
func (x *Index[R]) describe(tx *Tx, row R) indexedRow {
	docs, err := x.docs(tx, row)
	LogFailure("indexing a row of "+x.name(), err)
	return indexedRow{x.table.ID(row), docs}
}

// ListMatches pages through what a query finds, best first; the paging sets its Limit.
func ListMatches[R, T any](tx *Tx, index *Index[R], query SearchQuery, p Paging, view func(R) (T, bool)) (List[T], error) {
	var failure error
	list, err := Paginate(p, func(after store.Key) iter.Seq2[store.Key, T] {
		first := 0
		if after != "" {
			position, _ := strconv.ParseUint(strings.TrimRight(string(after), "\x00"), 16, 31)
			first, p.Offset = int(position)+1, 0
		}
		query.Limit = min(first+p.Offset, math.MaxInt32) + cmp.Or(p.Limit, p.Default) + 1
		return func(yield func(store.Key, T) bool) {
			count := 0
			failure = index.ask(tx, (*search.Index).Search, query, func(match Match[R]) (more bool) {
				item, ok := view(match.Row)
				if !ok {
					return true
				}
				count++
				return count <= first || yield(store.NumberPart(count-1), item)
			})
		}
	}, AsIs)
	return list, cmp.Or(err, failure)
}
