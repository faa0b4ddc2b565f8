package transfer

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"bureau/app"
	"bureau/app/memory"
	"bureau/store"
)

const defaultSalience = 0.5

// addFact queues a memory. A fact is known by its words, so one that the owner
// has since forgotten does not come back.
func (im *importer) addFact(label, body string, validFrom time.Time) error {
	fact := store.Memory{Project: im.project, Body: body, Salience: defaultSalience, ValidFrom: validFrom}
	digest := digestOf("fact", string(fact.TextKey()))
	return im.add(item{
		kind: "memories", label: label, place: digest, digest: digest, size: len(body),
		local: func(*app.Tx, app.ID) (string, bool) { return digest, true },
		write: func(tx *app.Tx, _ app.ID) (app.ID, error) {
			saved, duplicate, err := memory.Save(tx, fact)
			if duplicate {
				err = errHeld
			}
			return saved.ID, err
		},
	})
}

// plainSpacing undoes other systems' line ends, and the no-break spaces of copied text.
var plainSpacing = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

func splitLines(content string) []string { return strings.Split(plainSpacing.Replace(content), "\n") }

var (
	bullet = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[-*+•‣◦–]|\d{1,4}[.)])[\s\p{Zs}]+`) })
	// Assistants that list their memory put the date first, in brackets.
	leadingDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[([^\]]+)\][\s:.–—-]*`) })
	decoration  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^(?:```.*|[-=*_•\\s]*)$") })
	heading     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^#{1,6}\s`) })
)

// readFacts imports a list with one fact on each line.
func (im *importer) readFacts(name, content string) error {
	lines := splitLines(content)
	im.total = len(lines)
	for i, line := range lines {
		im.done = i + 1
		label := fmt.Sprintf("%s, line %d", name, i+1)
		switch line = strings.TrimSpace(line); {
		case decoration().MatchString(line):
		case heading().MatchString(line):
			im.skip(label, "It is a heading.")
		default:
			body, validFrom := im.withoutDate(label, bullet().ReplaceAllString(line, ""))
			if err := im.addFact(label, body, validFrom); err != nil {
				return err
			}
		}
	}
	return nil
}
