package search

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"slices"

	bleve "github.com/blevesearch/bleve_index_api"

	"bureau/search/embed"
)

const (
	// format changes with anything that makes a saved index mean something else.
	format     = 3
	headerName = "header"
	// Records are saved in pages, in the same batch as their terms.
	pageLength = 256
	// An index with this many more removed passages than live ones is worth rebuilding.
	mostWaste = 2000
)

type header struct {
	Format  int
	Model   uint32
	Mark    string
	Records int
	Groups  []Keys
}

// A page is records as they are saved.
type page struct {
	Records []record
	Codes   []byte
}

func pack(records []record) page {
	p := page{Records: records, Codes: make([]byte, 0, len(records)*embed.CodeBytes)}
	for i := range records {
		p.Codes = records[i].code.Append(p.Codes)
	}
	return p
}

func (p page) unpack() []record {
	for i := range p.Records {
		p.Records[i].code.Load(p.Codes[i*embed.CodeBytes:])
	}
	return p.Records
}

// unsaved is what has changed since the last Save.
type unsaved struct {
	pages   map[int]bool
	removed []slot
	// savedMark is the mark on disk.
	savedMark string
}

func (u *unsaved) touch(s slot) { u.pages[int(s/pageLength)] = true }

func pageName(number int) string { return fmt.Sprint("page ", number) }

// Open loads the index that was saved in dir. One that is missing, damaged
// or made with another model gives way to an empty one, without a mark.
func Open(dir string, model *embed.Model) *Index {
	x := New(model)
	x.disk = &disk{dir: dir}
	if guard(x.load) == nil {
		return x
	}
	return x.Discard()
}

// Discard closes the index, deletes what it saved, and returns an empty one in its place.
func (x *Index) Discard() *Index {
	// Neither failure matters unless the next Save fails too, which reports it.
	_ = x.Close()
	_ = os.RemoveAll(x.disk.dir)
	empty := New(x.model)
	empty.disk = &disk{dir: x.disk.dir}
	return empty
}

// Close releases the index's files without saving. It must not be used afterwards.
func (x *Index) Close() error {
	x.saving.Lock()
	defer x.saving.Unlock()
	if x.disk == nil {
		return nil
	}
	x.disk.spent = true
	return guard(x.disk.close)
}

func (x *Index) load() error {
	if err := x.disk.verify(); err != nil {
		return err
	}
	if err := x.disk.open(); err != nil {
		return err
	}
	var h header
	if err := x.decode(headerName, &h); err != nil {
		return err
	}
	if h.Format != format || h.Model != x.model.ID() {
		return errors.New("it was made otherwise")
	}
	x.records = make([]record, 0, h.Records+pageLength)
	for number := 0; len(x.records) < h.Records; number++ {
		p := page{Records: x.records[len(x.records):]}
		if err := x.decode(pageName(number), &p); err != nil {
			return err
		}
		x.records = append(x.records, p.unpack()...)
	}
	for _, keys := range h.Groups {
		x.group(keys)
	}
	x.mark, x.unsaved.savedMark = h.Mark, h.Mark
	x.lexicon.settle(slot(h.Records))
	x.derive()
	return nil
}

// derive fills in all that follows from the records.
func (x *Index) derive() {
	x.facets = make([]facet, len(x.records), cap(x.records))
	x.links = make([]link, len(x.records), cap(x.records))
	x.spans = make([]period, len(x.records), cap(x.records))
	x.rows = make(map[string][]slot, len(x.records))
	for s := range slot(len(x.records)) {
		if r := &x.records[s]; r.Row != "" {
			x.rows[r.Row] = append(x.rows[r.Row], s)
			x.refresh(s)
		}
	}
}

// Wasteful reports whether removed passages, whose slots are never used again,
// take so much memory that the index should be built afresh.
func (x *Index) Wasteful() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	live := 0
	for _, g := range x.groups[1:] {
		live += g.count
	}
	return len(x.records)-live > live+mostWaste
}

func (x *Index) decode(name string, value any) error {
	data, err := x.disk.data(name)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(value)
}

// Backlog counts the passages whose terms are held in memory until the next Save.
func (x *Index) Backlog() int {
	x.mu.Lock()
	defer x.mu.Unlock()
	return len(x.records) - max(int(x.lexicon.saved), 1)
}

// A snapshot is what one Save writes.
type snapshot struct {
	header  header
	pages   map[int][]record
	terms   map[string][]posting
	removed []slot
}

// Save writes what has changed, with the mark, in one step that a crash cannot
// split. After a failure or Close it does nothing, and the index goes on from memory.
func (x *Index) Save() error {
	x.saving.Lock()
	defer x.saving.Unlock()
	if x.disk.spent {
		return nil
	}
	changes, ok := x.snapshot()
	if !ok {
		return nil
	}
	// A later batch would lack these changes, so none may follow if this one fails.
	x.disk.spent = true
	batch, err := changes.batch()
	if err != nil {
		return err
	}
	if x.disk.index == nil {
		if err := x.disk.open(); err != nil {
			return err
		}
	}
	if err := guard(func() error { return x.disk.index.Batch(batch) }); err != nil {
		return err
	}
	x.disk.spent = false
	x.mu.Lock()
	defer x.mu.Unlock()
	x.lexicon.settle(slot(changes.header.Records))
	return nil
}

func (x *Index) snapshot() (changes snapshot, worthSaving bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.records) == 1 || len(x.unsaved.pages) == 0 && x.mark == x.unsaved.savedMark {
		return changes, false
	}
	changes = snapshot{
		header:  header{Format: format, Model: x.model.ID(), Mark: x.mark, Records: len(x.records)},
		pages:   map[int][]record{},
		terms:   x.lexicon.unsaved(),
		removed: x.unsaved.removed,
	}
	for _, g := range x.groups[1:] {
		changes.header.Groups = append(changes.header.Groups, g.keys)
	}
	for number := range x.unsaved.pages {
		changes.pages[number] = slices.Clone(x.records[number*pageLength : min((number+1)*pageLength, len(x.records))])
	}
	x.unsaved = unsaved{pages: map[int]bool{}, savedMark: x.mark}
	return changes, true
}

func (s snapshot) batch() (*bleve.Batch, error) {
	batch := bleve.NewBatch()
	for passage, terms := range s.termsBySlot() {
		batch.Update(termsDocument(passage, terms))
	}
	for _, passage := range s.removed {
		batch.Delete(slotName(passage))
	}
	values := map[string]any{headerName: s.header}
	for number, records := range s.pages {
		values[pageName(number)] = pack(records)
	}
	for name, value := range values {
		var data bytes.Buffer
		if err := gob.NewEncoder(&data).Encode(value); err != nil {
			return nil, err
		}
		batch.Update(dataDocument(name, data.Bytes()))
	}
	return batch, nil
}

func (s snapshot) termsBySlot() map[slot]bleve.TokenFrequencies {
	bySlot := map[slot]bleve.TokenFrequencies{}
	for term, postings := range s.terms {
		text, frequencies := []byte(term), make([]bleve.TokenFreq, len(postings))
		for i, p := range postings {
			if bySlot[p.slot] == nil {
				bySlot[p.slot] = bleve.TokenFrequencies{}
			}
			frequencies[i].Term = text
			frequencies[i].SetFrequency(int(p.count))
			bySlot[p.slot][term] = &frequencies[i]
		}
	}
	return bySlot
}
