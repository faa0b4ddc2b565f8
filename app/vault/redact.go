package vault

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	stdjson "encoding/json"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"bureau/app"
)

// A Redactor replaces secrets with their placeholders, also where they have
// been escaped for JSON or a URL, or written in base64 or hex.
type Redactor struct {
	// forms are in order of falling length, so that the whole of an overlap goes.
	forms []form
	short []shortForm
}

type form struct{ text, placeholder []byte }

func newRedactor(sets ...map[string]string) *Redactor {
	r := &Redactor{}
	for _, values := range sets {
		for name, value := range values {
			for _, text := range formsOf(strings.TrimSpace(value)) {
				r.forms = append(r.forms, form{[]byte(text), []byte(Placeholder(name))})
			}
		}
	}
	slices.SortFunc(r.forms, longestFirst)
	return r
}

func longestFirst(a, b form) int {
	return cmp.Or(len(b.text)-len(a.text), bytes.Compare(a.placeholder, b.placeholder))
}

func formsOf(value string) []string {
	if len(value) < shortestHiddenAnywhere {
		return nil
	}
	forms := append(spellingsOf(value), base64Parts(value)...)
	slices.Sort(forms)
	return slices.Compact(forms)
}

func spellingsOf(value string) []string {
	quoted, _ := jsontext.AppendQuote(nil, value)
	quotedForHTML, _ := stdjson.Marshal(value)
	escaped := string(quoted[1 : len(quoted)-1])
	return []string{
		value, escaped, strings.ReplaceAll(escaped, "/", `\/`), string(quotedForHTML[1 : len(quotedForHTML)-1]),
		url.QueryEscape(value), url.PathEscape(value), hex.EncodeToString([]byte(value)),
	}
}

// base64Parts has a form for each of the three offsets at which a value may start
// inside longer base64. Only the characters that depend on it alone are sure to be there.
func base64Parts(value string) (forms []string) {
	for offset, skipped := range []int{0, 2, 3} {
		shifted := []byte(strings.Repeat(" ", offset) + value)
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			forms = append(forms, encoding.EncodeToString(shifted)[skipped:len(shifted)*4/3])
		}
	}
	return forms
}

// Finds reports whether data holds a secret or, of a short one, its characters.
func (r *Redactor) Finds(data []byte) bool {
	return slices.ContainsFunc(r.forms, func(f form) bool { return bytes.Contains(data, f.text) }) ||
		slices.ContainsFunc(r.short, func(f shortForm) bool { return bytes.Contains(data, f.text) })
}

// Bytes returns data without secrets.
func (r *Redactor) Bytes(data []byte) []byte { return r.after("", data) }

// after is Bytes for data that follows a label.
func (r *Redactor) after(label string, data []byte) []byte {
	if data = r.hideLong(data); len(r.short) > 0 {
		data, _ = r.hideShort(append([]byte(label), data...), len(label), len(label)+len(data))
	}
	return data
}

func (r *Redactor) hideLong(data []byte) []byte {
	for _, f := range r.forms {
		if bytes.Contains(data, f.text) {
			data = bytes.ReplaceAll(data, f.text, f.placeholder)
		}
	}
	return data
}

// Text returns text without secrets.
func (r *Redactor) Text(text string) string { return string(r.Bytes([]byte(text))) }

// Field is Text for the value of a header or the like, whose name may mark it as a secret.
func (r *Redactor) Field(name, value string) string { return string(r.after(name+":", []byte(value))) }

// JSON returns a value without secrets, however its strings were escaped.
func (r *Redactor) JSON(value jsontext.Value) (jsontext.Value, error) {
	if len(r.forms)+len(r.short) == 0 || !r.Finds(value) && !bytes.Contains(value, []byte(`\`)) {
		return value, nil
	}
	options := []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}
	var clean bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(value), options...), jsontext.NewEncoder(&clean, options...)
	for name := ""; ; {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return bytes.TrimSpace(clean.Bytes()), nil
		}
		if err != nil {
			return nil, err
		}
		if kind := token.Kind(); kind == '"' || kind == '0' {
			text, label := token.String(), name
			if within, count := decoder.StackIndex(decoder.StackDepth()); within == '{' && count%2 == 1 {
				name, label = text, ""
			}
			if hidden := r.Field(label, text); hidden != text {
				token = jsontext.String(hidden)
			}
		}
		if err := encoder.WriteToken(token); err != nil {
			return nil, err
		}
	}
}

// Error returns a failure whose message holds no secret.
func (r *Redactor) Error(failure *app.Error) *app.Error {
	clean := *failure
	clean.Message = r.Text(failure.Message)
	return &clean
}

// Reader returns a stream without secrets. It holds back only bytes that may be
// the start of one, so a stream of events is not delayed.
func (r *Redactor) Reader(source io.Reader) io.Reader {
	return &redactedStream{Redactor: r, source: source}
}

type redactedStream struct {
	*Redactor
	source      io.Reader
	ready, held []byte
	// passed is the end of what came before held.
	passed []byte
	err    error
}

func (s *redactedStream) Read(buffer []byte) (int, error) {
	for len(s.ready) == 0 && len(buffer) > 0 {
		if s.err != nil {
			return 0, s.err
		}
		var count int
		count, s.err = s.source.Read(buffer)
		clean := s.hideLong(slices.Concat(s.held, buffer[:count]))
		cut := len(clean)
		if s.err == nil {
			cut = s.openEnd(clean)
		}
		all := slices.Concat(s.passed, clean)
		s.ready, cut = s.hideShort(all, len(s.passed), len(s.passed)+cut)
		s.passed, s.held = all[max(cut-lookBehind, 0):cut], all[cut:]
	}
	count := copy(buffer, s.ready)
	s.ready = s.ready[count:]
	return count, nil
}

// openEnd is where the end of data starts to read like a secret, or its length.
func (r *Redactor) openEnd(data []byte) int {
	cut := len(data)
	for _, f := range r.forms {
		cut = min(cut, f.openEnd(data))
	}
	for _, f := range r.short {
		cut = min(cut, f.openEnd(data))
	}
	return cut
}

func (f form) openEnd(data []byte) int {
	for at := max(0, len(data)-len(f.text)); at < len(data); at++ {
		if data[at] == f.text[0] && bytes.HasPrefix(f.text, data[at:]) {
			return at
		}
	}
	return len(data)
}
