package transfer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bureau/app"
	"bureau/app/broker"
	"bureau/app/outbound/outboundtest"
	"bureau/app/transfer"
	"bureau/app/vault"
	"bureau/app/vault/vaulttest"
	"bureau/tools/tooltest"
)

func withVault(t *testing.T) *tooltest.Bureau {
	return tooltest.New(t, new(vaulttest.Keyring).Wire, outboundtest.New(t).Wire)
}

func connector(b *tooltest.Bureau, name string) broker.Detail {
	b.T.Helper()
	return tooltest.Owner(b, broker.Get, broker.Ref{Connector: name})
}

func secret(b *tooltest.Bureau, name string) string {
	b.T.Helper()
	_, value, err := vault.Lookup(b.T.Context(), b.App, name)
	require.NoError(b.T, err)
	return value
}

func TestEveryClientsListGivesTheSameConnectors(t *testing.T) {
	const local = `"notes": {"command": "notes", "args": ["--port", 81], "env": {"API_KEY": "pa$SW0RD-x", "DEBUG": true}}, "bureau": {"command": "/opt/bureau", "args": ["mcp"]}`
	const hosted = `"https://shop.test/mcp", "headers": {"Authorization": "Bearer shop-token"}}`
	for name, content := range (files{
		"claude_desktop_config.json": "\ufeff{\r\n\"mcpServers\": {" + local + `, "shop": {"type": "http", "url": ` + hosted + "}}\r\n",
		"mcp.jsonc":                  "// Mine\n{\"inputs\": [], \"servers\": {" + local + `, /* hosted */ "shop": {"url": ` + hosted + ",},} // end",
		"vscode-settings.json":       `{"editor.fontSize": 12, "mcp": {"servers": {` + local + `, "shop": {"url": ` + hosted + "}}}",
		"gemini-settings.json":       `{"mcpServers": {` + local + `, "shop": {"httpUrl": ` + hosted + "}}",
		"CONFIG.TOML": "model = 'x'\r\n[mcp_servers.notes]\r\ncommand = 'notes'\r\nargs = ['--port', '81']\r\nenv = { API_KEY = 'pa$SW0RD-x', DEBUG = 'true' }\r\n" +
			"[mcp_servers.bureau]\ncommand = 'bureau'\nargs = ['mcp']\n[mcp_servers.shop]\nurl = 'https://shop.test/mcp'\nhttp_headers.Authorization = 'Bearer shop-token'\n",
	}) {
		b := withVault(t)
		report := importPath(b, writeFiles(t, t.TempDir(), files{name: content}), name)
		require.Equal(t, map[string]int{"connector": 2}, report.Added, name)
		require.Equal(t, []string{"bureau"}, sources(report.Skipped), name)
		notes := connector(b, "notes")
		require.Equal(t, broker.Config{Command: "notes", Args: []string{"--port", "81"}, Env: map[string]string{"API_KEY": "__BUREAU_SECRET_NOTES_API_KEY__", "DEBUG": "true"}}, notes.Config, name)
		require.Equal(t, broker.Unchecked, notes.State, "an import starts nothing")
		require.Equal(t, "Bearer __BUREAU_SECRET_SHOP_TOKEN__", connector(b, "shop").Config.Headers["Authorization"])
		require.Equal(t, []string{"pa$SW0RD-x", "shop-token"}, []string{secret(b, "NOTES_API_KEY"), secret(b, "SHOP_TOKEN")})
	}
}

func TestWhatAServerListLeavesOutIsNamed(t *testing.T) {
	b := withVault(t)
	folder := writeFiles(t, t.TempDir(), files{".env": "# Local\r\nexport DB_PASSWORD='from the file'\r\n", ".vscode/mcp.json": `{"servers": {
		"code":    {"command": "./bin/code", "args": ["${workspaceFolder}/src", "$REGION"], "envFile": "${workspaceFolder}/.env", "autoApprove": ["push"], "alwaysAllow": [],
		            "env": {"TOKEN": "${env:CODE_TOKEN}", "KEY": "${input:api-key}", "LEVEL": "${LEVEL:-info}"}},
		"script":  {"command": "sh", "args": ["-c", "exec serve $PATH"], "disabled": true},
		"line":    {"command": "npx -y 'my server'"},
		"nowhere": {"url": "${BASE}/mcp"},
		"empty":   {},
		"wrong":   {"command": "x", "args": "a b"}}}`})
	report := importPath(b, folder, ".vscode/mcp.json")
	require.Equal(t, []string{
		"code: $REGION", "code: ${input:api-key}", "code: ${LEVEL:-info}", "code: ${env:CODE_TOKEN}", "code: autoApprove", "empty", "nowhere", "wrong",
	}, sources(report.Skipped))
	require.Contains(t, report.Skipped[3].Reason, "bureau secrets set CODE_TOKEN")

	code := connector(b, "code")
	require.Equal(t, []string{filepath.Join(folder, "bin/code"), folder + "/src", folder, "info"}, []string{code.Config.Command, code.Config.Args[0], code.Config.Folder, code.Config.Env["LEVEL"]})
	require.Equal(t, []string{"CODE_API_KEY", "CODE_TOKEN", "REGION"}, code.MissingSecrets)
	require.Equal(t, "from the file", secret(b, "CODE_DB_PASSWORD"))
	require.Equal(t, "sh -c 'exec serve $PATH'", broker.Summary(connector(b, "script").Config))
	require.Equal(t, broker.TurnedOff, connector(b, "script").State)
	require.Equal(t, []string{"-y", "my server"}, connector(b, "line").Config.Args)

	for content, reason := range (files{`{"theme": "dark"}`: "has no MCP servers", "{\n\"mcpServers\": {": "line", "```\n{\"mcpServers\": {}}\n```": "has no MCP servers", "[mcp_servers.a]\nTOKEN = x": "line 2"}) {
		_, err := tooltest.TryOwner(b, transfer.Import, transfer.ImportInput{Text: content})
		require.ErrorContains(t, err, reason)
	}
}

func TestASecondImportOfServersBringsOnlyWhatChanged(t *testing.T) {
	b, folder := withVault(t), t.TempDir()
	list := `{"mcpServers": {"a": {"command": "a", "env": {"TOKEN": "value-v1"}}, "b": {"command": "b-v1"}, "c": {"command": "c"}},
		"projects": {"C:\\Work\\shop": {"mcpServers": {"c": {"url": "https://shop.test/"}}}, "/home/me/idle": {"mcpServers": {}}}}`
	again := func(name string) transfer.Report {
		return importPath(b, writeFiles(t, folder, files{name: list}), name)
	}
	require.Equal(t, 4, again("claude.json").Added["connector"])
	require.Equal(t, []string{"hq", "shop"}, b.Assistant("Reader").Call("list_projects", nil).Fields("items.#.slug"))
	require.Equal(t, 4, again("claude.json").Unchanged)
	require.Equal(t, 4, again("copy.json").Unchanged)

	tooltest.Owner(b, broker.Save, broker.SaveInput{ID: connector(b, "b").ID, Name: "b", Kind: broker.Local, Config: broker.Config{Command: "mine"}})
	list = strings.ReplaceAll(list, "v1", "v2")
	report := again("claude.json")
	require.Equal(t, []any{1, 2, []string{"b"}}, []any{report.Updated["connector"], report.Unchanged, sources(report.Conflicts)})
	require.Equal(t, "value-v2", secret(b, broker.SecretsIn(connector(b, "a").Config)[0]))
	require.Len(t, tooltest.Owner(b, vault.List, app.Page{}).Items, 1)
	require.Equal(t, "mine", connector(b, "b").Config.Command)
}

func TestAServersSecretIsNotImportedWithoutAVault(t *testing.T) {
	b := tooltest.New(t)
	in := transfer.ImportInput{Text: `{"mcpServers": {"keyed": {"command": "a", "env": {"TOKEN": "plain-value"}}, "open": {"command": "b"}}}`}
	report := tooltest.Owner(b, transfer.Import, in)
	require.Equal(t, []string{"keyed"}, sources(report.Skipped))
	require.Contains(t, report.Skipped[0].Reason, "passphrase")
	tooltest.Owner(b, vault.SetPassphrase, vault.PassphraseInput{Passphrase: "correct horse"})
	report = tooltest.Owner(b, transfer.Import, in)
	require.Equal(t, []int{1, 1}, []int{report.Added["connector"], report.Unchanged})
}

func TestExportedServersHoldNoSecretAndComeBackTheSame(t *testing.T) {
	first, second := withVault(t), withVault(t)
	first.Project("shop")
	for _, in := range []broker.SaveInput{
		{Name: "My Notes", Kind: broker.Local, TimeoutSeconds: 90, Config: broker.Config{Command: "notes", Args: []string{"--token", "planted-1"}, Env: map[string]string{"KEY": "planted-2"}}},
		{Name: "script", Kind: broker.Local, On: new(false), Config: broker.Config{Command: "sh", Args: []string{"-c", "serve postgres://me:planted-3@db/$NAME"}}},
		{Name: "orders", Kind: broker.Hosted, Project: "shop", Key: "planted-4", Config: broker.Config{URL: "https://shop.test/sse?key=planted-5", Transport: "sse"}},
		{Name: "stock", Kind: broker.API, Key: "planted-6", Config: broker.Config{BaseURL: "https://api.test/v1", Auth: broker.KeyPlace{Placement: "query", Name: "key"}}},
	} {
		tooltest.Owner(first, broker.Save, in)
	}
	folder := exportFolder(t, first)
	written, err := os.ReadFile(filepath.Join(folder, "mcp-servers.json"))
	require.NoError(t, err)
	require.NotContains(t, string(written), "planted")
	require.Contains(t, string(written), `"KEY": "${MY_NOTES_KEY}"`)

	require.Equal(t, 4, importPath(second, folder).Added["connector"])
	require.Equal(t, export(t, first), export(t, second))
	for _, name := range []string{"my-notes", "script", "orders", "stock"} {
		require.Equal(t, connector(first, name).Config, connector(second, name).Config)
	}
	require.Equal(t, []string{"MY_NOTES_KEY", "MY_NOTES_TOKEN"}, connector(second, "my-notes").MissingSecrets)
	back := importPath(first, folder)
	require.Empty(t, back.Added)
	require.Empty(t, back.Conflicts)
}
