package access_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bureau/app"
	"bureau/app/access"
	"bureau/app/projects"
	"bureau/app/requests"
	"bureau/tools/tooltest"
)

type args = tooltest.Args

func update(b *tooltest.Bureau, in access.UpdateInput) { tooltest.Owner(b, access.Update, in) }

func TestAStrangerIsInertUntilApprovedAndThenHasOnlyWhatWasTicked(t *testing.T) {
	b := tooltest.New(t)
	shop := b.Project("shop")
	b.Project("secret")
	stranger := b.HTTP("")
	assert.ElementsMatch(t, []string{"register", "connection_status"}, stranger.ToolNames())
	stranger.Refused(app.CodeDenied, "connection_status", nil)
	stranger.Refused(app.CodeInvalid, "register", args{"name": " "})
	stranger.Refused(app.CodeTooLarge, "register", args{"name": "Big", "client_info": args{"x": strings.Repeat("x", 3000)}})

	registered := stranger.Call("register", args{"name": "CI bot", "client_info": args{"version": "2"}})
	assert.True(t, strings.HasPrefix(registered.Field("token"), "bureau_"))
	bot := b.HTTP(registered.Field("token"))
	assert.Equal(t, "pending", bot.Call("connection_status", nil).Field("status"))
	bot.Refused(app.CodeDenied, "list_teams", nil)
	assert.Empty(t, b.Assistant("Claude").Call("list_approvals", nil).Fields("items"))

	grant, err := app.Marshal(access.Grant{Scopes: []app.Scope{app.ScopeTeamRead, app.ScopeMemoryRead}, Projects: []app.ID{shop.ID}})
	require.NoError(t, err)
	tooltest.Owner(b, requests.Decide, requests.DecideInput{ID: app.ID(registered.Field("approval_id")), Status: requests.Approved, Choice: grant})
	assert.Equal(t, "approved", bot.Call("connection_status", nil).Field("status"))
	assert.Equal(t, []string{"shop"}, bot.Call("list_teams", nil).Fields("items.#.slug"))
	bot.Refused(app.CodeNotFound, "get_team", args{"project": "secret"})
	bot.Refused(app.CodeDenied, "recall", args{"scope": "personal"})
	bot.Refused(app.CodeDenied, "remember", args{"scope": "project", "project_key": "shop", "body": "No."})
}

func TestAPlainApprovalOpensNoProjectAndADenialCanBeRead(t *testing.T) {
	b := tooltest.New(t)
	b.Project("shop")
	welcome, unwelcome := b.HTTP("").Call("register", args{"name": "Claude"}), b.HTTP("").Call("register", args{"name": "Claude"})
	b.Approve(welcome.Field("approval_id"))
	b.Deny(unwelcome.Field("approval_id"), "Who are you?")

	assert.Empty(t, b.HTTP(welcome.Field("token")).Call("list_projects", nil).Fields("items"))
	denied := b.HTTP(unwelcome.Field("token"))
	assert.JSONEq(t, `{"status":"denied","resolution_note":"Who are you?"}`, denied.Call("connection_status", nil).Raw)
	denied.Refused(app.CodeDenied, "list_projects", nil)
	_, err := tooltest.TryOwner(b, access.Readmit, access.Ref{ID: unwelcome.ID()})
	assert.True(t, app.HasCode(err, app.CodeNotFound))
}

func TestAMergeGivesARegisteredClientNoOtherProject(t *testing.T) {
	b := tooltest.New(t)
	admit := func(project string) *tooltest.Client {
		registered := b.HTTP("").Call("register", args{"name": project + " bot"})
		grant, err := app.Marshal(access.Grant{Scopes: []app.Scope{app.ScopeTeamRead}, Projects: []app.ID{b.Project(project).ID}})
		require.NoError(t, err)
		tooltest.Owner(b, requests.Decide, requests.DecideInput{ID: app.ID(registered.Field("approval_id")), Status: requests.Approved, Choice: grant})
		return b.HTTP(registered.Field("token"))
	}
	web, shop := admit("web"), admit("shop")
	web.Call("get_team", args{"project": "web"})
	tooltest.Owner(b, projects.Merge, projects.MergeInput{From: "web", Into: "shop"})
	assert.Empty(t, web.Call("list_teams", nil).Fields("items"))
	for _, name := range []string{"web", "shop"} {
		web.Refused(app.CodeNotFound, "get_team", args{"project": name})
		shop.Call("get_team", args{"project": name})
	}
}

func TestStrangersCannotFloodTheInbox(t *testing.T) {
	b := tooltest.New(t)
	stranger := b.HTTP("")
	var token string
	for n := range 10 {
		token = stranger.Call("register", args{"name": fmt.Sprint("Bot ", n)}).Field("token")
	}
	assert.Positive(t, stranger.Refused(app.CodeRateLimited, "register", args{"name": "One more"}).Get("retry_after_seconds").Int())
	assert.Equal(t, 10, tooltest.Owner(b, requests.CountWaiting, app.None{}).Count)

	b.Advance(25 * time.Hour)
	assert.Equal(t, "expired", b.HTTP(token).Call("connection_status", nil).Field("status"))
	stranger.Call("register", args{"name": "One more"})
}

func TestKeysHaveTheirDefaultsAndEndWhenRevoked(t *testing.T) {
	b := tooltest.New(t)
	b.Hire("shop/dev", app.Specialist, "")
	key := tooltest.Owner(b, access.CreateKey, access.CreateKeyInput{Name: "Script"})
	memberKey := tooltest.Owner(b, access.CreateKey, access.CreateKeyInput{Name: "Remote dev", Agent: "shop/dev"})
	assert.Equal(t, "shop/dev", b.HTTP(memberKey.Token).Call("get_profile", nil).Field("member"))
	script := b.HTTP(key.Token)
	scopes := script.Call("connection_status", nil).Fields("scopes")
	assert.Contains(t, scopes, "memory:write")
	for _, off := range []string{"comments:read", "comments:write", "broker:write", "proposals:write", "approvals:resolve"} {
		assert.NotContains(t, scopes, off)
	}

	tooltest.Owner(b, access.Revoke, access.Ref{ID: "script"})
	_, err := script.MCP.CallTool(context.Background(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "list_teams"}})
	require.Error(t, err)
	_, err = tooltest.TryOwner(b, access.Readmit, access.Ref{ID: key.ID})
	assert.True(t, app.HasCode(err, app.CodeConflict))
	listed := tooltest.Owner(b, access.List, app.Page{}).Items
	require.Len(t, listed, 2)
	assert.True(t, listed[0].Revoked)
}

func TestARevokedLocalClientStaysOutUntilReadmitted(t *testing.T) {
	b := tooltest.New(t)
	c := b.Assistant("Claude")
	tooltest.Owner(b, access.Revoke, access.Ref{ID: c.Connection})
	c.Refused(app.CodeDenied, "list_notes", nil)
	session, err := b.App.ConnectLocal("CLAUDE", "")
	require.NoError(t, err)
	_, err = session.Caller()
	require.Error(t, err, "connecting again does not help")
	tooltest.Owner(b, access.Readmit, access.Ref{ID: c.Connection})
	c.Call("list_notes", nil)
}

func TestAChangeOfRightsIsAnnouncedAndAppliesAtOnce(t *testing.T) {
	b := tooltest.New(t)
	c := b.Assistant("Claude")
	changed := make(chan struct{}, 10)
	c.MCP.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == mcp.MethodNotificationToolsListChanged {
			changed <- struct{}{}
		}
	})
	awaitChange := func() {
		select {
		case <-changed:
		case <-time.After(10 * time.Second):
			require.FailNow(t, "the client was not told")
		}
	}
	require.Contains(t, c.ToolNames(), "list_agents")

	update(b, access.UpdateInput{ID: c.Connection, Toolsets: &[]string{"memory", "notes"}})
	awaitChange()
	assert.Len(t, c.ToolNames(), 10)
	c.Call("list_teams", nil)

	update(b, access.UpdateInput{ID: c.Connection, Scopes: &[]app.Scope{app.ScopeMemoryRead}})
	awaitChange()
	assert.ElementsMatch(t, []string{"recall", "list_memories"}, c.ToolNames())
	c.Refused(app.CodeDenied, "list_notes", nil)
}

func TestUnknownRightsAreRefused(t *testing.T) {
	b := tooltest.New(t)
	id := b.Assistant("Claude").Connection
	for _, in := range []access.UpdateInput{
		{ID: id, Scopes: &[]app.Scope{"everything"}}, {ID: id, Toolsets: &[]string{"memories"}},
		{ID: id, Preset: new("gold")}, {ID: id, Projects: &[]app.ID{"hq"}},
	} {
		_, err := tooltest.TryOwner(b, access.Update, in)
		assert.True(t, app.HasCode(err, app.CodeInvalid), err)
	}
}

func TestAPresetLimitsEachToolOverARollingHour(t *testing.T) {
	b := tooltest.New(t)
	c, note := b.Assistant("Claude"), args{"content": "A note."}
	update(b, access.UpdateInput{ID: c.Connection, Preset: new("starter")})
	c.Call("create_note", note)
	b.Advance(45 * time.Minute)
	for range 19 {
		c.Call("create_note", note)
	}
	limited := c.Refused(app.CodeRateLimited, "create_note", note)
	assert.InDelta(t, 15*60, limited.Get("retry_after_seconds").Int(), 30)
	assert.Contains(t, limited.Field("error"), "create_note 20 times")
	c.Call("list_notes", nil)
	b.Assistant("Cursor").Call("create_note", note)

	b.Advance(15 * time.Minute)
	c.Call("create_note", note)
	c.Refused(app.CodeRateLimited, "create_note", note)
	update(b, access.UpdateInput{ID: c.Connection, Preset: new("")})
	c.Call("create_note", note)
}
