package transfer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"bureau/app"
	"bureau/app/transfer"
	"bureau/tools/tooltest"
)

type (
	args  = tooltest.Args
	files = map[string]string
)

func writeFiles(t *testing.T, folder string, contents files) string {
	for name, content := range contents {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return folder
}

func importPath(b *tooltest.Bureau, path ...string) transfer.Report {
	return tooltest.Owner(b, transfer.Import, transfer.ImportInput{Path: filepath.Join(path...)})
}

func sources(remarks []transfer.Remark) (names []string) {
	for _, remark := range remarks {
		names = append(names, remark.Source)
	}
	return names
}

func facts(b *tooltest.Bureau) []string {
	return b.Assistant("Reader").Call("list_memories", nil).Fields("items.#.body")
}

func noteTitled(c *tooltest.Client, title string) tooltest.Result {
	return c.Call("get_note", args{"id": c.Call("list_notes", nil).Field(`items.#(title=="` + title + `").id`)})
}

func TestServerMemoryIsRecognisedByItsContentHoweverItIsSaved(t *testing.T) {
	const lines = `{"type":"entity","name":"Shop","entityType":"service","observations":["Runs on port 81","Café staff use it"]}` + "\n" +
		`{"type":"relation","from":"Shop","to":"Postgres","relationType":"depends_on"}`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines)
	require.NoError(t, err)
	for name, content := range (files{
		"memory.json":  lines,
		"windows.txt":  "\ufeff" + strings.ReplaceAll(lines, "\n", "\r\n\r\n") + "\r\n",
		"utf16.jsonl":  wide,
		"pasted":       "```json\n" + strings.Replace(lines, "]}", ",],}", 1) + "\n```",
		"one-document": `{"entities": [` + strings.Replace(lines, "\n", `], "relations": [`, 1) + `]}`,
	}) {
		b := tooltest.New(t)
		require.Empty(t, importPath(b, writeFiles(t, t.TempDir(), files{name: content}), name).Skipped)
		require.ElementsMatch(t, []string{"Shop (service): Runs on port 81", "Shop (service): Café staff use it", "Shop depends on Postgres"}, facts(b), name)
	}
}

func TestPastedFactsLoseTheirBulletsAndForgottenOnesStayForgotten(t *testing.T) {
	b := tooltest.New(t)
	pasted := transfer.ImportInput{Text: "```\n## Work\n- [2020-03-01] - Prefers tea\n\n2. Lives by the sea\r\n• Prefers tea\n-5 degrees is too cold\n```"}
	report := tooltest.Owner(b, transfer.Import, pasted)
	require.Equal(t, []string{"pasted text, line 2"}, sources(report.Skipped))
	require.ElementsMatch(t, []string{"Prefers tea", "Lives by the sea", "-5 degrees is too cold"}, facts(b))

	c := b.Assistant("Desktop")
	dated := c.Call("recall", args{"valid_as_of": "2021-01-01"})
	require.Equal(t, []string{"Prefers tea"}, dated.Fields("items.#.body"))
	c.Call("forget", args{"id": dated.Field("items.0.id")})
	require.Empty(t, tooltest.Owner(b, transfer.Import, pasted).Added)
}

func TestAFolderIsImportedAsItIsAndWhatIsLeftOutIsNamed(t *testing.T) {
	const obsidian = "Links to [[Plan]] ![[a.png]] ^id %%hidden%%\r\n- [x] done\r\n- see [[Plan]]\r\n- [site](https://example.com) link"
	const broken = "---\nowner: [@x]\n---\nStill here"
	b := tooltest.New(t)
	report := importPath(b, writeFiles(t, t.TempDir(), files{
		"Daily.MD":                           obsidian,
		"broken.md":                          broken,
		"deep/coffee.md":                     "---\rtitle: Coffee\rpermalink: coffee\r---\r-\u00a0[method] Pour over is best #brew\n- pairs_with [[Cake]]\n```\n- [code] no fact\n```\n",
		"latin.md":                           "caf\xe9",
		"a.png":                              "\x89PNG",
		"huge.md":                            strings.Repeat("x", 1<<20+1),
		".trash/old.md":                      "gone",
		".claude/skills/review/SKILL.md":     "---\nname: review\ndescription: Use when: reviewing\n---\nRead it twice.",
		".claude/skills/review/scripts/a.sh": "true",
	}))

	require.Equal(t, map[string]int{"notes": 3, "memories": 2, "skills": 1}, report.Added)
	require.ElementsMatch(t, []string{"latin.md", "a.png", "huge.md", ".trash", ".claude/skills/review/scripts/a.sh"}, sources(report.Skipped))
	require.Equal(t, []string{"broken.md"}, sources(report.Warnings))
	c := b.Assistant("Desktop")
	require.Equal(t, obsidian, noteTitled(c, "Daily").Field("content"))
	require.ElementsMatch(t, []string{"Coffee: [method] Pour over is best #brew", "Coffee pairs with Cake"}, facts(b))
	require.Contains(t, c.Call("get_skill", args{"name": "review"}).Text, "Read it twice.")
	require.Equal(t, broken, export(t, b)["notes/broken.md"])
}

func TestASecondRunBringsOnlyChangesAndFlagsConflicts(t *testing.T) {
	b, folder := tooltest.New(t), t.TempDir()
	c := b.Assistant("Desktop")
	importPath(b, writeFiles(t, folder, files{"same.md": "1", "there.md": "1", "here.md": "1", "both.md": "1"}))
	writeFiles(t, folder, files{"there.md": "file", "both.md": "file", "new.md": "file"})
	for _, title := range []string{"here", "both"} {
		c.Call("update_note", args{"id": noteTitled(c, title).ID(), "content": "bureau"})
	}

	report := importPath(b, folder)
	require.Equal(t, map[string]int{"notes": 1}, report.Added)
	require.Equal(t, map[string]int{"notes": 1}, report.Updated)
	require.Equal(t, []string{"both.md"}, sources(report.Conflicts))
	for title, content := range (files{"same": "1", "there": "file", "here": "bureau", "both": "bureau", "new": "file"}) {
		require.Equal(t, content, noteTitled(c, title).Field("content"), title)
	}

	moved := filepath.Join(t.TempDir(), "moved")
	require.NoError(t, os.Remove(filepath.Join(folder, "both.md")))
	require.NoError(t, os.Rename(folder, moved))
	require.Empty(t, importPath(b, moved).Added)
}

func TestWhatCannotBeImportedSaysWhy(t *testing.T) {
	b := tooltest.New(t)
	folder := writeFiles(t, t.TempDir(), files{"empty.txt": " \n", "other.json": `{"a": 1}`, "binary": "\x00\x01"})
	for name, reason := range (files{"empty.txt": "is empty", "other.json": "other.json", "binary": "not UTF-8", "missing": "no such file"}) {
		_, err := tooltest.TryOwner(b, transfer.Import, transfer.ImportInput{Path: filepath.Join(folder, name)})
		require.ErrorContains(t, err, reason)
		require.False(t, app.HasCode(err, app.CodeInternal))
	}
	require.Empty(t, facts(b))
}

func TestEqualFilesPartWhenTheyChange(t *testing.T) {
	b, work, home := tooltest.New(t), t.TempDir(), t.TempDir()
	for _, folder := range []string{work, home} {
		importPath(b, writeFiles(t, folder, files{"todo.md": "Nothing yet"}))
	}
	for _, folder := range []string{work, home} {
		require.Empty(t, importPath(b, writeFiles(t, folder, files{"todo.md": folder})).Conflicts)
	}
	exported := export(t, b)
	require.Equal(t, []string{work, home}, []string{exported["notes/todo.md"], exported["notes/todo (2).md"]})
}

func TestADateIsReadHoweverItIsSpeltUnlessItIsAmbiguous(t *testing.T) {
	b := tooltest.New(t)
	report := tooltest.Owner(b, transfer.Import, transfer.ImportInput{Text: "[March 14, 2020] Tea\n[14.03.2020] Cake\n[3/14/2020] Jam\n[14 MAY 2020] Figs\n[01/03/2020] Milk"})
	require.Equal(t, []string{"pasted text, line 5"}, sources(report.Warnings))
	require.ElementsMatch(t, []string{"Tea", "Cake", "Jam", "Figs", "[01/03/2020] Milk"}, facts(b))
	require.ElementsMatch(t, []string{"Tea", "Cake", "Jam"}, b.Assistant("Desktop").Call("recall", args{"valid_as_of": "2020-03-15"}).Fields("items.#.body"))
}

func TestSettingsAreReadAsTheyWereCopiedOrSaved(t *testing.T) {
	for name, content := range (files{
		"fenced.json": "```json\n{\"mcpServers\": {\"shop\": {\"command\": \"x\"}}}\n```",
		"cr.toml":     "[mcp_servers.shop]\rcommand = \"x\"\r",
		"copied.toml": "```toml\n[mcp_servers.shop]\ncommand =\u00a0\"x\"\n```",
	}) {
		require.Equal(t, map[string]int{"connector": 1}, importPath(tooltest.New(t), writeFiles(t, t.TempDir(), files{name: content}), name).Added, name)
	}
}

func TestAnExportIsReadWithAnyLineEnds(t *testing.T) {
	b := tooltest.New(t)
	tooltest.Owner(b, transfer.Import, transfer.ImportInput{Text: "Prefers tea\nLives by the sea"})
	for _, end := range []string{"\r\n", "\r"} {
		saved := export(t, b)
		for name, content := range saved {
			saved[name] = strings.ReplaceAll(content, "\n", end)
		}
		other := tooltest.New(t)
		require.Empty(t, importPath(other, writeFiles(t, t.TempDir(), saved)).Skipped)
		require.ElementsMatch(t, facts(b), facts(other))
	}
}

func TestASkillWithMixedLineEndsGainsNoBlankLine(t *testing.T) {
	b := tooltest.New(t)
	importPath(b, writeFiles(t, t.TempDir(), files{"review/SKILL.md": "---\r\nname: review\r\ndescription: Reviews\r\n---\r\n\nRead it."}))
	require.Contains(t, export(t, b)["skills/review/SKILL.md"], "---\n\nRead it.")
}
