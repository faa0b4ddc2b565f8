package skills

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"bureau/app"
	"bureau/app/text"
)

// A File is a skill as a SKILL.md file holds it.
type File struct {
	Name, Title, Description string
	Tags                     []string
	Body                     string
	// Extra is the rest of the front matter, such as license or allowed-tools.
	Extra map[string]any
}

// Parse reads a SKILL.md file, with any line ends. Without front matter it is
// all body. A colon left unquoted in a value, as other tools allow, is forgiven,
// and so are the no-break spaces of text copied from a web page.
func Parse(content string) (File, error) {
	header, body, ok := cutFrontMatter(content)
	if !ok {
		return File{Body: body}, nil
	}
	var fields map[string]any
	if err := yaml.Unmarshal([]byte(header), &fields); err != nil {
		if fields = nil; yaml.Unmarshal([]byte(quoteValues(strings.ReplaceAll(header, "\u00a0", " "))), &fields) != nil {
			return File{}, app.Invalid("The front matter is not valid: %v.", err).Next("Correct the lines between the two --- marks.")
		}
	}
	metadata, _ := fields["metadata"].(map[string]any)
	file := File{
		Name:        take(fields, "name"),
		Description: take(fields, "description"),
		Title:       cmp.Or(take(metadata, "title"), take(fields, "title")),
		Tags:        cleanTags(strings.Split(take(metadata, "tags")+","+take(fields, "tags"), ",")),
		Body:        body,
		Extra:       fields,
	}
	if metadata != nil && len(metadata) == 0 {
		delete(fields, "metadata")
	}
	return file, nil
}

// cutFrontMatter splits a file at its closing --- line and the blank line after it.
func cutFrontMatter(content string) (header, body string, ok bool) {
	content = strings.TrimPrefix(content, "\ufeff")
	if strings.HasPrefix(content, "---\r") && !strings.Contains(content, "\n") {
		content = strings.ReplaceAll(content, "\r", "\n")
	}
	first, rest, _ := strings.Cut(content, "\n")
	if !isRule(first) {
		return "", content, false
	}
	offset := 0
	for line := range strings.Lines(rest) {
		if isRule(line) {
			return rest[:offset], withoutBlankLine(rest[offset+len(line):]), true
		}
		offset += len(line)
	}
	return "", content, false
}

func isRule(line string) bool { return strings.TrimRight(line, " \t\r\n") == "---" }

// quoteValues quotes the plain top-level values that hold a colon.
func quoteValues(header string) string {
	var quoted strings.Builder
	for line := range strings.Lines(header) {
		key, value, _ := strings.Cut(line, ": ")
		value = strings.TrimSpace(value)
		if strings.Contains(value, ":") && !strings.ContainsAny(key, " \t") && !strings.ContainsAny(value[:1], `"'[{|>`) {
			line = fmt.Sprintf("%s: %q\n", key, value)
		}
		quoted.WriteString(line)
	}
	return quoted.String()
}

// take removes a field and returns it as text; a list is joined by commas.
func take(fields map[string]any, name string) string {
	value := fields[name]
	delete(fields, name)
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	return oneLine(strings.Join(words, ", "))
}

func oneLine(words string) string { return strings.Join(strings.Fields(words), " ") }

func cleanTags(given []string) (tags []string) {
	for tag := range strings.SplitSeq(strings.Join(given, ","), ",") {
		if tag = oneLine(tag); tag != "" && !hasTag(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func hasTag(tags []string, wanted string) bool {
	return slices.ContainsFunc(tags, func(tag string) bool { return strings.EqualFold(tag, wanted) })
}

// String writes the file so that Parse gives it back. The title and tags go
// under metadata, the one place where the format allows fields of our own.
func (f File) String() string {
	extra, metadata := map[string]any{}, map[string]any{}
	maps.Copy(extra, f.Extra)
	kept, _ := extra["metadata"].(map[string]any)
	maps.Copy(metadata, kept)
	if f.Title != "" && f.Title != f.Name {
		metadata["title"] = f.Title
	}
	if len(f.Tags) > 0 {
		metadata["tags"] = strings.Join(f.Tags, ", ")
	}
	if len(metadata) > 0 {
		extra["metadata"] = metadata
	}
	return withFrontMatter(struct {
		Name        string         `yaml:"name"`
		Description string         `yaml:"description"`
		Extra       map[string]any `yaml:",inline"`
	}{f.Name, f.Description, extra}, f.Body)
}

func withFrontMatter(fields any, body string) string {
	var file strings.Builder
	file.WriteString("---\n")
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	// The fields are text, or came from YAML, so they can be written as YAML.
	_ = encoder.Encode(fields)
	_ = encoder.Close()
	return file.String() + "---\n\n" + body
}

// The forms in which a skill can be had, besides its bare body.
const (
	FormatSkillMD  = "skill-md"
	FormatAgentsMD = "agents-md"
	FormatCursor   = "cursor-mdc"
)

// As returns the skill in a format, and the path at which tools look for it.
// A body that is itself a SKILL.md file does not get a second front matter.
func (f File) As(format string, autoLoad bool) (content, path string) {
	if inner, err := Parse(f.Body); err == nil && inner.Name+inner.Description != "" {
		f.Body, f.Extra = inner.Body, inner.Extra
	}
	f.Name = text.Slug(f.Name)
	switch format {
	case FormatAgentsMD:
		return fmt.Sprintf("## %s\n\n%s\n\n%s", cmp.Or(f.Title, f.Name), f.Description, f.Body), "AGENTS.md"
	case FormatCursor:
		return withFrontMatter(struct {
			Description string `yaml:"description"`
			AlwaysApply bool   `yaml:"alwaysApply"`
		}{f.Description, autoLoad}, f.Body), ".cursor/rules/" + f.Name + ".mdc"
	default:
		return f.String(), f.Name + "/SKILL.md"
	}
}

func withoutBlankLine(body string) string {
	if end := text.EndOfLine(body, 0); strings.Trim(body[:end], "\r\n") == "" {
		return body[end:]
	}
	return body
}
