package tooltest

import "maps"

var (
	// MemberTools are open to no assistant: call their samples as site.Member("dev").
	MemberTools = []string{"report_no_work", "update_chat_memory", "propose_profile"}
	// SeededTools have samples that call the stage's Seed.
	SeededTools = []string{"get_run_log", "start_team_setup"}
)

// Sample makes what a tool needs, and returns the arguments of a valid call by
// the site's Caller. Take a new sample for each call.
func (s *Site) Sample(tool string) Args {
	s.T.Helper()
	sample, ok := samples[tool]
	if !ok {
		s.T.Fatalf("%s has no sample", tool)
	}
	return sample(s)
}

func nothing(*Site) Args { return Args{} }

func project(s *Site) Args { return s.In(Args{}) }

func agent(s *Site) Args { return s.In(Args{"agent_id": "peer"}) }

func projectMemory(s *Site) Args { return Args{"scope": "project", "project_key": s.Project} }

func document(s *Site) Args { return Args{"slug": s.Document()} }

func documentEdit(s *Site) Args {
	return Args{"slug": s.Document(), "operations": []Args{{"op": "replace_text", "old_text": "Old line", "new_text": "New line"}}}
}

func projectDoc(s *Site) Args { return s.In(Args{"filename": s.ProjectDoc()}) }

func asset(s *Site) Args { return s.In(Args{"filename": s.Asset()}) }

func exactEdit(s *Site, filename string) Args {
	return s.In(Args{"filename": filename, "old_string": "Old line", "new_string": "New line"})
}

func blocker(s *Site) Args { return s.In(Args{"task_id": s.Task(), "blocked_by_task_id": s.Task()}) }

func northStar(s *Site) Args { return Args{"project_id": s.ID, "text": s.Name(), "reason": "New."} }

// after makes something, and then a call that should come across it.
func after[T any](make func(*Site) T, call func(*Site) Args) func(*Site) Args {
	return func(s *Site) Args {
		make(s)
		return call(s)
	}
}

func with(call Args) func(*Site) Args { return func(*Site) Args { return maps.Clone(call) } }

// undoing has the Maker call a tool first, with the same arguments.
func undoing(tool string, sample func(*Site) Args) func(*Site) Args {
	return func(s *Site) Args {
		call := sample(s)
		s.Maker.Call(tool, call)
		return call
	}
}

var samples = map[string]func(*Site) Args{
	"remember":      func(s *Site) Args { return Args{"scope": "project", "project_key": s.Project, "body": s.Name()} },
	"recall":        after((*Site).Memory, projectMemory),
	"list_memories": projectMemory,
	"forget":        func(s *Site) Args { return Args{"id": s.Memory()} },

	"create_note": with(Args{"content": "New."}),
	"get_note":    func(s *Site) Args { return Args{"id": s.Note()} },
	"list_notes":  nothing,
	"update_note": func(s *Site) Args { return Args{"id": s.Note(), "title": "New"} },
	"append_note": func(s *Site) Args { return Args{"id": s.Note(), "content": "New."} },
	"delete_note": func(s *Site) Args { return Args{"id": s.Note()} },

	"publish_document":          with(Args{"content": "New.", "content_type": "markdown", "visibility": "restricted"}),
	"get_document":              document,
	"list_documents":            nothing,
	"update_document":           func(s *Site) Args { return Args{"slug": s.Document(), "content": "New."} },
	"append_to_document":        func(s *Site) Args { return Args{"slug": s.Document(), "content": "New."} },
	"edit_document":             documentEdit,
	"suggest_document_edit":     documentEdit,
	"list_document_suggestions": document,
	"list_document_revisions":   document,
	"restore_document_revision": func(s *Site) Args { return Args{"slug": s.Document(), "revision": "r1"} },
	"delete_document":           document,
	"associate_document":        func(s *Site) Args { return Args{"slug": s.PersonalDocument(), "project_id": s.ID} },
	"disassociate_document":     func(s *Site) Args { return Args{"slug": s.Document(), "project_id": s.ID} },
	"add_comment":               func(s *Site) Args { return Args{"slug": s.Document(), "body": "New."} },
	"delete_comment": func(s *Site) Args {
		slug := s.Document()
		return Args{"slug": slug, "id": s.Own("add_comment", Args{"slug": slug, "body": "New."}, "id")}
	},

	"write_project_doc":       func(s *Site) Args { return s.In(Args{"filename": s.Name() + ".md", "content": "New."}) },
	"read_project_doc":        projectDoc,
	"list_project_docs":       project,
	"edit_project_doc":        func(s *Site) Args { return exactEdit(s, s.ProjectDoc()) },
	"archive_project_doc":     projectDoc,
	"unarchive_project_doc":   undoing("archive_project_doc", projectDoc),
	"write_project_asset":     func(s *Site) Args { return s.In(Args{"filename": s.Name() + ".txt", "content": "New."}) },
	"read_project_asset":      asset,
	"list_project_assets":     project,
	"edit_project_asset":      func(s *Site) Args { return exactEdit(s, s.Asset()) },
	"move_project_asset":      func(s *Site) Args { return s.In(Args{"from": s.Asset(), "to": s.Name() + ".txt"}) },
	"copy_project_asset":      func(s *Site) Args { return s.In(Args{"from": s.Asset(), "to": s.Name() + ".txt"}) },
	"archive_project_asset":   asset,
	"unarchive_project_asset": undoing("archive_project_asset", asset),
	"full_text_search":        func(s *Site) Args { return s.In(Args{"query": "old line"}) },

	"list_projects":           nothing,
	"get_project":             func(s *Site) Args { return Args{"id": s.ID} },
	"update_project_progress": func(s *Site) Args { return s.In(Args{"summary": "New."}) },
	"create_task":             func(s *Site) Args { return s.In(Args{"title": "New"}) },
	"create_tasks":            func(s *Site) Args { return s.In(Args{"items": []Args{{"title": "New"}}}) },
	"get_task":                func(s *Site) Args { return Args{"id": s.Task()} },
	"list_tasks":              project,
	"update_task":             func(s *Site) Args { return Args{"id": s.Task(), "priority": "high"} },
	"add_task_blocker":        blocker,
	"remove_task_blocker":     undoing("add_task_blocker", blocker),
	"create_comment":          func(s *Site) Args { return s.In(Args{"task_id": s.Task(), "content": "New."}) },
	"list_comments":           func(s *Site) Args { return s.In(Args{"task_id": s.Comment()["task_id"]}) },
	"get_comment":             func(s *Site) Args { return s.In(Args{"comment_id": s.Comment()["comment_id"]}) },
	"update_comment": func(s *Site) Args {
		task := s.Task()
		return s.In(Args{"task_id": task, "comment_id": s.Own("create_comment", Args{"task_id": task, "content": "Old."}, "id"), "content": "New."})
	},
	"add_reaction": (*Site).Comment,
	"remove_reaction": func(s *Site) Args {
		call := s.Comment()
		s.Caller.Try("add_reaction", call)
		return call
	},
	"suggest_goal": func(s *Site) Args { return s.In(Args{"title": s.Name()}) },
	"list_goals":   after((*Site).Goal, project),
	"update_goal_progress": func(s *Site) Args {
		return s.In(Args{"goal_id": s.Goal(), "progress_percent": 10, "health": "on_track", "status_blurb": "New."})
	},
	"list_task_runs": func(s *Site) Args { return s.In(Args{"task_id": s.Task()}) },
	"get_run_log":    func(s *Site) Args { return s.In(Args{"run_id": s.Run().ID}) },
	"get_costs":      project,
	"report_no_work": with(Args{"reason": "Nothing is due."}),

	"create_skill": func(s *Site) Args {
		return s.In(Args{"scope": "project", "name": s.Name(), "description": "New.", "body": "New."})
	},
	"get_skill":    func(s *Site) Args { return Args{"id": s.Skill()} },
	"list_skills":  project,
	"update_skill": func(s *Site) Args { return Args{"id": s.Skill(), "body": "New."} },
	"fork_skill": func(s *Site) Args {
		return s.In(Args{"parent_id": s.Maker.Call("list_skills", Args{"mode": "catalog"}).Field("items.0.id"), "scope": "project", "name": s.Name()})
	},
	"delete_skill": func(s *Site) Args { return Args{"id": s.Skill()} },
	"propose_skill": func(s *Site) Args {
		return s.In(Args{"skill_name": "New", "skill_slug": s.Name(), "content": "New.", "reason": "New."})
	},
	"fetch_skill_file": func(s *Site) Args { return s.In(Args{"url": s.SkillURL()}) },

	"broker_list_tools": nothing,
	"broker_call_tool":  with(Args{"namespaced_name": "bureau.list_teams", "arguments": Args{}}),
	"list_connectors":   project,
	"add_connector": func(s *Site) Args {
		return s.In(Args{"name": s.Name(), "kind": "saas", "config": Args{"url": s.ConnectorURL()}})
	},
	"register_connector": func(s *Site) Args {
		return s.In(Args{"task_id": s.Task(), "display_name": s.Name(), "mcp_url": s.ConnectorURL()})
	},
	"test_connector":   func(s *Site) Args { return s.In(Args{"connector_id": s.Connector()}) },
	"remove_connector": func(s *Site) Args { return s.In(Args{"id": s.Connector()}) },
	"request_credential": func(s *Site) Args {
		return s.In(Args{"task_id": s.Task(), "name": "SHOP_TOKEN", "kind": "other", "instructions": "New."})
	},

	"list_teams":              nothing,
	"get_team":                project,
	"create_team":             func(s *Site) Args { return Args{"name": s.Name()} },
	"create_project":          func(s *Site) Args { return Args{"name": s.Name()} },
	"list_team_templates":     nothing,
	"list_marketplace_teams":  nothing,
	"get_marketplace_team":    with(Args{"slug": "app-dev"}),
	"apply_marketplace_team":  func(s *Site) Args { return Args{"project": s.emptyProject(), "slug": "investment"} },
	"apply_marketplace_agent": func(s *Site) Args { return Args{"project": s.emptyProject(), "slug": "app-dev", "role": "researcher"} },
	"start_team_setup":        after((*Site).RunsOn, project),
	"list_agents":             project,
	"create_hire_proposal":    func(s *Site) Args { return s.In(Args{"title": s.Name()}) },
	"update_hire_proposal":    func(s *Site) Args { return Args{"approval_id": s.HireProposal(), "title": "New"} },
	"set_agent_reports_to":    func(s *Site) Args { return s.In(Args{"agent_id": s.Hire(s.Name()), "reports_to": "dev"}) },
	"set_agent_status":        func(s *Site) Args { return s.In(Args{"agent": s.Hire(s.Name()), "status": "disabled"}) },
	"set_agent_name":          func(s *Site) Args { return s.In(Args{"agent_id": "peer", "name": s.Name()}) },
	"generate_agent_avatar":   agent,
	"list_approvals":          after((*Site).HireProposal, nothing),
	"resolve_approval":        func(s *Site) Args { return Args{"approval_id": s.HireProposal(), "status": "approved"} },

	"get_agent_system_prompt":   agent,
	"get_agent_system_prompts":  func(s *Site) Args { return s.In(Args{"items": []Args{{"agent_id": "peer", "mode": "preview"}}}) },
	"get_agent_team_context":    agent,
	"get_agent_team_contexts":   func(s *Site) Args { return s.In(Args{"items": []Args{{"agent_id": "peer"}}}) },
	"get_project_custom_prompt": project,
	"update_agent_system_prompt": func(s *Site) Args {
		return s.In(Args{"agent_id": "dev", "new_system_prompt": s.Name(), "change_summary": "New."})
	},
	"update_agent_system_prompts": func(s *Site) Args {
		return s.In(Args{"updates": []Args{{"agent_id": "dev", "new_system_prompt": s.Name(), "change_summary": "New."}}})
	},
	"update_project_custom_prompt": func(s *Site) Args { return s.In(Args{"content": s.Name()}) },
	"edit_project_custom_prompt": func(s *Site) Args {
		s.Maker.Call("update_project_custom_prompt", s.In(Args{"content": s.Word + "\nOld line."}))
		return s.In(Args{"old_string": "Old", "new_string": "New"})
	},
	"set_agent_summary":       func(s *Site) Args { return s.In(Args{"agent_id": "dev", "summary": s.Name()}) },
	"set_agent_summaries":     func(s *Site) Args { return s.In(Args{"updates": []Args{{"agent_id": "dev", "summary": s.Name()}}}) },
	"set_team_summary":        func(s *Site) Args { return s.In(Args{"summary": s.Name()}) },
	"set_agent_team_context":  func(s *Site) Args { return s.In(Args{"agent_id": "dev", "content": s.Name()}) },
	"set_agent_team_contexts": func(s *Site) Args { return s.In(Args{"updates": []Args{{"agent_id": "dev", "content": s.Name()}}}) },
	"update_chat_memory":      func(s *Site) Args { return Args{"content": s.Name()} },

	"get_profile":        nothing,
	"propose_profile":    with(Args{"reason": "New.", "persona": "New."}),
	"propose_north_star": northStar,
	"list_my_proposals":  nothing,
	"withdraw_proposal": func(s *Site) Args {
		return Args{"proposal_id": s.Own("propose_north_star", northStar(s), "proposal_id")}
	},
	"agent_onboarding":  nothing,
	"setup_memory":      with(Args{"git_remote": "example.test/tea/shop"}),
	"register":          with(Args{"name": "New"}),
	"connection_status": nothing,
}
