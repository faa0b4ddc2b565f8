package markdown

import (
	"iter"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"

	"bureau/app"
	"bureau/app/text"
)

// The codes of a row that cannot be added.
const (
	CodeTableNotFound  app.Code = "table_not_found"
	CodeTableAmbiguous app.Code = "table_ambiguous"
	CodeColumnMismatch app.Code = "table_column_mismatch"
)

var delimiterRow = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*\|?\z`)
})

type table struct {
	columns []string
	// indent is what stands before each row of a table in a quote or a list.
	indent string
	// end is just past the last row's line.
	end int
}

// AppendRow returns the splice that adds a row to a table in the section at an
// address. number picks among several tables, counting from 1.
func (d Document) AppendRow(address Address, number int, cells []string) (text.Splice, error) {
	from, to, err := d.Span(address)
	if err != nil {
		return text.Splice{}, err
	}
	t, err := pickTable(tablesIn(d.Content[from:to]), number)
	if err != nil {
		return text.Splice{}, err
	}
	if len(cells) != len(t.columns) {
		return text.Splice{}, app.Fail(CodeColumnMismatch, "The table has %d columns, and %d values were sent.", len(t.columns), len(cells)).
			Next("Send one value for each of: %s.", text.Preview(strings.Join(t.columns, ", "), mostCandidates*candidateChars))
	}
	escaper := strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n", "<br>", "\r", "<br>")
	row := t.indent + "|"
	for _, cell := range cells {
		row += " " + escaper.Replace(cell) + " |"
	}
	at := from + t.end
	if text.EndsLine(d.Content[:at]) {
		row += "\n"
	} else {
		row = "\n" + row
	}
	return text.Splice{Start: at, End: at, Text: text.Fit(d.Content, at-1, row)}, nil
}

func pickTable(tables []table, number int) (table, error) {
	switch {
	case len(tables) == 0:
		return table{}, app.Fail(CodeTableNotFound, "There is no table there.").Next("Pass the heading of the section that holds the table.")
	case number > len(tables):
		return table{}, app.Fail(CodeTableNotFound, "There are %d tables there, so none is number %d.", len(tables), number).
			Next("Pass a table_index from 1 to %d.", len(tables))
	case number == 0 && len(tables) > 1:
		return table{}, app.Fail(CodeTableAmbiguous, "There are %d tables there.", len(tables)).With("count", len(tables)).
			Next("Pass the heading above the table, or a table_index from 1 to %d.", len(tables))
	default:
		return tables[max(number, 1)-1], nil
	}
}

// tablesIn finds the paragraphs in which a row of dashes follows a row with as many cells.
func tablesIn(content string) (tables []table) {
	for paragraph := range paragraphsIn(content) {
		lines := paragraph.Source()
		for i := 1; i < len(lines); i++ {
			row := strings.Trim(content[lines[i].Start:lines[i].Stop], space)
			if !strings.Contains(row, "|") || !delimiterRow().MatchString(row) {
				continue
			}
			if columns := cellsOf(content[lines[i-1].Start:lines[i-1].Stop]); len(columns) == len(cellsOf(row)) {
				indent := content[text.StartOfLine(content, lines[i].Start):lines[i].Start]
				tables = append(tables, table{columns, indent, text.EndOfLine(content, lines[len(lines)-1].Start)})
			}
			break
		}
	}
	return tables
}

func cellsOf(row string) []string {
	row = strings.ReplaceAll(strings.Trim(row, space), `\|`, "¦")
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

func paragraphsIn(content string) iter.Seq[*ast.Paragraph] {
	return func(yield func(*ast.Paragraph) bool) {
		_ = ast.Walk(parse(content), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			paragraph, ok := node.(*ast.Paragraph)
			switch {
			case !ok || !entering || len(paragraph.Source()) == 0:
				return ast.WalkContinue, nil
			case yield(paragraph):
				return ast.WalkSkipChildren, nil
			default:
				return ast.WalkStop, nil
			}
		})
	}
}
