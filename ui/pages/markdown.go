package pages

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"

	"bureau/app/docs/markdown"
	"bureau/app/text"
)

// Fewer headings than this need no contents.
const fewestContents = 3

// A heading is an entry in the contents.
type heading struct {
	ID, Text string
	// Depth is 0 or 1.
	Depth int
}

// showMarkdown renders GitHub's Markdown, without the front matter.
func (p *page) showMarkdown(content string) error {
	source := []byte(text.WithoutLoneCR(content[markdown.BodyStart(content):]))
	document := markdown.NewParser(
		[]parser.HeadingOption{parser.WithAutoHeadingID()}, parser.WithIDGenerator(anchors{}),
		parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser()),
	).Parse(source)
	p.listContents(document, source)

	var body strings.Builder
	err := html.New(
		html.WithExtensions(extension.NewGFMHTMLRenderer(), extension.NewFootnoteHTMLRenderer(), overrides{p}),
	).Render(&body, source, document)
	p.Body = template.HTML(body.String())
	return err
}

// anchors names headings as GitHub does, so that authors' own links to them work.
type anchors struct{}

func (anchors) Generate(words []byte, _ ast.NodeKind) []byte {
	return []byte(cmp.Or(strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(string(words))), "section"))
}

// listContents lists the two highest levels of heading below the title.
func (p *page) listContents(document ast.Node, source []byte) {
	var headings []*ast.Heading
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if h, ok := node.(*ast.Heading); ok && h.Level == 1 && node == document.FirstChild() {
			p.HasTitle = true
		} else if ok {
			headings = append(headings, h)
		}
	}
	if len(headings) < fewestContents {
		return
	}
	top := slices.MinFunc(headings, func(a, b *ast.Heading) int { return a.Level - b.Level }).Level
	for _, h := range headings {
		if id, ok := h.Attribute("id"); ok && h.Level-top <= 1 {
			p.Contents = append(p.Contents, heading{id.Value(source), plainText(h, source), h.Level - top})
		}
	}
}

func plainText(root ast.Node, source []byte) string {
	var words strings.Builder
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if text, ok := node.(*ast.Text); ok && entering {
			words.WriteString(text.Value.Value(source))
		} else if code, ok := node.(*ast.CodeSpan); ok && entering {
			words.WriteString(code.Value.Value(source))
		}
		return ast.WalkContinue, nil
	})
	return words.String()
}

// overrides renders the nodes that a page treats in a way of its own.
type overrides struct{ page *page }

func (o overrides) RendererOptions(*html.Config) []html.Option {
	return []html.Option{html.WithNodeRenderers(map[ast.NodeKind]html.NodeRenderer{
		ast.KindCodeBlock: whole(func(block *ast.CodeBlock, source []byte) string {
			language, _ := block.Language(source)
			return o.page.code(strings.ToLower(language), block.Value.Str(source))
		}),
		ast.KindImage:     whole(image),
		ast.KindRawHTML:   whole(func(tag *ast.RawHTML, source []byte) string { return harmless(tag.Value.Str(source)) }),
		ast.KindHTMLBlock: whole(func(block *ast.HTMLBlock, source []byte) string { return harmless(block.Value.Str(source)) }),
	})}
}

// whole adapts a function that renders a node with all that is in it.
func whole[N ast.Node](render func(node N, source []byte) string) html.NodeRenderer {
	return html.NodeRendererFunc(func(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		_, err := io.WriteString(w, render(node.(N), source))
		return ast.WalkSkipChildren, err
	})
}

// image shows a picture that is in the text itself. Any other would be a
// request, so it becomes a link for the reader to follow or not.
func image(picture *ast.Image, source []byte) string {
	address := picture.Destination.Value(source)
	label := escape(cmp.Or(plainText(picture, source), "image"))
	switch lower := strings.ToLower(address); {
	case strings.HasPrefix(lower, "data:image/"):
		return fmt.Sprintf(`<img src="%s" alt="%s">`, escape(address), label)
	case (strings.HasPrefix(lower, "https://") || strings.HasPrefix(lower, "http://")) && picture.Parent().Kind() != ast.KindLink:
		return fmt.Sprintf(`<a href="%s">[Image: %s]</a>`, escape(address), label)
	default:
		return fmt.Sprintf(`<span class="note">[Image: %s]</span>`, label)
	}
}

var commentOrPlainTag = sync.OnceValue(func() *regexp.Regexp {
	const tags = "b|br|code|del|details|div|em|hr|i|ins|kbd|li|mark|ol|p|s|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul"
	return regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|<(/?(?:` + tags + `))(?:\s[^<>]*)?/?>`)
})

// harmless keeps the tags that only format, without their attributes, and
// drops comments. All other HTML is shown as the text that it is.
func harmless(markup string) string {
	var kept strings.Builder
	end := 0
	for _, match := range commentOrPlainTag().FindAllStringSubmatchIndex(markup, -1) {
		kept.WriteString(strings.ReplaceAll(markup[end:match[0]], "<", "&lt;"))
		if match[2] >= 0 {
			kept.WriteString("<" + markup[match[2]:match[3]] + ">")
		}
		end = match[1]
	}
	return kept.String() + strings.ReplaceAll(markup[end:], "<", "&lt;")
}
