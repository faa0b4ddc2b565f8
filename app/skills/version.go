package skills

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"bureau/app"
	"bureau/app/projects"
	"bureau/app/text"
	"bureau/store"
)

const (
	longestTitle       = 200
	longestDescription = 1024
	derivedDescription = 200
	longestTags        = 1024

	codePinned app.Code = "skill_pinned"
)

// Saved answers a write. Its summary is of the version that was written.
type Saved struct {
	Summary
	// SkillID is ID under its name in the Hezo interface.
	SkillID app.ID `json:"skill_id"`
	// Created is false when the name was in use, and got a new version.
	Created bool `json:"created"`
	projects.Adoption
	// The rest is set when the version, or auto-loading it, waits for review.
	VersionInForce int    `json:"version_in_force,omitzero"`
	ApprovalID     app.ID `json:"approval_id,omitzero"`
	Status         string `json:"status,omitzero"`
	NextStep       string `json:"next_step,omitzero"`
}

// A change is a version about to be written.
type change struct {
	File
	text.Why
	autoLoad bool
	// approved is for what needs no review, although the owner is not the caller.
	approved bool
}

// draft returns the skill with this name in a project, or a new one.
func draft(tx *app.Tx, project app.ID, name, origin string) store.Skill {
	if skill, ok := named(tx, project, foldName(name)); ok {
		return skill
	}
	return store.Skill{ID: store.NewID(), Project: project, Name: foldName(name), Origin: origin, Author: tx.Caller.Actor(), Created: tx.Now}
}

// baseOf returns the version that a partial change builds on: the one waiting
// for review, or else the one in force.
func baseOf(tx *app.Tx, skill store.Skill) (File, error) {
	if skill.Latest == 0 {
		return File{}, nil
	}
	if _, waiting := Review.Waiting(tx, string(skill.ID)); waiting {
		return fileAt(tx, skill, skill.Latest)
	}
	return InForce(tx, skill)
}

func mayChange(tx *app.Tx, skill store.Skill) error {
	switch {
	case skill.Project == "" && tx.Caller.Kind == app.Stranger:
		return app.Denied("This connection may write skills only in its own projects.").Next(`Pass scope "project".`)
	case !skill.Archived.IsZero():
		return app.Conflict("The owner archived the skill %q.", skill.Name).Next("Choose another name, or have it restored in the Bureau window.")
	case skill.Pinned:
		return app.Fail(codePinned, "The owner pinned %q at version %d.", skill.Name, skill.Version).
			Next("It can be changed once it is unpinned in the Bureau window.")
	}
	return nil
}

// complete fills in what a file lacks, and checks it.
func complete(file File, name string) (File, error) {
	if name == "" {
		return file, app.Invalid("A skill's name needs a letter or a digit.").Next(`Pass a name such as "deploy-checklist".`)
	}
	if err := cmp.Or(app.CheckNotBlank("body", file.Body), app.CheckSize("skill", len(file.Body), MaxSize)); err != nil {
		return file, err
	}
	file.Name, file.Tags = name, cleanTags(file.Tags)
	file.Title = cmp.Or(oneLine(file.Title), name)
	if file.Description = oneLine(file.Description); file.Description == "" {
		file.Description = descriptionFrom(file.Body)
	}
	return file, cmp.Or(
		checkLength("title", file.Title, longestTitle), checkLength("description", file.Description, longestDescription),
		checkLength("list of tags", strings.Join(file.Tags, ","), longestTags),
		text.ScreenHidden("body", file.Body), text.ScreenHidden("description", file.Description),
		text.ScreenHidden("title", file.Title), text.ScreenHidden("front matter", fmt.Sprint(file.Tags, file.Extra)),
	)
}

func checkLength(noun, value string, limit int) error {
	if length := utf8.RuneCountInString(value); length > limit {
		return app.Invalid("The %s is %d characters; the limit is %d. Nothing was saved.", noun, length, limit).Next("Shorten it.")
	}
	return nil
}

// descriptionFrom takes a description from a body's own front matter, its
// first paragraph, or failing those its first heading.
func descriptionFrom(body string) string {
	if file, err := Parse(body); file.Description != "" {
		return text.Preview(file.Description, longestDescription-1) // with room for an ellipsis
	} else if err == nil {
		body = file.Body
	}
	var heading, paragraph string
	for line := range strings.Lines(text.WithoutLoneCR(body)) {
		line = strings.TrimSpace(line)
		isProse := line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "```")
		if paragraph != "" && (!isProse || len(paragraph) > 4*derivedDescription) {
			break
		}
		if isProse {
			paragraph += line + " "
		}
		heading = cmp.Or(heading, strings.Trim(line, "# "))
	}
	return text.Preview(cmp.Or(paragraph, heading), derivedDescription)
}

// save writes a new version. It comes into force at once, unless it would
// replace one that the owner has reviewed; then, like a wish to auto-load, it
// waits for the owner.
func save(tx *app.Tx, skill store.Skill, c change) (Saved, error) {
	file, err := complete(c.File, skill.Name)
	if err := cmp.Or(err, mayChange(tx, skill)); err != nil {
		return Saved{}, err
	}
	revision, err := text.Write(tx, skill.ID, file.String(), c.Why)
	if err != nil {
		return Saved{}, err
	}
	created, approved := skill.Latest == 0, c.approved || tx.Caller.IsOwner()
	skill.Latest, skill.Updated = revision.Number, tx.Now
	written := describedBy(skill, file, revision.Number)
	if approved {
		written.Reviewed, written.AutoLoad = true, skill.AutoLoad || c.autoLoad
	}
	if approved || !skill.Reviewed || sameAsInForce(tx, skill, file) {
		skill = written
	} else {
		written.Reviewed, written.AutoLoad = false, false
	}
	tx.Touch(skill.Project, skill.ID, skill.Name)
	if err := store.Skills.Put(tx.Store, skill); err != nil {
		return Saved{}, err
	}
	saved := Saved{Summary: summarise(written), SkillID: skill.ID, Created: created}
	if approved {
		return saved, dropReview(tx, skill, "The owner wrote a newer version.")
	}
	return askReview(tx, skill, file, c.autoLoad, saved)
}

func sameAsInForce(tx *app.Tx, skill store.Skill, file File) bool {
	current, err := InForce(tx, skill)
	return err == nil && current.String() == file.String()
}
