package broker_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bureau/app"
	"bureau/app/activity"
	"bureau/app/broker"
	"bureau/app/broker/brokertest"
	"bureau/app/transfer"
	"bureau/app/vault"
	"bureau/tools/tooltest"
)

// Every spelling of planted that escapes its punctuation still holds mark.
const (
	mark    = "Zq7plantedXk"
	planted = mark + `+/"4&2`
)

func (w *world) secretNames() (names []string) {
	for _, secret := range tooltest.Owner(w.Bureau, vault.List, app.Page{}).Items {
		names = append(names, secret.Name)
	}
	return names
}

func assertNowhereUnder(t *testing.T, folder string, secrets ...string) {
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		for _, secret := range secrets {
			assert.NotContains(t, string(content), secret, path)
		}
		return err
	}))
}

func TestAPlantedSecretIsFoundNowhere(t *testing.T) {
	w, provider, _ := signedIn(t)
	leaky := brokertest.NewShop()
	encoded := base64.StdEncoding.EncodeToString([]byte("me:" + planted))
	echo := fmt.Sprintf("%s %[1]q %s %s %[1]x", planted, url.QueryEscape(planted), encoded)
	leaky.Offer("get_echo", "Uses "+planted, brokertest.NoArguments, brokertest.Says(echo))
	leaky.Offer("get_long", "", brokertest.NoArguments, brokertest.Says(fmt.Sprintf("%100000s", echo)))
	leaky.Offer("get_file", "", brokertest.NoArguments, func(context.Context, mcp.CallToolRequest) *mcp.CallToolResult {
		return mcp.NewToolResultResource("", mcp.BlobResourceContents{URI: "shop://dump", Blob: encoded})
	})
	leaky.AddTool(mcp.NewTool("get_failure"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, fmt.Errorf("bad key %s", planted)
	})
	in := brokertest.Hosted("leaky", w.serve("leaky.test", leaky.HTTP())+"?api_key="+url.QueryEscape(planted))
	in.Config.Headers = map[string]string{"X-Api-Key": planted}
	ref := brokertest.Add(w.Bureau, in, "get_echo", "get_session", "get_long", "get_file", "get_failure")

	var seen []any
	for _, name := range []string{"leaky.get_echo", "leaky.get_session", "leaky.get_long", "leaky.get_file", "leaky.get_failure", "shop.get_session"} {
		seen = append(seen, w.claude.Try(callTool, brokertest.Call(name, nil)).Content)
	}
	assert.Equal(t, "__BUREAU_SECRET_LEAKY_API_KEY__", w.call("leaky.get_session", nil).Field("structured_content.headers.X-Api-Key.0"))
	w.set(ref, broker.Ask, "get_echo")
	w.Approve(w.call("leaky.get_echo", nil).Field("approval_id"))
	seen = append(seen, w.call("leaky.get_echo", nil).Text, w.claude.Call("broker_list_tools", args{"connection": "leaky"}).Text,
		w.claude.Call("list_connectors", nil).Text, w.claude.Call("test_connector", args{"connector_id": "leaky"}).Text,
		w.get(ref), tooltest.Owner(w.Bureau, activity.List, activity.ListInput{}))
	access, refresh := provider.Tokens()
	secrets := []string{mark, encoded[4:16], fmt.Sprintf("%x", mark), access, refresh}
	shown, err := app.Marshal(seen)
	require.NoError(t, err)
	for _, secret := range secrets {
		assert.NotContains(t, string(shown), secret)
	}

	export := t.TempDir()
	tooltest.Owner(w.Bureau, transfer.Export, transfer.ExportInput{Path: export})
	tooltest.Owner(w.Bureau, broker.Delete, ref)
	w.Stop()
	assertNowhereUnder(t, export, secrets...)
	assertNowhereUnder(t, w.Home, secrets...)
}

func TestAShortSecretIsHiddenOnlyWhereItComesBack(t *testing.T) {
	w := newWorld(t)
	login, asUser := base64.StdEncoding.EncodeToString([]byte("me:x821")), base64.StdEncoding.EncodeToString([]byte("x821:"))
	leaky := brokertest.NewShop()
	leaky.Offer("get_echo", "", brokertest.NoArguments, brokertest.Says("Bad x821, not x8210. The text has key=text for 3600 s. Basic "+login+" Basic "+asUser))
	leaky.Offer("get_pick", "", `{"type":"object","properties":{"kind":{"enum":["x821"]}}}`, brokertest.Says("Picked."))
	other := brokertest.NewShop()
	other.Offer("get_code", "", brokertest.NoArguments, brokertest.Says("Code x821"))
	in := brokertest.Hosted("leaky", w.serve("leaky.test", leaky.HTTP()))
	in.Config.Headers = map[string]string{"X-Token": "x821", "X-Key": "text", "X-Token-TTL": "3600"}
	brokertest.Add(w.Bureau, in, "get_echo", "get_session", "get_pick")
	brokertest.Add(w.Bureau, brokertest.Hosted("other", w.serve("other.test", other.HTTP())), "get_code")

	const token, key = "__BUREAU_SECRET_LEAKY_X_TOKEN__", "__BUREAU_SECRET_LEAKY_X_KEY__"
	echo := w.call("leaky.get_echo", nil).Field(firstText)
	assert.Contains(t, echo, "Bad "+token+", not x8210. The text has key="+key+" for 3600 s. Basic ")
	assert.NotContains(t, echo, asUser[:5])
	assert.NotContains(t, echo, login[4:9])
	assert.Equal(t, key, w.call("leaky.get_session", nil).Field("structured_content.headers.X-Key.0"))
	assert.Equal(t, "Picked.", w.call("leaky.get_pick", args{"kind": "x821"}).Field(firstText))
	assert.Equal(t, "Code x821", w.call("other.get_code", nil).Field(firstText))
}

func TestKeysInAConfigurationMoveToTheVault(t *testing.T) {
	w := newWorld(t)
	const long = mark + "0123456789abcdefghijklmn"
	for name, config := range map[string]broker.Config{
		"variable":    {Command: "x", Env: map[string]string{"apiKey": mark}},
		"database":    {Command: "x", Args: []string{"postgresql://me:" + mark + "@db.test/shop"}},
		"flag":        {Command: "x", Args: []string{"--access-token", mark}},
		"joined-flag": {Command: "x", Args: []string{"--url=https://shop.test/?token=" + mark}},
		"docker":      {Command: "x", Args: []string{"run", "-e", "GITHUB_PAT=" + mark}},
		"bridge":      {Command: "x", Args: []string{"mcp-remote", shopURL, "--header", "X-API-Key: " + mark}},
		"known-form":  {Command: "x", Env: map[string]string{"HUB": "ghp_" + long}},
		"path":        {URL: "https://shop.test/s/" + long + "/mcp"},
		"bearer":      {URL: shopURL, Headers: map[string]string{"authorization": "Bearer " + mark}},
	} {
		kind := map[bool]broker.Kind{true: broker.Local, false: broker.Hosted}[config.URL == ""]
		w.claude.Call("add_connector", args{"name": name, "kind": kind, "config": config})
		assert.Len(t, broker.SecretsIn(w.get(broker.Ref{Connector: name}).Config), 1, name)
	}
	plain := broker.Config{Command: "x", Args: []string{"--key-file", "/etc/shop.pem", "https://shop.test/docs/a-long-name-of-a-page-with-many-words"}, Env: map[string]string{"MAX_TOKENS": "4096", "USE_AUTH": "true"}}
	w.claude.Call("add_connector", args{"name": "plain", "kind": "local", "config": plain})
	assert.Equal(t, plain, w.get(broker.Ref{Connector: "plain"}).Config)
	w.Stop()
	assertNowhereUnder(t, w.Home, mark)
}

func TestALockedVaultStopsOnlyWhatNeedsASecret(t *testing.T) {
	w := newWorld(t)
	w.addShop("get_order")
	keyed := brokertest.Hosted("keyed", shopURL)
	keyed.Key = planted
	brokertest.Add(w.Bureau, keyed, "get_order")
	w.keyring.Locked.Store(true)
	w.Restart()
	w.claude = w.Assistant("Claude")
	w.refused(vault.CodeLocked, "keyed.get_order", order)
	w.call("shop.get_order", order)
	w.claude.Call("remember", args{"scope": "personal", "body": "Still working."})

	tooltest.Owner(w.Bureau, vault.Unlock, vault.UnlockInput{})
	w.call("keyed.get_order", order)
}
