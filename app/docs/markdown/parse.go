// Package markdown knows the structure of a Markdown document: its headings,
// sections, tables and checklists, and the splices that change them.
package markdown

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	source "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"bureau/app/text"
)

const (
	bom = "\ufeff"
	// Quotes and lists nested deeper than this are read as plain text, which bounds
	// the parser's work and the stack of whatever walks its tree.
	deepestNesting = 64
	// Front matter that is not closed within this many bytes is not front matter.
	longestFrontMatter = 64 << 10
)

// The priorities are goldmark's own, among which its extensions place themselves.
func blockParsers(headings ...parser.HeadingOption) []parser.Option {
	return []parser.Option{
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(headings...), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized[parser.BlockParser](shallow{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(headings...), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized[parser.BlockParser](shallow{parser.NewBlockquoteParser()}, 800),
			util.Prioritized(parser.NewHTMLBlockParser(), 900),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 100)),
	}
}

func inlineParsers() parser.Option {
	return parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 100),
		util.Prioritized(parser.NewLinkParser(), 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300),
		util.Prioritized(parser.NewRawHTMLParser(), 400),
		util.Prioritized(parser.NewEmphasisParser(), 500),
	)
}

// NewParser returns a whole parser, for showing a text, whose nesting is bounded as an outline's is.
func NewParser(headings []parser.HeadingOption, more ...parser.Option) parser.Parser {
	return parser.New(append(append(blockParsers(headings...), inlineParsers()), more...)...)
}

// blocks parses block structure alone, which is several times faster than the whole.
var blocks = sync.OnceValue(func() parser.Parser { return parser.New(blockParsers()...) })

// inlines parses the text of one heading.
var inlines = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)), inlineParsers())
})

type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader source.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) >= deepestNesting {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

func parse(content string) ast.Node {
	return blocks().Parse(util.StringToReadOnlyBytes(text.WithoutLoneCR(content)))
}

// headingsIn returns the headings of content[from:to] that are outside quotes
// and lists. from must be a place where no block is open.
func headingsIn(content string, from, to int) (headings []Heading) {
	content = content[from:to]
	for node := range parse(content).Children() {
		heading, ok := node.(*ast.Heading)
		if !ok {
			continue
		}
		var lines []string
		end := text.EndOfLine(content, heading.Pos())
		for _, line := range heading.Source() {
			lines, end = append(lines, strings.TrimSpace(content[line.Start:line.Stop])), text.EndOfLine(content, line.Start)
		}
		if heading.HeadingKind == ast.HeadingKindSetext {
			end = text.EndOfLine(content, end)
		}
		headings = append(headings, Heading{
			Level: heading.Level, Start: from + text.StartOfLine(content, heading.Pos()), Body: from + end, Text: plain(strings.Join(lines, "\n")),
		})
	}
	return headings
}

// plain renders inline Markdown as text. The result shares no memory with its
// source, so an outline does not keep an old version of a document alive.
func plain(inline string) string {
	if !strings.ContainsAny(inline, "*_`[<\\&") {
		return strings.Clone(inline)
	}
	var text strings.Builder
	src := []byte(inline)
	_ = ast.Walk(inlines().Parse(src), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			text.WriteString(ownText(node, src))
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(text.String())
}

func ownText(node ast.Node, src []byte) string {
	switch node := node.(type) {
	case *ast.Text:
		if node.SoftLineBreak() || node.HardLineBreak() {
			return node.Value.Value(src) + "\n"
		}
		return node.Value.Value(src)
	case *ast.CodeSpan:
		return node.Value.Value(src)
	case *ast.AutoLink:
		return node.Label.Value(src)
	default:
		return ""
	}
}

// A rule above a heading also starts with "---", so front matter must go on with a key.
var frontMatterOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(?:---[ \t]*\r?\n(?:#.*\n)*\s*["']?[\pL\pN_$][^\n:]*:\s|\+\+\+[ \t]*\r?\n)`)
})

// BodyStart is where a document starts after its byte order mark and front matter.
func BodyStart(content string) int {
	start := len(content) - len(strings.TrimPrefix(content, bom))
	head := content[start:min(len(content), longestFrontMatter)]
	if !strings.HasPrefix(head, "---") && !strings.HasPrefix(head, "+++") || !frontMatterOpening().MatchString(text.WithoutLoneCR(head)) {
		return start
	}
	for end := text.EndOfLine(content, start); end < start+len(head); {
		line := strings.TrimRight(content[end:text.EndOfLine(content, end)], " \t\r\n")
		if end = text.EndOfLine(content, end); line == head[:3] || line == "..." {
			return end
		}
	}
	return start
}
