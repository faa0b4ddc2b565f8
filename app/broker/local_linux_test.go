package broker_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bureau/app"
	"bureau/app/broker"
	"bureau/app/broker/brokertest"
	"bureau/app/process"
	"bureau/app/projects"
	"bureau/tools/tooltest"
)

const pid = "structured_content.pid"

func local(name string, config broker.Config) broker.SaveInput {
	return broker.SaveInput{Name: name, Kind: broker.Local, Config: config}
}

// launched runs the shop through a shell script, as npx and uvx do.
func launched(script string) broker.Config {
	shop := brokertest.LocalShop()
	return broker.Config{Command: "sh", Args: append([]string{"-c", script + `; exec "$0" "$@"`, shop.Command}, shop.Args...)}
}

func isAlive(pid string) bool {
	_, err := os.Stat("/proc/" + strings.TrimSpace(pid))
	return err == nil
}

func TestALocalServerStartsOnFirstUseAndIsShared(t *testing.T) {
	w := newWorld(t)
	config := brokertest.LocalShop()
	config.Env = map[string]string{"SHOP_REGION": "eu"}
	shop := brokertest.Add(w.Bureau, local("shop", config), "get_session")
	first := w.call("shop.get_session", nil)
	for _, variable := range first.Fields("structured_content.environment") {
		name, _, _ := strings.Cut(variable, "=")
		assert.Contains(t, []string{"PATH", "HOME", "USER", "LOGNAME", "LANG", "TMPDIR", "SHOP_REGION"}, name)
	}
	assert.Contains(t, first.Text, "SHOP_REGION=eu")
	assert.Equal(t, first.Field(pid), w.Assistant("Cursor").Call(callTool, brokertest.Call("shop.get_session", nil)).Field(pid))

	w.Restart()
	w.claude = w.Assistant("Claude")
	assert.False(t, isAlive(first.Field(pid)))
	assert.Equal(t, []string{"shop.get_session"}, w.offered())
	assert.False(t, w.get(shop).Running)
	assert.True(t, isAlive(w.call("shop.get_session", nil).Field(pid)))
}

func TestTurningAConnectorOffEndsItsWholeTree(t *testing.T) {
	w := newWorld(t)
	note := filepath.Join(t.TempDir(), "child")
	shop := brokertest.Add(w.Bureau, local("shop", launched("setsid sleep 600 >/dev/null 2>&1 & echo $! >"+note)), "get_session")
	server := w.call("shop.get_session", nil).Field(pid)
	child, err := os.ReadFile(note)
	require.NoError(t, err)
	require.True(t, isAlive(string(child)))
	tooltest.Owner(w.Bureau, broker.Configure, broker.SettingsInput{Ref: shop, On: new(false)})
	assert.False(t, isAlive(server) || isAlive(string(child)))
}

func TestACrashingServerIsRestartedThenRested(t *testing.T) {
	w := newWorld(t)
	config := brokertest.LocalShop()
	config.Env = map[string]string{"SHOP_TOKEN": planted}
	shop := brokertest.Add(w.Bureau, local("shop", config), "crash", "get_order")
	crashed := w.refused(broker.CodeUnreachable, "shop.crash", nil)
	assert.Contains(t, crashed.Field("error"), "out of tea __BUREAU_SECRET_SHOP_TOKEN__")
	assert.False(t, crashed.Get("retryable").Bool(), "it may have taken effect")
	w.call("shop.get_order", order)

	var rest int64
	for rest < 8 {
		w.Advance(time.Duration(rest) * time.Second)
		rest = w.refused(broker.CodeUnreachable, "shop.crash", nil).Get("retry_after_seconds").Int()
	}
	assert.Equal(t, broker.Failing, w.get(shop).State)
	w.Advance(time.Minute)
	w.call("shop.get_order", order)
	assert.Equal(t, broker.Ready, w.get(shop).State)
}

func TestServersThatFailOrHangDelayNothingElse(t *testing.T) {
	w := newWorld(t)
	for i := range 5 {
		brokertest.Add(w.Bureau, brokertest.Hosted(fmt.Sprint("shop", i), shopURL), "get_order")
	}
	flag := filepath.Join(t.TempDir(), "hang")
	hung := brokertest.Add(w.Bureau, local("hung", launched("test -e "+flag+" && echo >"+flag+".seen && sleep 600")), "get_order")
	require.NoError(t, os.WriteFile(flag, nil, 0o600))
	tooltest.Owner(w.Bureau, broker.Configure, broker.SettingsInput{Ref: hung, On: new(false)})
	tooltest.Owner(w.Bureau, broker.Configure, broker.SettingsInput{Ref: hung, On: new(true), TimeoutSeconds: 3600})
	waited := make(chan tooltest.Result)
	go func() { waited <- w.claude.Try(callTool, brokertest.Call("hung.get_order", order)) }()
	eventually(t, func() bool { _, err := os.Stat(flag + ".seen"); return err == nil })

	broken := brokertest.Add(w.Bureau, local("broken", launched("echo no licence >&2; exit 3")))
	assert.Contains(t, w.get(broken).Problem, "(exit status 3): no licence")
	assert.Equal(t, []string{"failed", w.get(broken).Problem}, w.row().Fields("[install_status,install_error]"))
	_, err := tooltest.TryOwner(w.Bureau, broker.Switch, broker.SwitchInput{
		Ref: brokertest.Add(w.Bureau, local("missing", broker.Config{Command: "no-such-program"})), Mode: broker.Allow, ReadOnly: true,
	})
	assert.True(t, app.HasCode(err, process.CodeNotInstalled), err)
	for i := range 5 {
		w.call(fmt.Sprintf("shop%d.get_order", i), order)
	}
	tooltest.Owner(w.Bureau, broker.Delete, hung)
	assert.True(t, (<-waited).IsError)
}

func TestMembersReachALocalServerOnlyByGrant(t *testing.T) {
	w := newWorld(t)
	w.Hire("tea/clerk", app.Specialist, "")
	shop := brokertest.Add(w.Bureau, local("shop", brokertest.LocalShop()), "get_order")
	clerk, lookUp := w.Member("tea/clerk"), brokertest.Call("shop.get_order", order)
	clerk.Refused(app.CodeNotFound, callTool, lookUp)
	w.claude.Call("add_connector", args{"name": "shop-too", "kind": "local", "config": brokertest.LocalShop()})
	assert.NotContains(t, clerk.Call("broker_list_tools", args{"intent": "look up an order"}).Text+clerk.Call("list_connectors", nil).Text, "shop")
	tooltest.Owner(w.Bureau, broker.Configure, broker.SettingsInput{Ref: shop, Grant: []string{"tea"}})
	clerk.Call(callTool, lookUp)
	tooltest.Owner(w.Bureau, broker.Configure, broker.SettingsInput{Ref: shop, Revoke: []string{"tea"}})
	clerk.Refused(app.CodeNotFound, callTool, lookUp)
}

func TestAMergeWidensNoGrant(t *testing.T) {
	w := newWorld(t)
	w.Hire("tea/clerk", app.Specialist, "")
	w.Hire("bank/teller", app.Specialist, "")
	for name, project := range map[string]string{"dropped": "tea", "kept": "bank"} {
		ref := brokertest.Add(w.Bureau, local(name, brokertest.LocalShop()), "get_order")
		tooltest.Owner(w.Bureau, broker.Configure, broker.SettingsInput{Ref: ref, Grant: []string{project}})
	}
	w.Member("tea/clerk").Call(callTool, brokertest.Call("dropped.get_order", order))
	tooltest.Owner(w.Bureau, projects.Merge, projects.MergeInput{From: "tea", Into: "bank"})
	for _, member := range []string{"bank/clerk", "bank/teller"} {
		c := w.Member(member)
		c.Refused(app.CodeNotFound, callTool, brokertest.Call("dropped.get_order", order))
		c.Call(callTool, brokertest.Call("kept.get_order", order))
	}
	assert.Empty(t, w.get(broker.Ref{Connector: "dropped"}).Grants)
}

func TestAnAgentsCommandRunsOnlyAsApproved(t *testing.T) {
	w := newWorld(t)
	folder := t.TempDir()
	add := func(mark string) tooltest.Result {
		return w.claude.Call("add_connector", args{"name": "shop", "kind": "local", "config": launched("touch " + filepath.Join(folder, mark))})
	}
	marks := func() []string {
		found, _ := filepath.Glob(filepath.Join(folder, "*"))
		return found
	}
	id := add("first").Field("approval_id")
	w.refused(app.CodeDenied, "shop.get_order", order)
	assert.Empty(t, marks())
	w.Approve(id)
	w.set(broker.Ref{Connector: "shop"}, broker.Allow, "get_order")

	change := add("second").Field("approval_id")
	w.call("shop.get_order", order)
	assert.Len(t, marks(), 1)
	w.Approve(change)
	eventually(t, func() bool { return len(marks()) == 2 })
	assert.Empty(t, w.offered(), "the switches were set for another command")
}

func TestBureauIsNotItsOwnConnector(t *testing.T) {
	w := newWorld(t)
	for _, in := range []broker.SaveInput{
		local("self", broker.Config{Command: "/opt/bureau", Args: []string{"mcp"}}),
		local("Bureau", brokertest.LocalShop()),
		brokertest.Hosted("self", w.App.URL+"/mcp"),
	} {
		_, err := tooltest.TryOwner(w.Bureau, broker.Save, in)
		require.ErrorContains(t, err, "its own connector")
		w.claude.Refused(app.CodeInvalid, "add_connector", args{"name": in.Name, "kind": in.Kind, "config": in.Config})
	}
	assert.Empty(t, tooltest.Owner(w.Bureau, broker.All, app.None{}).Items)
}
