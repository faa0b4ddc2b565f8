package search

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"bureau/search/embed"
)

// A slot numbers a passage. Slots are never reused, and 0 is none.
type slot = uint32

const (
	// Docs further apart than this were not saved together.
	sittingGap = int64(30 * time.Minute / time.Microsecond)
)

// An Index holds the Docs of rows of one kind. It is safe for concurrent use.
type Index struct {
	model *embed.Model
	// saving lets one Save run at a time, and queries go on meanwhile.
	saving sync.Mutex

	mu      sync.Mutex
	records []record
	facets  []facet
	links   []link
	// spans are the times in which the passages hold, and latest is the last start of any.
	spans   []period
	latest  int64
	rows    map[string][]slot
	groups  []group
	groupOf map[Keys]uint32
	mark    string
	lexicon lexicon
	// disk is nil for an index that lives in memory alone.
	disk    *disk
	unsaved unsaved
	// expected holds, by digest, texts that Similar has read: most are put next.
	expected map[uint64]analysis
	// tallies and matched are reused by every query.
	tallies []tally
	matched []slot
}

// A record is what is kept of a passage. One without a Row has been removed.
type record struct {
	Row, Heading    string
	Digest          uint64
	From, Until     int64
	Group           uint32
	Doc, Start, End uint32
	Boost           float32
	Traits          traits

	// code is saved apart, since gob is slow with arrays.
	code embed.Code
}

// A facet repeats the part of a record that is read for every passage. It fits one
// line of the processor's cache, since fetching those is much of a query's time.
type facet struct {
	signs  embed.Plane
	group  uint32
	length float32
	boost  float32
	// ends is set if the passage holds only until some time.
	ends bool
}

// A link ties a passage to those put in before and after it, in one sitting.
type link struct{ before, after slot }

// A group is the passages with the same Keys. Group 0 is the removed ones.
type group struct {
	keys          Keys
	count, length int
	last          slot
}

// New returns an empty index in memory. Without a model it compares words only.
func New(model *embed.Model) *Index {
	return &Index{
		model:    model,
		expected: map[uint64]analysis{},
		records:  make([]record, 1),
		facets:   make([]facet, 1),
		links:    make([]link, 1),
		spans:    make([]period, 1),
		latest:   math.MinInt64,
		rows:     map[string][]slot{},
		groups:   make([]group, 1),
		groupOf:  map[Keys]uint32{},
		lexicon:  lexicon{entries: map[string]*entry{}},
		unsaved:  unsaved{pages: map[int]bool{}},
	}
}

// Put replaces the Docs of a row; with none, it removes the row. Only the
// passages that changed are analysed.
func (x *Index) Put(row string, docs ...Doc) {
	x.mu.Lock()
	defer x.mu.Unlock()
	prior := map[uint64][]slot{}
	for _, s := range x.rows[row] {
		prior[x.records[s].Digest] = append(prior[x.records[s].Digest], s)
	}
	var slots []slot
	for number, doc := range docs {
		for p := range passages(doc.Text, doc.Heading) {
			source := doc.content(p)
			digest := source.digest()
			var s slot
			if same := prior[digest]; len(same) > 0 {
				s, prior[digest] = same[0], same[1:]
			} else {
				s = x.add(row, digest, source)
			}
			x.place(s, x.placementOf(doc, number, p))
			slots = append(slots, s)
		}
	}
	for _, stale := range prior {
		for _, s := range stale {
			x.remove(s)
		}
	}
	if x.rows[row] = slots; len(slots) == 0 {
		delete(x.rows, row)
	}
}

func (x *Index) add(row string, digest uint64, source content) slot {
	s := slot(len(x.records))
	a, known := x.expected[digest]
	if !known {
		a = source.analyse(x.model, evenly)
	}
	// The heading is cloned so that it does not keep the whole text in memory.
	x.records = append(x.records, record{Row: row, Heading: strings.Clone(source.heading), Digest: digest, code: a.code, Traits: a.traits})
	x.facets, x.links, x.spans = append(x.facets, facet{}), append(x.links, link{}), append(x.spans, period{})
	x.lexicon.add(s, a.terms)
	return s
}

// A placement is all of a passage that can change while its text stays the same.
type placement struct {
	from, until            int64
	group, doc, start, end uint32
	boost                  float32
}

func (r *record) placement() placement {
	return placement{r.From, r.Until, r.Group, r.Doc, r.Start, r.End, r.Boost}
}

func (x *Index) placementOf(doc Doc, number int, p passage) placement {
	return placement{
		from: micros(doc.From, math.MinInt64), until: micros(doc.Until, math.MaxInt64), boost: float32(doc.Boost),
		group: x.group(doc.Keys), doc: uint32(number), start: uint32(p.start), end: uint32(p.end),
	}
}

func (x *Index) place(s slot, p placement) {
	if r := &x.records[s]; r.placement() != p {
		r.From, r.Until, r.Group, r.Doc, r.Start, r.End, r.Boost = p.from, p.until, p.group, p.doc, p.start, p.end, p.boost
		x.refresh(s)
		x.unsaved.touch(s)
	}
}

func (x *Index) remove(s slot) {
	x.unlink(s)
	x.records[s] = record{}
	x.refresh(s)
	x.unsaved.touch(s)
	x.unsaved.removed = append(x.unsaved.removed, s)
}

// refresh brings a passage's facet, group and neighbours in line with its record.
func (x *Index) refresh(s slot) {
	r, f := &x.records[s], &x.facets[s]
	if r.Group != f.group {
		left, joined := &x.groups[f.group], &x.groups[r.Group]
		left.count, left.length = left.count-1, left.length-int(f.length)
		joined.count, joined.length = joined.count+1, joined.length+int(r.Traits.Length)
		x.unlink(s)
		x.link(s)
	}
	*f = facet{signs: r.code[0], group: r.Group, length: float32(r.Traits.Length), boost: r.Boost, ends: r.Until != math.MaxInt64}
	x.spans[s], x.latest = period{r.From, r.Until}, max(x.latest, r.From)
}

func (x *Index) link(s slot) {
	r := &x.records[s]
	g := &x.groups[r.Group]
	if r.Group == 0 || s < g.last {
		return
	}
	last := &x.records[g.last]
	if last.Group == r.Group && g.last != s && max(r.From-last.From, last.From-r.From) <= sittingGap {
		x.links[s].before, x.links[g.last].after = g.last, s
	}
	g.last = s
}

func (x *Index) unlink(s slot) {
	l := x.links[s]
	if l.before != 0 {
		x.links[l.before].after = l.after
	}
	if l.after != 0 {
		x.links[l.after].before = l.before
	}
	x.links[s] = link{}
}

func (x *Index) group(keys Keys) uint32 {
	number, ok := x.groupOf[keys]
	if !ok {
		number = uint32(len(x.groups))
		x.groups, x.groupOf[keys] = append(x.groups, group{keys: keys}), number
	}
	return number
}

func micros(t time.Time, unset int64) int64 {
	if t.IsZero() {
		return unset
	}
	return t.UnixMicro()
}

// Mark returns what SetMark was last given, which for an index just opened is
// the mark that was saved with its contents.
func (x *Index) Mark() string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.mark
}

// SetMark notes how far the index has been brought. The next Save keeps it.
func (x *Index) SetMark(mark string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.mark = mark
}

// NewSet indexes a fixed set of Docs in memory, by name. Knowing them all, it
// lets the words that many of them share count for less in their meaning.
func NewSet(model *embed.Model, docs map[string]Doc) *Index {
	x := New(nil)
	for _, name := range slices.Sorted(maps.Keys(docs)) {
		x.Put(name, docs[name])
	}
	x.model = model
	weight := func(term string) float32 { return rarity(len(x.lexicon.entries[term].postings), len(x.records)) }
	for s := 1; s < len(x.records); s++ {
		r := &x.records[s]
		r.code = docs[r.Row].content(passage{int(r.Start), int(r.End), r.Heading}).analyse(model, weight).code
		x.facets[s].signs = r.code[0]
	}
	return x
}
