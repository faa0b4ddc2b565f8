package docs

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"bureau/app"
	"bureau/app/text"
	"bureau/store"
)

const (
	defaultMatches      = 20
	defaultContextLines = 1
	// An excerpt reaches at most this many bytes from its match for each line of context.
	excerptReach = 200
)

// Matches are the places where a document holds a query.
type Matches struct {
	Matches []Match `json:"matches"`
	Total   int     `json:"total_matches"`
}

// A Match is one place. Line counts from 1, and Position characters from 0.
type Match struct {
	Line     int    `json:"line"`
	Position int    `json:"position"`
	Heading  string `json:"heading,omitzero"`
	Path     string `json:"path,omitzero"`
	Excerpt  string `json:"excerpt"`
}

func (r *Reading) search(tx *app.Tx, doc store.Document, current version, in GetInput) error {
	if in.Query == "" {
		return app.CheckNotBlank("query", in.Query)
	}
	content := current.content
	searched, query := content, in.Query
	// A CR that is there as typed is meant.
	if !strings.Contains(query, "\r") || !strings.Contains(content, query) {
		query = text.Fit(content, 0, query)
	}
	if !in.CaseSensitive {
		searched, query = text.FoldCase(searched), text.FoldCase(query)
	}
	r.Matches, r.Truncated = &Matches{Total: strings.Count(searched, query)}, new(false)
	lines, room := *cmp.Or(in.ContextLines, new(defaultContextLines)), r.Room()
	last, counted := Match{Line: 1}, 0
	for from := skipChars(content, in.Offset); ; from = counted + len(query) {
		gap := strings.Index(searched[from:], query)
		if gap < 0 {
			return nil
		}
		passed := content[counted : from+gap]
		last = Match{Line: last.Line + text.CountLineEnds(content, counted, from+gap), Position: last.Position + utf8.RuneCountInString(passed)}
		counted = from + gap
		last.Excerpt = text.Around(content, counted, counted+len(query), lines, (lines+1)*excerptReach)
		if doc.Type == Markdown {
			structure := current.structure(tx)
			if i := structure.Above(counted); i >= 0 {
				last.Heading, last.Path = shortened(structure.Headings[i].Text), shortened(structure.Path(i))
			}
		}
		if room -= app.EncodedSize(last) + 1; len(r.Matches.Matches) == cmp.Or(in.MaxMatches, defaultMatches) || room < 0 {
			r.continueAt(last.Position, true)
			return nil
		}
		r.Matches.Matches = append(r.Matches.Matches, last)
	}
}
