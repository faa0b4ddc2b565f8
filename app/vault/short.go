package vault

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"sync"
)

const (
	// Anything shorter turns up in ordinary text, so it is hidden only where it
	// comes back from whoever was given it, and by what stands around it.
	shortestHiddenAnywhere = 6
	// This many bytes before a short secret decide whether it is one.
	lookBehind = 128
)

var (
	ordinary = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\p{Lu}?\p{Ll}+|\p{Lu}+|.{1,3})$`) })
	// Settings such as TOKEN_TTL reach the vault by their names, so a number is a secret only if it is named as a PIN.
	number  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\d.]+$`) })
	pinName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:PIN|PASS|PASSWORD|PASSWD|PASSCODE|PWD)$`) })
	// What names the next word as a credential: a label, a scheme, or the user in an address.
	label = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:(?:key|token|secret|pass(?:word|wd|phrase|code)?|pwd|pin|auth(?:orization)?|credentials?)` +
			`(?: *[:="'\\][ :="'\\\[]*|%3D)|bearer +|://[^/:@\s]*:)$`)
	})
	escape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\\[nrt]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2})$`) })
	basic  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`Basic [A-Za-z0-9+/]*$`) })
)

// A shortForm is a form that is a secret only between certain neighbours.
type shortForm struct {
	form
	fits func(before, after []byte) bool
}

func shortFormsOf(name, value string) (forms []shortForm) {
	add := func(text string, fits func(before, after []byte) bool) {
		forms = append(forms, shortForm{form{[]byte(text), []byte(Placeholder(name))}, fits})
	}
	isOrdinary := ordinary().MatchString(value) || number().MatchString(value) && !pinName().MatchString(name)
	for _, text := range append(spellingsOf(value), base64.RawStdEncoding.EncodeToString([]byte(value))) {
		if isOrdinary || ordinary().MatchString(text) {
			add(text, isLabelled)
		} else {
			add(text, isWhole)
		}
	}
	for _, text := range append(base64Parts(":"+value), base64Parts(value+":")...) {
		add(text, func(before, _ []byte) bool { return len(text) > 2 && basic().Match(before) })
	}
	return forms
}

func isWhole(before, after []byte) bool {
	if len(after) > 0 && isWordByte(after[0]) {
		return false
	}
	return len(before) == 0 || !isWordByte(before[len(before)-1]) || escape().Match(before[max(len(before)-len(`\u0000`), 0):])
}

func isLabelled(before, after []byte) bool { return isWhole(before, after) && label().Match(before) }

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// hideShort returns data[from:to] without short secrets, and where it stopped:
// past to, if a secret lies across it. The rest of data is only their neighbours.
func (r *Redactor) hideShort(data []byte, from, to int) (clean []byte, end int) {
	if len(r.short) == 0 {
		return data[from:to], to
	}
	for at := from; at < to; at++ {
		for _, f := range r.short {
			if at >= from && data[at] == f.text[0] && bytes.HasPrefix(data[at:], f.text) && f.fits(data[max(at-lookBehind, 0):at], data[at+len(f.text):]) {
				clean, from = append(append(clean, data[from:at]...), f.placeholder...), at+len(f.text)
			}
		}
	}
	end = max(from, to)
	return append(clean, data[from:end]...), end
}
