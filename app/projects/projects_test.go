package projects_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bureau/app"
	"bureau/app/notes"
	"bureau/app/projects"
	"bureau/app/runs"
	"bureau/store"
	"bureau/tools/tooltest"
)

type args = tooltest.Args

func TestEveryFormOfARemoteIsOneKey(t *testing.T) {
	for want, remotes := range map[string][]string{
		"github.com/acme/shop": {
			"github.com/Acme/Shop", "https://github.com/acme/shop.git", "https://ana:token@github.com/acme/shop/", "http://www.github.com/acme/shop",
			"git@github.com:acme/shop.git", "github.com:acme/shop", "ssh://git@github.com/acme/shop.git", "ssh://git@github.com:acme/shop.git",
			"ssh://git@ssh.github.com:443/acme/shop.git", "git://github.com/acme/shop.git/", "git+https://github.com/acme/shop.git#main", " git@github.com:/acme/shop\n",
		},
		"git.example.com/group/sub/shop": {"git.example.com:2222/group/sub/shop", "ssh://git@git.example.com:2222/group/sub/shop.git"},
		"dev.azure.com/acme/web/shop":    {"https://acme@dev.azure.com/acme/web/_git/shop", "git@ssh.dev.azure.com:v3/acme/web/shop"},
		"nas/shop":                       {"git@nas:shop.git", "nas/shop"},
		"shop.io":                        {"Shop.io"},
	} {
		for _, remote := range remotes {
			assert.Equal(t, want, projects.FoldKey(remote), remote)
		}
	}
	for _, notRemote := range []string{"", "shop", "/home/ana/shop", `C:\code\shop`, "file:///srv/shop.git", "not a remote", "../a/b"} {
		_, ok := projects.RemoteKey(notRemote)
		assert.False(t, ok, notRemote)
	}
}

func TestTwoWorktreesAreOneProject(t *testing.T) {
	first, _ := projects.DeriveKey("git@github.com:acme/shop.git", "/code/shop", "")
	second, _ := projects.DeriveKey("https://github.com/acme/shop", "/code/shop-hotfix", "")
	assert.Equal(t, first, second)

	claude := tooltest.New(t).Assistant("Claude")
	claude.Call("create_task", args{"title": "One", "project_key": "git@github.com:acme/shop.git"})
	claude.Call("create_task", args{"title": "Two", "project_key": "https://ana:token@github.com/Acme/shop"})
	listed := claude.Call("list_projects", args{})
	assert.Equal(t, []string{"hq", "github.com/acme/shop"}, listed.Fields("items.#.project_key"))
	assert.Equal(t, []string{"true", "2"}, listed.Fields("[items.0.company_default,items.1.counts.open_tasks]"))
}

func TestAProjectsHubShowsEachCallerItsShare(t *testing.T) {
	b := tooltest.New(t)
	b.Hire("shop/dev", app.Specialist, "")
	b.Project("other")
	claude, dev := b.Assistant("Claude"), b.Member("shop/dev")
	for _, title := range []string{"First", "Second"} {
		tooltest.Owner(b, notes.Configure, notes.SettingsInput{ID: claude.Call("create_note", args{"content": title}).ID(), Project: new("shop")})
	}
	claude.Call("remember", args{"scope": "project", "project_key": "shop", "body": "The port is 81."})
	links := []projects.Link{{Type: "design", URL: "https://example.com/board"}}
	tooltest.Owner(b, projects.Update, projects.UpdateInput{Project: "shop", Links: &links, Repository: new("/srv/private/shop")})
	assert.False(t, claude.Call("get_project", args{"id": "shop"}).Get("north_star").Exists())
	tooltest.Owner(b, projects.SetNorthStar, projects.NorthStarInput{Project: "shop", Text: "Sell tea."})

	hub := claude.Call("get_project", args{"id": "shop", "notes_first": 1})
	assert.Equal(t, []string{"Sell tea.", "1", "1", "Second"}, hub.Fields("[north_star.text,north_star.version,counts.memories,notes.items.0.title]"))
	assert.Equal(t, "First", claude.Call("get_project", args{"id": "shop", "notes_after": hub.Field("notes.next_cursor")}).Field("notes.items.0.title"))
	assert.NotRegexp(t, "port is|/srv/", hub.Raw)

	own := dev.Call("get_project", args{})
	assert.Equal(t, []string{"0", "0"}, own.Fields("[counts.notes,notes.items.#]"))
	listed := dev.Call("list_projects", args{})
	assert.Equal(t, []string{`["design"]`}, listed.Fields("items.#.link_types"))
	assert.NotContains(t, listed.Raw, "example.com")
	dev.Refused(app.CodeNotFound, "get_project", args{"id": "other"})
}

func TestOnlyACaptainWritesProgress(t *testing.T) {
	b := tooltest.New(t)
	b.Hire("shop/captain", app.Captain, "")
	b.Hire("shop/dev", app.Specialist, "captain")
	dev := b.Member("shop/dev")
	dev.Refused(app.CodeDenied, "update_project_progress", args{"summary": "Done!"})
	b.Assistant("Claude").Refused(app.CodeInvalid, "update_project_progress", args{"project": "hq", "summary": "Fine."})
	b.Member("shop/captain").Call("update_project_progress", args{"summary": "Half way."})
	assert.Equal(t, "Half way.", dev.Call("get_project", args{}).Field("progress.summary"))
}

func TestARenamedOrArchivedProjectKeepsItsOldNames(t *testing.T) {
	b := tooltest.New(t)
	claude := b.Assistant("Claude")
	b.Project("other")
	claude.Call("create_task", args{"title": "One", "project_key": "acme/shop"})
	tooltest.Owner(b, projects.Update, projects.UpdateInput{Project: "shop", Name: new("Tea"), Key: new("tea"), Repository: new("git@github.com:acme/tea.git")})
	for _, key := range []string{"acme/shop", "tea", "https://github.com/acme/tea"} {
		assert.Equal(t, "Tea", claude.Call("create_task", args{"title": "More", "project_key": key}).Field("project_name"))
	}
	for _, refused := range []projects.UpdateInput{
		{Project: "tea", Key: new("other")}, {Project: "hq", Archived: new(true)}, {Project: "tea", Links: &[]projects.Link{{Type: "other", URL: "javascript:alert(1)"}}},
	} {
		_, err := tooltest.TryOwner(b, projects.Update, refused)
		assert.Error(t, err)
	}

	tooltest.Owner(b, projects.Update, projects.UpdateInput{Project: "tea", Archived: new(true)})
	assert.Equal(t, []string{"HQ", "other"}, claude.Call("list_projects", args{}).Fields("items.#.name"))
	claude.Refused(app.CodeConflict, "create_task", args{"title": "Late", "project": "tea"})
	assert.Equal(t, "One", claude.Call("get_task", args{"id": "SH-1"}).Field("title"))
}

func TestAMergeLosesNothing(t *testing.T) {
	b := tooltest.New(t)
	claude := b.Assistant("Claude")
	for _, key := range []string{"shop", "web"} {
		b.Hire(key+"/captain", app.Captain, "")
		b.Hire(key+"/dev", app.Specialist, "captain")
		tooltest.Owner(b, projects.SetNorthStar, projects.NorthStarInput{Project: key, Text: "Star of " + key})
		task := claude.Call("create_task", args{"project": key, "title": "Task of " + key, "assignee": "dev"}).ID()
		claude.Call("create_comment", args{"task_id": task, "content": "Remark of " + key})
		claude.Call("remember", args{"scope": "project", "project_key": key, "body": "Fact of " + key})
		claude.Call("write_project_doc", args{"project": key, "filename": "plan.md", "content": "Plan of " + key})
		claude.Call("write_project_asset", args{"project": key, "filename": "data.txt", "content": "Data of " + key})
		claude.Call("create_skill", args{"project": key, "scope": "project", "name": "deploy", "description": "Deploys.", "body": "Skill of " + key})
		claude.Call("add_connector", args{"project": key, "name": "crm", "kind": "saas", "config": args{"url": "https://" + key + ".example.test/mcp"}})
		claude.Call("update_project_custom_prompt", args{"project": key, "content": "Prompt of " + key})
		tooltest.Owner(b, notes.Configure, notes.SettingsInput{ID: claude.Call("create_note", args{"content": "Note of " + key}).ID(), Project: &key})
	}
	web := b.Project("web")
	tooltest.Owner(b, projects.SetNorthStar, projects.NorthStarInput{Project: "web", Text: "Later star of web"})
	tooltest.Owner(b, runs.Switch, runs.SwitchInput{Project: "web", Coach: new(true)})
	b.Member("web/dev").Call("remember", args{"scope": "agent", "body": "Habit of web"})
	claude.Call("full_text_search", args{"query": "remark"})
	merged := tooltest.Owner(b, projects.Merge, projects.MergeInput{From: "web", Into: "shop"})

	assert.Equal(t, projects.Counts{Documents: 2, Notes: 2, Memories: 2, OpenTasks: 2}, merged.Counts)
	assert.Equal(t, []string{"shop", "Star of shop"}, claude.Call("get_project", args{"id": web.ID}).Fields("[slug,north_star.text]"))
	assert.Contains(t, b.Member("web/dev").Call("recall", args{"scope": "agent"}).Text, "Habit of web")
	dev := b.Member("shop/dev")
	assert.Equal(t, "dev-web", dev.Call("get_task", args{"id": "WE-1"}).Field("assignee"))
	assert.Len(t, dev.Call("full_text_search", args{"query": "remark"}).Fields("results"), 2)
	assert.Len(t, dev.Call("list_project_assets", args{}).Fields("items"), 2)
	assert.Len(t, dev.Call("list_skills", args{}).Fields(`items.#(name%"deploy*")#`), 2)
	assert.Equal(t, "WE2-1", claude.Call("create_task", args{"project_key": "website", "title": "New"}).Field("identifier"))
	b.Seed(func(tx *app.Tx) error {
		captains := 0
		for agent := range store.AgentsByProject.All(tx.Store, store.Part(merged.ID)) {
			if agent.Role == app.Captain {
				captains++
			}
		}
		assert.Equal(t, 1, captains)
		assert.False(t, store.ProjectRuns.Has(tx.Store, merged.ID), "the other team's switches stay as they were")
		assert.Len(t, slices.Collect(store.Revisions(tx.Store, store.Project{ID: merged.ID}.NorthStarText(), 0)), 4)
		return nil
	})
	_, err := tooltest.TryOwner(b, projects.Merge, projects.MergeInput{From: "web", Into: "shop"})
	require.Error(t, err)
}

func TestAProjectAnswersToItsName(t *testing.T) {
	c := tooltest.New(t).Assistant("Claude")
	id := c.Call("create_project", args{"name": "Tea Shop"}).Field("id")
	for _, where := range []string{"project", "project_key"} {
		assert.Equal(t, id, c.Call("create_task", args{"title": "Cart", where: "tea shop"}).Field("project_id"))
	}
	c.Refused(app.CodeNotFound, "create_task", args{"title": "Cart", "project": "Tea, Shop"})
}

func TestWhatGoesIntoPromptsHoldsNoHiddenCharacters(t *testing.T) {
	c := tooltest.New(t).Assistant("Claude")
	c.Refused(app.CodePolicy, "create_project", args{"name": "Shop", "description": "Tea\U000E0041"})
	c.Refused(app.CodePolicy, "create_task", args{"title": "Cart", "project_key": "shop\u202e"})
}

func TestCountsOfVeryManyTasksStayExact(t *testing.T) {
	b := tooltest.New(t)
	shop := b.Project("shop")
	b.Seed(func(tx *app.Tx) (err error) {
		for n := 1; n <= 10_001 && err == nil; n++ {
			err = store.Tasks.Put(tx.Store, store.Task{ID: store.NewID(), Project: shop.ID, Prefix: "SH", Number: n, Status: store.TaskOpen})
		}
		return err
	})
	c := b.Assistant("Claude")
	counts := func() string { return c.Call("get_project", args{"id": "shop"}).Get("counts").Raw }
	assert.JSONEq(t, `{"documents":0,"notes":0,"memories":0,"open_tasks":10001}`, counts())
	c.Call("update_task", args{"id": "SH-7", "status": "done"})
	assert.JSONEq(t, `{"documents":0,"notes":0,"memories":0,"open_tasks":10000}`, counts())
}
