package search_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bureau/search"
	"bureau/search/embed"
	"bureau/search/embed/embedtest"
)

// indexOf names each text after itself.
func indexOf(model *embed.Model, texts ...string) *search.Index {
	x := search.New(model)
	for _, text := range texts {
		x.Put(text, search.Doc{Text: text})
	}
	return x
}

func hits(t require.TestingT, x *search.Index, q search.Query) []search.Hit {
	if q.Limit == 0 {
		q.Limit = 10
	}
	found, err := x.Search(q)
	require.NoError(t, err)
	return found
}

func rows(t require.TestingT, x *search.Index, q search.Query) (names []string) {
	for _, hit := range hits(t, x, q) {
		names = append(names, hit.Row)
	}
	return names
}

func ask(t require.TestingT, x *search.Index, text string) []string {
	return rows(t, x, search.Query{Text: text})
}

func smallModel(t *testing.T) *embed.Model {
	model, err := embed.Open(embedtest.Folder(t, "dog puppy pet", "car sedan vehicle", "volcano lava"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, model.Close()) })
	return model
}

func TestWordsAreFoundHoweverTheyAreWritten(t *testing.T) {
	cases := map[string][]string{
		"She was running late":       {"runs", "ran"},
		"Le café de Zoë":             {"cafe", "CAFÉ", "zoe"},
		"A re\u0301sume\u0301 file":  {"résumé", "resume"},
		"Die Straße in Tromsø":       {"strasse", "tromso"},
		"Join on user_id":            {"user_id", "userId", "UserID"},
		"See cmd/main.go":            {"main.go", "main", "cmd"},
		"Call parseHTTPResponse":     {"http response", "parse_http_response"},
		"Shipped 🎉":                  {"🎉"},
		"Hosted on GitHub":           {"github"},
		"We run PostgreSQL":          {"postgres", "postgresql"},
		"The engine is C++":          {"c++"},
		"The tool is C#":             {"C#"},
		"The driver is C":            {"C"},
		"Ask IT for a laptop":        {"IT"},
		"To be or not to be":         {"to be or not"},
		"Version 1.2 shipped":        {"1.2"},
		"Mail ann@example.org":       {"ann@example.org", "example"},
		"O'Brien's desk":             {"obrien", "O’Brien"},
		"数据库迁移计划":                    {"迁移", "迁移方案", "库"},
		"데이터베이스를 옮겼다":                {"데이터베이스", "데이터베이스가"},
		"サーバーの設定":                    {"サーバー", "ｻｰﾊﾞｰ"},
		"Ёлка стоит в зале":          {"елка"},
		`quote " AND (paren) -x:*^~`: {`" AND (paren`, "+paren:*"},
	}
	x := search.New(nil)
	for text := range cases {
		x.Put(text, search.Doc{Text: text})
	}
	for text, queries := range cases {
		for _, query := range queries {
			if found := ask(t, x, query); assert.NotEmpty(t, found, query) {
				assert.Equal(t, text, found[0], query)
			}
		}
	}
	for _, query := range []string{"", "***", "12", "zebra", "what is the zebra?", "\xff\x00"} {
		assert.Empty(t, ask(t, x, query), query)
	}
}

func TestMeaningFindsWhatWordsDoNot(t *testing.T) {
	x := indexOf(smallModel(t), "Biscuit is a puppy", "We bought a sedan")
	assert.Equal(t, []string{"Biscuit is a puppy"}, ask(t, x, "Do I have a dog?"))
	assert.Empty(t, ask(t, x, "volcano"))
	x.Put("The dog barks", search.Doc{Text: "The dog barks"})
	assert.Equal(t, "The dog barks", ask(t, x, "dog")[0])
}

func TestALenientQueryTakesAWeakerMatch(t *testing.T) {
	const query = "red plum pear"
	x := indexOf(nil, "red apple", "red car", "red hat", "red wine", "red sky")
	assert.Empty(t, ask(t, x, query))
	assert.NotEmpty(t, rows(t, x, search.Query{Text: query, Lenient: true}))
}

func TestOneCommonWordIsNoAnswer(t *testing.T) {
	x := search.New(nil)
	for i := range 30 {
		x.Put(fmt.Sprint(i), search.Doc{Text: fmt.Sprint("The user owns thing", i)})
	}
	assert.Empty(t, ask(t, x, "Which religion does the user follow?"))
	assert.Len(t, ask(t, x, "user"), 10)
}

func TestOneSharedWordAnswersOnlyIfItTells(t *testing.T) {
	var filler []string
	for n := range 26 * 4 {
		filler = append(filler, fmt.Sprintf("%c%cx", 'a'+n%26, 'a'+n/26))
	}
	model, err := embed.Open(embedtest.Folder(t, append(filler, "deep", "ocean", "trench")...))
	require.NoError(t, err)
	defer func() { assert.NoError(t, model.Close()) }()
	answered := func(text, query string) bool { return len(ask(t, indexOf(model, text), query)) > 0 }
	remark := strings.Join(filler[:30], " ")

	assert.False(t, answered("deep "+remark, "deep ocean trench"))
	assert.True(t, answered("deep ocean "+remark, "deep ocean trench"), "two words")
	assert.True(t, answered("Mariana "+remark, "Mariana ocean trench"), "a rare name")
	assert.True(t, answered("10935 "+remark, "10935 ocean trench"), "a number")
	assert.True(t, answered("trench "+strings.Join(filler, " "), "ocean trench"), "a long text")
}

func TestAnAnswerIsFoundThroughItsQuestion(t *testing.T) {
	x := indexOf(nil, "Where was your holiday?", "It was Crete.", "Invoices are monthly.")
	assert.ElementsMatch(t, []string{"Where was your holiday?", "It was Crete."}, rows(t, x, search.Query{Text: "holiday", InContext: true}))
}

func TestNeighboursDoNotPushALoneMatchDown(t *testing.T) {
	const lone = "Our test rig: the staging database port is 5433, as agreed with operations"
	x := search.New(nil)
	x.Put(lone, search.Doc{Text: lone, From: time.Now().Add(-time.Hour)})
	for i := range 30 {
		text := []string{"Did you see staging?", "Yes, and that database?", "Port? You know it"}[i%3]
		x.Put(fmt.Sprint(i), search.Doc{Text: text, From: time.Now()})
	}
	assert.Equal(t, lone, rows(t, x, search.Query{Text: "staging database port", InContext: true})[0])
}

func TestDatesInTheQueryCount(t *testing.T) {
	x, now := search.New(nil), time.Date(2024, 3, 31, 12, 0, 0, 0, time.UTC)
	for _, day := range []string{"2022-11-02", "2023-05-08", "2023-05-25", "2024-02-10", "2024-03-30"} {
		from, err := time.Parse(time.DateOnly, day)
		require.NoError(t, err)
		x.Put(day, search.Doc{Text: "Went hiking", From: from})
	}
	for query, day := range map[string]string{
		"hiking on 7 May, 2023": "2023-05-08", "hiking May 25th": "2023-05-25", "hiking in November": "2022-11-02",
		"hiking 2023-05-08": "2023-05-08", "hiking in 2022": "2022-11-02", "hiking last month": "2024-02-10",
		"yesterday": "2024-03-30", "may I go hiking": "2024-03-30",
	} {
		assert.Equal(t, day, rows(t, x, search.Query{Text: query, Now: now})[0], query)
	}
}

func TestHiddenDocsHaveNoEffect(t *testing.T) {
	x := indexOf(nil, "red apple", "green pear")
	query := search.Query{Text: "red pear plum", Allow: func(keys search.Keys) bool { return keys.Owner == "" }}
	before := hits(t, x, query)
	for i := range 50 {
		x.Put(fmt.Sprint(i), search.Doc{Keys: search.Keys{Owner: "other"}, Text: "red plum"})
	}
	assert.Equal(t, before, hits(t, x, query))
}

func TestAHitNamesItsHeadingAndShowsTheWords(t *testing.T) {
	filler := strings.Repeat("Nothing much happens in this sentence. ", 15)
	text := "# Plan\r\n\r\n```\r\n# not a heading\r\n```\r\nalpaca\r\n\r\n## Risks ##\r\n" + filler + "A walrus may bite. " + filler + "\n\nOther\n-----\nyak\r\r# Last\rgnu\r"
	x := search.New(nil)
	x.Put("doc", search.Doc{Title: "Zoo", Text: text})
	for query, heading := range map[string]string{"alpaca": "Plan", "walruses": "Risks", "yak": "Other", "gnu": "Last"} {
		found := hits(t, x, search.Query{Text: query})
		require.Len(t, found, 1)
		assert.Equal(t, heading, found[0].Heading)
		assert.Contains(t, found[0].Snippet(text, query), query[:3])
		assert.Less(t, len(found[0].Snippet(text, query)), 260)
	}
}

func TestAnEditIndexesOnlyWhatChanged(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "Paragraph %d says a thing or two about topic%d, at some length.\n\n", i, i)
	}
	x := search.New(nil)
	x.Put("doc", search.Doc{Text: text.String()})
	x.Put("other", search.Doc{Text: "A short paragraph that is about nothing in particular but goes on for a while"})
	before := x.Backlog()
	edited := strings.Replace(text.String(), "topic20,", "giraffes,", 1)
	x.Put("doc", search.Doc{Text: edited})

	assert.Less(t, x.Backlog()-before, 4)
	assert.Empty(t, ask(t, x, "topic20"))
	assert.Contains(t, hits(t, x, search.Query{Text: "topic1999"})[0].Snippet(edited, "topic1999"), "topic1999")
	assert.ElementsMatch(t, []string{"doc", "other"}, ask(t, x, "paragraph"), "one long row must not crowd out the rest")
}

func TestAnIndexSaysWhenItIsMostlyWaste(t *testing.T) {
	x := search.New(nil)
	for i := range 3000 {
		x.Put(fmt.Sprint(i), search.Doc{Text: "first"})
	}
	for round, wasteful := range []bool{false, true} {
		for i := range 3000 {
			x.Put(fmt.Sprint(i), search.Doc{Text: fmt.Sprint("edit ", round)})
		}
		assert.Equal(t, wasteful, x.Wasteful())
	}
}

func TestAHugeTextOfTinySectionsMakesFewPassages(t *testing.T) {
	x := search.New(nil)
	x.Put("doc", search.Doc{Text: strings.Repeat("# a\n", 200_000)})
	assert.LessOrEqual(t, x.Backlog(), 50_000)
}

func TestSimilarFindsRestatements(t *testing.T) {
	x := indexOf(nil, "The port is 80", "The cat is grey", "Port wine comes from the Douro valley")
	found, err := x.Similar(search.Query{Text: "port is 81", Limit: 3})
	require.NoError(t, err)
	require.Len(t, found, 1)
	assert.Equal(t, "The port is 80", found[0].Row)
}

func TestASetIsRankedLikeAnIndex(t *testing.T) {
	x := search.NewSet(smallModel(t), map[string]search.Doc{
		"a": {Title: "rent_vehicle", Text: "Books one."}, "b": {Title: "walkPuppy", Text: "Books a walk."},
	})
	assert.Equal(t, []string{"a"}, ask(t, x, "I need a car"))
}
