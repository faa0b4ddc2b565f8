package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"bureau/app"
	"bureau/app/broker"
	"bureau/app/projects"
	"bureau/store"
)

// serverLists are where the clients keep their servers, and where an export keeps its REST APIs.
var serverLists = []string{"mcpServers", "servers", "mcp_servers", "mcp.servers", apisKey}

const tomlServers = "[mcp_servers"

// listsServers keeps pasted settings, and the keys in them, from being taken for facts.
func listsServers(content string) bool {
	return strings.Contains(content, tomlServers) || strings.Contains(content, `"mcpServers"`)
}

// A serverList is the servers of a file that share a project.
type serverList struct {
	// file is "" for pasted text, and workspace "" unless the list belongs to a folder.
	file, workspace string
	// project is a key; Claude Code's file and an export have lists for several.
	project string
}

// readServers imports a client's MCP servers as connectors. It starts and
// contacts none, and their tools are off.
func (im *importer) readServers(name, file, content string) error {
	isTOML := strings.EqualFold(filepath.Ext(file), ".toml") || strings.Contains(content, tomlServers)
	root, err := parseSettings(content, isTOML)
	if err != nil {
		// Only now, since a no-break space inside a value of a sound file is meant.
		root, err = parseSettings(strings.Join(unfencedLines(content), "\n"), isTOML)
	}
	if err != nil {
		return app.Invalid("%s cannot be read: %v.", name, err).Next("Mend it there, then import it again.")
	}
	found, err := im.readServerList(serverList{file: file, workspace: workspaceOf(file)}, root)
	for key, settings := range members(root.Get("projects")) {
		list := serverList{file: file, project: key}
		if slashed := strings.ReplaceAll(key, `\`, "/"); strings.Contains(slashed, "/") {
			list.workspace, list.project = key, path.Base(slashed)
		}
		more, failure := im.readServerList(list, settings)
		found, err = found+more, cmp.Or(err, failure)
	}
	if found == 0 {
		return app.Invalid("%s has no MCP servers, and is in no other format that Bureau imports.", name).
			Next(`Servers are listed under "mcpServers", "servers" or [mcp_servers].`)
	}
	return err
}

// readExportedServers imports the connectors of an export, if it has any.
func (im *importer) readExportedServers(root string) error {
	file := filepath.Join(root, serversFile)
	content, err := readTextFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = im.readServers(serversFile, file, content)
	}
	if err != nil {
		im.skip(serversFile, reasonOf(err))
	}
	return im.call.Err()
}

func parseSettings(content string, isTOML bool) (gjson.Result, error) {
	if !isTOML {
		// A comment on the last line needs a line end.
		plain, err := hujson.Standardize([]byte(content + "\n"))
		return gjson.ParseBytes(plain), err
	}
	var settings map[string]any
	if err := toml.Unmarshal([]byte(content), &settings); err != nil {
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := fault.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return gjson.Result{}, err
	}
	plain, err := app.Marshal(settings)
	return gjson.ParseBytes(plain), err
}

// members yields an object's members by name. Of two with one name the last counts, as in the clients.
func members(object gjson.Result) iter.Seq2[string, gjson.Result] {
	all := map[string]gjson.Result{}
	if object.IsObject() {
		object.ForEach(func(name, value gjson.Result) bool {
			all[name.Str] = value
			return true
		})
	}
	return func(yield func(string, gjson.Result) bool) {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			if !yield(name, all[name]) {
				return
			}
		}
	}
}

// workspaceOf is the folder that a project's own list of servers is for.
func workspaceOf(file string) string {
	folder := filepath.Dir(file)
	if slices.Contains([]string{".vscode", ".cursor", ".gemini", ".codex"}, filepath.Base(folder)) {
		folder = filepath.Dir(folder)
	} else if filepath.Base(file) != ".mcp.json" {
		return ""
	}
	if home, _ := os.UserHomeDir(); folder == home {
		return ""
	}
	return folder
}

func (im *importer) readServerList(list serverList, settings gjson.Result) (found int, err error) {
	for _, key := range serverLists {
		for name, fields := range members(settings.Get(key)) {
			found++
			entry := serverEntry{serverList: list, name: name, fields: maps.Collect(members(fields))}
			if err := im.addServer(&entry); err != nil {
				return found, err
			}
		}
	}
	return found, nil
}

func (im *importer) addServer(entry *serverEntry) error {
	label := strings.TrimPrefix(entry.project+"/"+entry.name, "/")
	in, err := entry.read()
	var draft broker.Draft
	if err == nil {
		draft, err = in.Prepare(im.call)
	}
	if err != nil {
		im.skip(label, strings.TrimSpace(reasonOf(err)+" "+app.AsError(err).NextStep))
		return nil
	}
	for _, left := range entry.leftOut {
		im.skip(label+": "+left.Source, left.Reason)
	}
	return im.add(item{
		kind: "connector", label: label, place: digestOf("server", entry.file, label), digest: digestOf(entry.project, draft.Digest()),
		local: func(tx *app.Tx, id app.ID) (string, bool) {
			c, exists := store.Connectors.Find(tx.Store, id)
			setup, _ := app.Marshal(c.Config) // it holds only text
			return digestOf(string(c.Project), c.Name, string(setup)), exists
		},
		write: func(tx *app.Tx, target app.ID) (app.ID, error) {
			return im.writeServer(tx, draft, entry.project, target)
		},
	})
}

func (im *importer) writeServer(tx *app.Tx, draft broker.Draft, projectKey string, target app.ID) (app.ID, error) {
	if draft.ID, draft.Project = target, string(im.project); draft.Project == "" && projectKey != "" {
		project, _, err := projects.Adopt(tx, projectKey)
		if err != nil {
			return "", err
		}
		draft.Project = string(project.ID)
	}
	if namesake, same := draft.Namesake(tx); target == "" && same {
		return namesake, errHeld
	} else if target == "" && namesake != "" {
		return "", errDiffers
	}
	c, err := draft.Write(tx)
	return c.ID, err
}
