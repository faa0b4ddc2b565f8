package search

import (
	"math"
	"math/bits"
)

// A query is answered at all only if some passage convinces. The figures were
// fitted to questions that stores of 12 to 700 texts do and do not answer.
const (
	// Words count if a passage has this share of the query's, or of this many rare ones.
	enoughShare, enoughWords = 0.25, 2.5
	// This share convinces by itself.
	mostShare = 0.7
	// Chance closeness: in a small index, its growth with each e-fold of size,
	// and its growth for words at which the model has to guess.
	baseNoise, sizeNoise, guessNoise = 0.17, 0.02, 0.25
	// Chance is the bar for a query worth this many rare words. One that is longer
	// or shorter, within these bounds, moves it by this much for each e-fold.
	usualQuery, shortQuery, longQuery, lengthNoise = 1.6, 0.5, 4, 0.085
	// Shared words count as closeness: by their share, and for being more than one.
	// One word in common is as often a coincidence as not.
	shareCredit, severalCredit = 0.1, 0.2
	// One word hardly moves the meaning of a passage this long, so there it is credited as several.
	dilutingWords = 50
	// A lenient query needs only this much of each.
	leniency = 0.5
)

// A standard is what a passage must reach for one query.
type standard struct {
	// noise is the closeness that chance brings, and bar the one that convinces.
	noise, bar float32
	// enough is the least share of words that counts.
	enough float32
}

func (v *view) standard(p plan, lenient bool) standard {
	ln := func(x float32) float32 { return float32(math.Log(float64(x))) }
	const smallIndex = 50
	rareWords := p.mass / rarity(0, v.count)
	noise := baseNoise + sizeNoise*ln(max(float32(v.count)/smallIndex, 1)) + guessNoise*(1-p.familiar)
	s := standard{
		noise: noise, bar: noise + lengthNoise*ln(min(max(rareWords, shortQuery), longQuery)/usualQuery),
		enough: enoughShare * min(1, enoughWords/rareWords),
	}
	if lenient {
		s = standard{leniency * s.noise, leniency * s.bar, leniency * s.enough}
	}
	return s
}

func (r *ranker) convinces(s slot, share, closeness float32) bool {
	terms := r.tallies[s].terms
	if share >= mostShare || share >= r.enough && terms&r.literal != 0 {
		return true
	}
	if share >= r.enough && (bits.OnesCount32(terms) > 1 || r.facets[s].length >= dilutingWords) {
		closeness += severalCredit
	}
	return closeness+shareCredit*share >= r.bar
}
