package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"bureau/search/embed"
)

const (
	// Words past these many are ignored, and of those only the rarest are scored.
	mostQueryWords = 256
	mostTerms      = 32
	// BM25's saturation and length normalisation, both low as suits short texts.
	saturation, lengthEffect = 0.9, 0.3
	// Rarity is judged as if there were this many more passages, or else every
	// word of a nearly empty index would count as common.
	imaginedPassages = 20
	shortestPrefix   = 4

	completionWeight = 0.6
	characterWeight  = 0.3
	partWeight       = 0.35
	dateWeight       = 3
)

// queryWords returns the distinct words of a query, without the common ones
// unless there are no others.
func queryWords(text string) []word {
	var telling, others []word
	for w := range words(text) {
		list := &telling
		if w.role == common {
			list = &others
		}
		if !slices.ContainsFunc(*list, func(seen word) bool { return seen.term == w.term }) {
			*list = append(*list, w)
		}
		if len(telling) == mostQueryWords {
			break
		}
	}
	if len(telling) == 0 {
		return others
	}
	return telling
}

// A term is a word of the query, or a date, with the passages that match it.
type term struct {
	text     string
	postings []posting
	// weight is the term's share of the whole query.
	weight float32
	// known is set if the model knows the word.
	known bool
}

// A view is the part of an index that a query may see.
type view struct {
	*Index
	allowed    []bool
	at         int64
	timeless   bool
	count      int
	meanLength float32
}

func (x *Index) view(q Query) view {
	v := view{Index: x, allowed: make([]bool, len(x.groups)), at: q.At.UnixMicro(), timeless: q.At.IsZero()}
	length := 0
	for i, g := range x.groups {
		if i > 0 && g.count > 0 && (q.Allow == nil || q.Allow(g.keys)) {
			v.allowed[i], v.count, length = true, v.count+g.count, length+g.length
		}
	}
	v.meanLength = float32(length+1) / float32(v.count+1)
	if missing := len(x.records) - len(x.tallies); missing > 0 {
		x.tallies = append(x.tallies, make([]tally, missing)...)
	}
	return v
}

func (v *view) sees(s slot) bool {
	f := &v.facets[s]
	return v.allowed[f.group] && (!f.ends && v.latest <= v.at || v.timeless || v.spans[s].holds(v.at))
}

func (v *view) frequency(postings []posting) (count int) {
	for _, p := range postings {
		if v.sees(p.slot) {
			count++
		}
	}
	return count
}

func rarity(frequency, among int) float32 {
	return float32(math.Log(float64(among+imaginedPassages+1) / (float64(frequency) + 0.5)))
}

// A plan is a query, worked out against one view.
type plan struct {
	terms  []term
	hashes []uint32
	// literal has a bit for each term whose meaning is not known, such as a number or a rare name.
	literal uint32
	// mass is the sum of the rarities of all the query's words, found or not.
	mass float32
	code embed.Code
	// familiar is the share of the query that the model knows as whole words.
	familiar float32
}

func (v *view) plan(q Query) (p plan, err error) {
	meaning := meaning{model: v.model}
	var meant float32
	wholeFound := false
	for _, w := range queryWords(q.Text) {
		postings, frequency, weight, err := v.lookUp(w)
		if err != nil {
			return p, err
		}
		rarity := rarity(frequency, v.count)
		if meaning.add(w, float32(math.Sqrt(float64(rarity)))) {
			weight *= v.model.Specificity(w.folded)
			if meant += rarity; v.model.Knows(w.folded) {
				p.familiar += rarity
			}
		}
		if w.role == compound {
			wholeFound = frequency > 0
		}
		switch {
		case w.role == part && wholeFound:
			weight *= partWeight
		case w.role == character, frequency == 0 && (w.role == compound || w.role == pair):
			weight *= characterWeight
		}
		p.add(term{w.term, postings, weight * rarity, v.model != nil && v.model.Knows(w.folded)}, frequency)
	}
	if postings := v.dated(periods(q.Text, q.Now)); len(postings) > 0 {
		p.add(term{postings: postings, weight: dateWeight * rarity(len(postings), v.count)}, len(postings))
	}
	slices.SortStableFunc(p.terms, func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
	p.terms = p.terms[:min(len(p.terms), mostTerms)]
	for i := range p.terms {
		p.terms[i].weight /= p.mass
		if !p.terms[i].known {
			p.literal |= 1 << i
		}
		p.hashes = append(p.hashes, termHash(p.terms[i].text))
	}
	p.code, p.familiar = meaning.sum.Code(), p.familiar/max(meant, 1)
	return p, nil
}

func (p *plan) add(t term, frequency int) {
	if p.mass += t.weight; frequency > 0 {
		p.terms = append(p.terms, t)
	}
}

// lookUp finds a word, or failing that the words that it is the beginning of.
func (v *view) lookUp(w word) (postings []posting, frequency int, weight float32, err error) {
	if postings, err = v.postings(w.term); err != nil {
		return nil, 0, 0, err
	}
	if frequency = v.frequency(postings); frequency > 0 || w.role != plain ||
		len(w.folded) < shortestPrefix || strings.ContainsFunc(w.folded, unicode.IsDigit) {
		return postings, frequency, 1, nil
	}
	postings, err = v.completedPostings(w.folded)
	if frequency = v.frequency(postings); frequency > 0 {
		return postings, frequency, completionWeight, err
	}
	return nil, 0, 1, err
}

// dated finds the passages from the given periods, as if they had a term.
func (v *view) dated(periods []period) (postings []posting) {
	if len(periods) == 0 {
		return nil
	}
	for s := range slot(len(v.facets)) {
		if slices.ContainsFunc(periods, func(p period) bool { return p.holds(v.spans[s].start) }) && v.sees(s) {
			postings = append(postings, posting{s, 1})
		}
	}
	return postings
}

// A tally is a passage's score for the words it has, and a bit for each.
type tally struct {
	score float32
	terms uint32
}

// tally scores the passages that have any of the terms, and returns them: those of
// the first terms first, and the newest first. The tallies must be cleared afterwards.
func (v *view) tally(terms []term) []slot {
	base, perWord := float32(saturation*(1-lengthEffect)), saturation*lengthEffect/v.meanLength
	for bit, t := range terms {
		weight := t.weight * (saturation + 1)
		for i := len(t.postings) - 1; i >= 0; i-- {
			p := t.postings[i]
			if !v.sees(p.slot) {
				continue
			}
			tally, count := &v.tallies[p.slot], float32(p.count)
			if tally.terms == 0 {
				v.matched = append(v.matched, p.slot)
			}
			tally.terms |= 1 << bit
			tally.score += weight * count / (count + base + perWord*v.facets[p.slot].length)
		}
	}
	return v.matched
}

func (v *view) clear() {
	for _, s := range v.matched {
		v.tallies[s] = tally{}
	}
	v.matched = v.matched[:0]
}
