package transfer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// parseJSON allows the comments and trailing commas of a file edited by hand.
func parseJSON(content string) (value gjson.Result, ok bool) {
	plain, err := hujson.Standardize([]byte(content + "\n"))
	return gjson.ParseBytes(plain), err == nil
}

// isGraph recognises the knowledge graph of @modelcontextprotocol/server-memory.
func isGraph(content string) bool {
	// Before it may come a comment, or the fence of a pasted block.
	start := strings.IndexByte(content, '{')
	if start < 0 {
		return false
	}
	first := gjson.Parse(content[start:])
	kind := first.Get("type").Str
	return kind == "entity" || kind == "relation" || first.Get("entities").IsArray()
}

// unfencedLines empties the lines of a pasted block's fence, so the others keep their numbers.
func unfencedLines(content string) []string {
	lines := splitLines(content)
	for i, line := range lines {
		if strings.HasPrefix(line, "```") {
			lines[i] = ""
		}
	}
	return lines
}

// readGraph imports that graph: an object on each line, or one document.
func (im *importer) readGraph(name, content string) error {
	lines := unfencedLines(content)
	whole, ok := parseJSON(strings.Join(lines, "\n"))
	if !ok {
		return im.readGraphLines(name, lines)
	}
	nodes := whole.Array()
	if whole.Get("entities").IsArray() {
		nodes = slices.Concat(whole.Get("entities").Array(), whole.Get("relations").Array())
	}
	im.total = len(nodes)
	for i, node := range nodes {
		im.done = i + 1
		if err := im.readNode(fmt.Sprintf("%s, item %d", name, i+1), node); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) readGraphLines(name string, lines []string) error {
	im.total = len(lines)
	for i, line := range lines {
		im.done = i + 1
		label := fmt.Sprintf("%s, line %d", name, i+1)
		if node, ok := parseJSON(line); ok {
			if err := im.readNode(label, node); err != nil {
				return err
			}
		} else if strings.TrimSpace(line) != "" {
			im.skip(label, "It is not valid JSON.")
		}
	}
	return nil
}

// readNode makes facts that stand alone, so each has the entity's name in it.
func (im *importer) readNode(label string, node gjson.Result) error {
	var facts []string
	name, from, to := node.Get("name").String(), node.Get("from").String(), node.Get("to").String()
	switch {
	case from != "" && to != "":
		facts = []string{relation(from, node.Get("relationType").String(), to)}
	case name != "":
		if kind := node.Get("entityType").String(); kind != "" {
			name = fmt.Sprintf("%s (%s)", name, kind)
		}
		for _, observation := range node.Get("observations").Array() {
			facts = append(facts, name+": "+observation.String())
		}
		if len(facts) == 0 {
			facts = []string{name}
		}
	default:
		im.skip(label, "It is neither an entity with a name nor a relation.")
	}
	for _, fact := range facts {
		if err := im.addFact(label, fact, time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

func relation(from, kind, to string) string {
	return strings.Join(strings.Fields(from+" "+strings.ReplaceAll(kind, "_", " ")+" "+to), " ")
}
