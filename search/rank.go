package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"time"

	"bureau/search/embed"
)

const (
	// A passage's score is its share of the query's words plus this much of its
	// closeness in meaning.
	meaningWeight = 0.9
	boostEffect   = 0.1
	recencyEffect = 0.02
	recencyScale  = float64(90 * 24 * time.Hour / time.Microsecond)

	shortestShortlist = 48

	// A passage with none of the words may be this much less close than chance.
	followerNoise = 0.6
	// Weak matches end where the score falls below this share of the best.
	tailShare = 0.25
	// whole is the share of a passage that has every word, less rounding.
	whole = 0.999
)

// Search returns the best rows, best first; none if nothing matches well enough
// to be worth reading. It fails only with ErrDamaged.
func (x *Index) Search(q Query) ([]Hit, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	v := x.view(q)
	if v.count == 0 || q.Limit <= 0 {
		return nil, nil
	}
	p, err := v.plan(q)
	if err != nil {
		return nil, err
	}
	r := ranker{view: v, plan: p, standard: v.standard(p, q.Lenient), inContext: q.InContext}
	matched := v.tally(p.terms)
	defer v.clear()
	if q.Narrow {
		matched = r.narrow(matched)
	}
	// Each shortlist is trusted for its better half, and a longer one only adds
	// to that. So a greater Limit never changes the first hits, and pages agree.
	var hits []Hit
	for size := shortestShortlist; ; size *= 4 {
		shortlist := r.shortlist(matched, size)
		ranked := r.rank(shortlist)
		if len(shortlist) < size || len(ranked) < size/2 {
			return x.appendHits(hits, ranked, q.Limit), nil
		}
		if hits = x.appendHits(hits, ranked[:size/2], q.Limit); len(hits) == q.Limit {
			return hits, nil
		}
	}
}

type ranker struct {
	view
	plan
	standard
	inContext bool
	// narrowed is set if only the passages with every word count.
	narrowed bool
	// fetched keeps the compiler from dropping reads that only warm the cache.
	fetched uint64
}

func (r *ranker) hasMeaning() bool { return !r.code.IsZero() }

func (r *ranker) hasAll(c candidate) bool { return r.share(r.tallies[c.slot].terms) >= whole }

func (r *ranker) narrow(matched []slot) []slot {
	complete := slices.DeleteFunc(slices.Clone(matched), func(s slot) bool { return r.share(r.tallies[s].terms) < whole })
	if r.narrowed = len(complete) > 0; r.narrowed {
		return complete
	}
	return matched
}

// shortlist picks the passages worth a close look, by words and rough meaning.
func (r *ranker) shortlist(matched []slot, size int) []candidate {
	const perBit = meaningWeight * math.Pi / embed.Size
	best, signs, hasMeaning := newBest(size), &r.code[0], r.hasMeaning()
	for _, s := range matched {
		f, score := &r.facets[s], r.tallies[s].score
		if hasMeaning {
			score += perBit * float32(max(embed.Size/2-signs.Differences(&f.signs), 0))
		}
		best.offer(s, score*(1+boostEffect*f.boost))
	}
	// Meaning alone seldom comes this close, so a full list above it is final.
	// So is one that has the very words that were asked for.
	const closest = 0.6
	if !hasMeaning || r.narrowed || best.least > closest*meaningWeight || best.least > 0 && slices.ContainsFunc(best.candidates, r.hasAll) {
		return best.candidates
	}
	best.least = max(best.least, meaningWeight*r.noise/2)
	most := embed.Size/2 - int(best.least/perBit)
	for s := len(r.facets) - 1; s > 0; s-- {
		if differences := signs.Differences(&r.facets[s].signs); differences < most && r.tallies[s].terms == 0 && r.sees(slot(s)) {
			best.offer(slot(s), perBit*float32(embed.Size/2-differences))
			most = embed.Size/2 - int(best.least/perBit)
		}
	}
	return best.candidates
}

// rank scores the shortlist and its neighbours, and keeps those worth reading.
func (r *ranker) rank(shortlist []candidate) []candidate {
	slots := r.withNeighbours(shortlist)
	ranked, convinced, newest := make([]candidate, 0, len(slots)), false, int64(math.MinInt64)
	// Only to have the processor fetch the records all at once.
	for _, s := range slots {
		record := &r.records[s]
		r.fetched += uint64(record.From) + record.code[0][0] + record.code[1][2] + record.code[2][5]
	}
	for _, s := range slots {
		record, tally := &r.records[s], r.tallies[s]
		share, closeness := r.share(tally.terms), max(r.code.Cosine(&record.code), 0)
		if share == 0 && closeness < followerNoise*r.noise && !r.answersMatch(s) {
			continue
		}
		// Having one word of many counts for less than its share.
		score := tally.score*float32(math.Sqrt(math.Sqrt(float64(share)))) + meaningWeight*closeness
		ranked = append(ranked, candidate{s, score})
		convinced, newest = convinced || r.convinces(s, share, closeness), max(newest, record.From)
	}
	if !convinced {
		return nil
	}
	if r.inContext {
		r.addContext(ranked)
	}
	for i := range ranked {
		record := &r.records[ranked[i].slot]
		recency := 1 / (1 + (float64(newest)-float64(record.From))/recencyScale)
		ranked[i].score *= 1 + boostEffect*record.Boost + recencyEffect*float32(recency)
	}
	sortCandidates(ranked)
	least := ranked[0].score * tailShare
	return slices.DeleteFunc(ranked, func(c candidate) bool {
		return c.score < least && r.share(r.tallies[c.slot].terms) < r.enough
	})
}

// share sums the weights of a set of terms.
func (r *ranker) share(terms uint32) (share float32) {
	for ; terms != 0; terms &= terms - 1 {
		share += r.terms[bits.TrailingZeros32(terms)].weight
	}
	return share
}

// appendHits adds the best passage of each row that has no hit yet.
func (x *Index) appendHits(hits []Hit, ranked []candidate, limit int) []Hit {
	room := min(limit-len(hits), len(ranked))
	hits, seen := slices.Grow(hits, room), make(map[string]bool, len(hits)+room)
	for _, hit := range hits {
		seen[hit.Row] = true
	}
	for _, c := range ranked {
		if len(hits) == limit {
			break
		}
		if r := &x.records[c.slot]; !seen[r.Row] {
			seen[r.Row] = true
			hits = append(hits, Hit{
				Row: r.Row, Score: float64(c.score), Heading: r.Heading,
				Doc: int(r.Doc), Start: int(r.Start), End: int(r.End),
			})
		}
	}
	return hits
}

func sortCandidates(candidates []candidate) {
	slices.SortFunc(candidates, func(a, b candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Compare(b.slot, a.slot)
	})
}
