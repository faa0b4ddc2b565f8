package search

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	// People tell of an event for some days after it.
	daysOfTelling = 4
	// A month without a year is looked for this far back.
	yearsBack           = 10
	firstYear, lastYear = 1900, 2200
	mostPeriods         = 4 * yearsBack
)

// A period is a span of time in microseconds, without its end.
type period struct{ start, end int64 }

func (p period) holds(at int64) bool { return p.start <= at && at < p.end }

// periods finds the times that a query names: 7 May 2023, May 7, in June, in
// 2023, 2023-05-07, yesterday, last week.
func periods(text string, now time.Time) (found []period) {
	if now.IsZero() {
		return nil
	}
	fields := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-'
	})
	for i := 0; i < len(fields) && len(found) < mostPeriods; i++ {
		near := func(offset int) string {
			if i+offset < 0 || i+offset >= len(fields) {
				return ""
			}
			return fields[i+offset]
		}
		if month := monthNamed(near(0)); month != 0 {
			found = append(found, monthPeriods(month, near, now)...)
		} else if p, ok := relativePeriod(near(-1), near(0), now); ok {
			found = append(found, p)
		} else if p, ok := numericPeriod(near(-1), near(0), now.Location()); ok {
			found = append(found, p)
		}
	}
	return found
}

func span(start time.Time, years, months, days int) period {
	return period{start.UnixMicro(), start.AddDate(years, months, days).UnixMicro()}
}

func monthNamed(field string) time.Month {
	const abbreviated = 3
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); strings.EqualFold(field, name) || strings.EqualFold(field, name[:abbreviated]) {
			return month
		}
	}
	return 0
}

func introducesTime(field string) bool {
	return slices.Contains([]string{"in", "during", "of", "last", "this", "early", "late", "since"}, field)
}

func monthPeriods(month time.Month, near func(offset int) string, now time.Time) (found []period) {
	day, year := dayNumber(near(-1)), yearNumber(near(1))
	if day == 0 && near(-1) == "of" {
		day = dayNumber(near(-2))
	}
	if after := dayNumber(near(1)); day == 0 && after != 0 {
		day, year = after, yearNumber(near(2))
	}
	// "May" and "March" are words too.
	if day == 0 && year == 0 && !introducesTime(near(-1)) {
		return nil
	}
	first, last := year, year
	if year == 0 {
		first, last = now.Year()-yearsBack+1, now.Year()
	}
	for year := first; year <= last; year++ {
		start := time.Date(year, month, max(day, 1), 0, 0, 0, 0, now.Location())
		if day == 0 {
			found = append(found, span(start, 0, 1, daysOfTelling))
		} else {
			found = append(found, span(start, 0, 0, 1+daysOfTelling))
		}
	}
	return found
}

func dayNumber(field string) int { return numberWithin(strings.TrimRight(field, "stndrh"), 1, 31) }

func yearNumber(field string) int { return numberWithin(field, firstYear, lastYear) }

func numberWithin(field string, least, most int) int {
	if field == "" || field[0] > '9' {
		return 0
	}
	if number, err := strconv.Atoi(field); err == nil && least <= number && number <= most {
		return number
	}
	return 0
}

func numericPeriod(before, field string, zone *time.Location) (period, bool) {
	year := yearNumber(field[:min(len(field), len("2006"))])
	if year == 0 {
		return period{}, false
	}
	if day, err := time.ParseInLocation(time.DateOnly, field, zone); err == nil {
		return span(day, 0, 0, 1+daysOfTelling), true
	}
	if month, err := time.ParseInLocation("2006-01", field, zone); err == nil {
		return span(month, 0, 1, daysOfTelling), true
	}
	return span(time.Date(year, 1, 1, 0, 0, 0, 0, zone), 1, 0, 0), yearNumber(field) != 0 && introducesTime(before)
}

func relativePeriod(before, field string, now time.Time) (period, bool) {
	const week = 7
	if field != "today" && field != "yesterday" && before != "last" && before != "this" {
		return period{}, false
	}
	today, back := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location()), 0
	if before == "last" {
		back = 1
	}
	switch field {
	case "today":
		return span(today, 0, 0, 1), true
	case "yesterday":
		return span(today.AddDate(0, 0, -1), 0, 0, 1), true
	case "week":
		sinceMonday := (int(today.Weekday()) + week - 1) % week
		return span(today.AddDate(0, 0, -sinceMonday-back*week), 0, 0, week), true
	case "month":
		return span(time.Date(now.Year(), now.Month()-time.Month(back), 1, 0, 0, 0, 0, now.Location()), 0, 1, 0), true
	case "year":
		return span(time.Date(now.Year()-back, 1, 1, 0, 0, 0, 0, now.Location()), 1, 0, 0), true
	}
	return period{}, false
}
