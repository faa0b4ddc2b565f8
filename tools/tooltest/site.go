package tooltest

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/require"

	"bureau/app"
	"bureau/app/access"
	"bureau/app/host"
	"bureau/app/requests"
	"bureau/app/team"
	"bureau/store"
)

// TryFunc calls a tool through any MCP client; the result may be an error.
type TryFunc func(tool string, arguments Args) Result

// A Stage is a running Bureau, inside the test or in a process of its own.
type Stage struct {
	T     testing.TB
	Owner *host.Client
	// Connect connects the assistant hello.As, or the member hello.Agent.
	Connect func(hello host.Hello) TryFunc
	// Web is a URL at which the host can reach WebHandler.
	Web string
	// Seed writes what no operation makes, for the samples of the SeededTools.
	Seed func(func(*app.Tx) error)
}

// WebHandler serves what the samples fetch: a skill file and an MCP server.
func WebHandler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/mcp", server.NewStreamableHTTPServer(server.NewMCPServer("example", "1", server.WithToolCapabilities(false))))
	routes.HandleFunc("/brewing.md", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "# Brewing\nSteep it.") })
	return routes
}

// Stage returns the host as a stage, given where it can reach WebHandler.
func (b *Bureau) Stage(web string) Stage {
	return Stage{T: b.T, Owner: b.Host, Web: web, Seed: b.Seed, Connect: func(hello host.Hello) TryFunc { return b.Stdio(hello).Try }}
}

// A Player is one caller on a stage.
type Player struct {
	t   testing.TB
	Try TryFunc
}

// Call calls a tool, which must succeed.
func (p Player) Call(tool string, arguments Args) Result {
	p.t.Helper()
	result := p.Try(tool, arguments)
	require.False(p.t, result.IsError, "%s: %s", tool, result.Text)
	return result
}

// A Site is a project, with a Captain and the specialists Dev and Peer, in
// which a test makes things for a tool to act on. All their text holds the
// site's word; their names do not.
type Site struct {
	Stage
	Project, Word string
	ID            app.ID
	// Maker makes the things, and has every scope.
	Maker Player
	// Caller is who the samples are then called by: at first another
	// assistant with every scope.
	Caller Player

	made    int
	members map[string]Player
}

// NewSite makes a project on the stage.
func NewSite(stage Stage, project, word string) *Site {
	s := &Site{Stage: stage, Project: project, Word: word, members: map[string]Player{}}
	s.Maker, s.Caller = s.trusted(host.Hello{As: "Maker"}), s.trusted(host.Hello{As: "Player"})
	s.ID = s.Maker.Call("create_project", Args{"name": project, "description": word}).ID()
	for _, title := range []string{"Dev", "Peer"} {
		s.Hire(title)
	}
	s.Maker.Call("update_project_custom_prompt", s.In(Args{"content": word}))
	return s
}

// Member connects one of the project's members, with every scope.
func (s *Site) Member(slug string) Player {
	if _, ok := s.members[slug]; !ok {
		s.members[slug] = s.trusted(host.Hello{Agent: s.Project + "/" + slug})
	}
	return s.members[slug]
}

// trusted connects with every scope.
func (s *Site) trusted(hello host.Hello) Player {
	before := ask(s, access.List, app.Page{Limit: 200}).Items
	player := Player{s.T, s.Connect(hello)}
	for _, connection := range ask(s, access.List, app.Page{Limit: 200}).Items {
		if !slices.ContainsFunc(before, func(known access.Connection) bool { return known.ID == connection.ID }) {
			ask(s, access.Update, access.UpdateInput{ID: connection.ID, Scopes: &app.AllScopes})
		}
	}
	return player
}

// ask runs an operation as the owner.
func ask[In, Out any](s *Site, op *app.Op[In, Out], in In) Out {
	s.T.Helper()
	out, err := host.Call(s.T.Context(), s.Owner, op, in)
	require.NoError(s.T, err, op.Name())
	return out
}

func (s *Site) approve(id string) {
	request := ask(s, requests.Get, requests.GetInput{ID: app.ID(id)})
	ask(s, requests.Decide, requests.DecideInput{ID: request.ID, Status: requests.Approved, Revision: request.Revision})
}

// SkillURL is where a skill file can be fetched.
func (s *Site) SkillURL() string { return s.Web + "/brewing.md" }

// ConnectorURL is where an MCP server answers.
func (s *Site) ConnectorURL() string { return s.Web + "/mcp" }

// In adds the site's project to a call.
func (s *Site) In(call Args) Args {
	call["project"] = s.Project
	return call
}

// Name is new each time.
func (s *Site) Name() string {
	s.made++
	return fmt.Sprintf("%s-item%d", s.Project, s.made)
}

func (s *Site) emptyProject() app.ID {
	return s.Maker.Call("create_project", Args{"name": s.Name()}).ID()
}

// Text holds the word, and is new each time.
func (s *Site) Text() string { return s.Word + " " + s.Name() }

// Hire adds a specialist under the Captain, and returns its slug.
func (s *Site) Hire(title string) string {
	job := team.Job{Title: title, RoleDescription: s.Word, SystemPrompt: s.Word}
	slug := ask(s, team.HireDirectly, team.HireInput{InProject: team.InProject{Project: s.Project}, Job: job}).Slug
	s.Maker.Call("set_agent_summary", s.In(Args{"agent_id": slug, "summary": s.Word}))
	s.Maker.Call("set_agent_team_context", s.In(Args{"agent_id": slug, "content": s.Word}))
	return slug
}

// HireProposal returns the ID of a pending hire.
func (s *Site) HireProposal() string {
	return s.Maker.Call("create_hire_proposal", s.In(Args{"title": s.Name(), "role_description": s.Word})).Field("approval_id")
}

// Memory is in the project.
func (s *Site) Memory() app.ID {
	return s.Maker.Call("remember", Args{"scope": "project", "project_key": s.Project, "body": s.Text()}).ID()
}

// PersonalMemory is the owner's own.
func (s *Site) PersonalMemory() app.ID {
	return s.Maker.Call("remember", Args{"scope": "personal", "body": s.Text()}).ID()
}

// PrivateMemory belongs to the member Peer.
func (s *Site) PrivateMemory() app.ID {
	return s.Member("peer").Call("remember", Args{"scope": "agent", "body": s.Text()}).ID()
}

// Note is in no project.
func (s *Site) Note() app.ID { return s.Maker.Call("create_note", Args{"content": s.Text()}).ID() }

// PersonalDocument returns the slug of a document in no project.
func (s *Site) PersonalDocument() string {
	return s.Maker.Call("publish_document", Args{
		"slug": s.Name(), "title": s.Word, "content": s.Word + "\nOld line.", "content_type": "markdown", "visibility": "restricted",
	}).Field("slug")
}

// Document has two revisions, and is filed in the project.
func (s *Site) Document() string {
	slug := s.PersonalDocument()
	s.Maker.Call("associate_document", Args{"slug": slug, "project_key": s.Project})
	s.Maker.Call("append_to_document", Args{"slug": slug, "content": s.Word})
	return slug
}

// ProjectDoc returns a filename.
func (s *Site) ProjectDoc() string {
	filename := s.Name() + ".md"
	s.Maker.Call("write_project_doc", s.In(Args{"filename": filename, "description": s.Word, "content": s.Word + "\nOld line."}))
	return filename
}

// Asset returns a filename.
func (s *Site) Asset() string {
	filename := s.Name() + ".txt"
	s.Maker.Call("write_project_asset", s.In(Args{"filename": filename, "content": s.Word + "\nOld line."}))
	return filename
}

// Skill is in the project.
func (s *Site) Skill() app.ID {
	return s.Maker.Call("create_skill", s.In(Args{"scope": "project", "name": s.Name(), "description": s.Word, "body": s.Word})).ID()
}

// Task is open and unassigned.
func (s *Site) Task() app.ID {
	return s.Maker.Call("create_task", s.In(Args{"title": s.Text(), "body": s.Word})).ID()
}

// Comment is on a new task. It returns the arguments of a reaction to it.
func (s *Site) Comment() Args {
	task := s.Task()
	return s.In(Args{"task_id": task, "comment_id": s.Maker.Call("create_comment", Args{"task_id": task, "content": s.Word}).ID(), "kind": "ack"})
}

// Own makes something as the caller if it may, so that only its rights decide what follows.
func (s *Site) Own(tool string, call Args, id string) string {
	if made := s.Caller.Try(tool, call); !made.IsError {
		return made.Field(id)
	}
	return s.Maker.Call(tool, call).Field(id)
}

// Goal has been approved.
func (s *Site) Goal() string {
	s.approve(s.Maker.Call("suggest_goal", s.In(Args{"title": s.Text()})).Field("approval_id"))
	return s.Maker.Call("list_goals", s.In(Args{})).Field("items.0.id")
}

// Connector returns the name of an approved connector.
func (s *Site) Connector() string {
	name := s.Name()
	s.approve(s.Maker.Call("add_connector", s.In(Args{"name": name, "kind": "saas", "config": Args{"url": s.ConnectorURL()}})).Field("approval_id"))
	return name
}

// Run is a finished run of a new task.
func (s *Site) Run() store.Run {
	run := store.Run{ID: store.NewID(), Kind: store.TaskRun, Wakeup: store.NewID(), Status: store.RunSucceeded, Project: s.ID, Task: s.Task()}
	s.Seed(func(tx *app.Tx) error { return store.Runs.Put(tx.Store, run) })
	return run
}

// RunsOn starts nothing, since no runner has been picked.
func (s *Site) RunsOn() *Site {
	s.Seed(func(tx *app.Tx) error {
		return store.ProjectRuns.Put(tx.Store, store.RunSwitches{Project: s.ID, On: true})
	})
	return s
}
