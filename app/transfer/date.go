package transfer

import (
	"fmt"
	"strings"
	"time"

	"bureau/app/args"
)

var (
	dateLayouts   = []string{"January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006", "2006 1 2", "2 1 2006", "1 2 2006"}
	dateSeparator = strings.NewReplacer(",", " ", ".", " ", "/", " ", "-", " ")
)

// withoutDate takes the day on which a fact became true off its start.
func (im *importer) withoutDate(label, line string) (string, time.Time) {
	match := leadingDate().FindStringSubmatch(line)
	if match == nil {
		return line, time.Time{}
	}
	switch dates := readingsOf(match[1]); {
	case len(dates) > 1:
		im.warn(label, fmt.Sprintf("The date %s may have its day or its month first, so it was kept as text. Write it as YYYY-MM-DD.", match[1]))
	case len(dates) == 1 && dates[0].Before(time.Now()):
		return line[len(match[0]):], dates[0]
	}
	return line, time.Time{}
}

// readingsOf returns each moment that a written date can mean.
func readingsOf(written string) (dates []time.Time) {
	if date, ok := args.ParseTime(written); ok {
		return []time.Time{date}
	}
	written = strings.Join(strings.Fields(dateSeparator.Replace(written)), " ")
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, written); err == nil && (len(dates) == 0 || !date.Equal(dates[0])) {
			dates = append(dates, date)
		}
	}
	return dates
}
