package runs

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"bureau/app"
	"bureau/app/runs/sandbox"
	"bureau/store"
)

// Folders in the data folder. A task's work stays; a run's scratch goes when it ends.
const (
	workFolder    = "work"
	scratchFolder = "scratch"
)

func taskFolder(a *app.App, task app.ID) string {
	return filepath.Join(a.Home, workFolder, string(task))
}

// A site is where, and how confined, a program works.
type site struct {
	sandbox.Spec
	// scratch holds home, and goes with it when the work is over.
	scratch, home string
	// run, if set, is the run whose gate the program can reach.
	run *liveRun
}

// newSite makes the folders for a task's work, or for work that is not kept if
// there is no task. Call clear afterwards, even if it fails.
func newSite(a *app.App, options Options, task app.ID, confined bool) (site, error) {
	s := site{scratch: filepath.Join(a.Home, scratchFolder, string(store.NewID()))}
	s.home, s.ReadOnly, s.Private, s.Unconfined = filepath.Join(s.scratch, "home"), options.Readable, a.Home, !confined
	s = s.in(filepath.Join(s.scratch, "work"))
	if task != "" {
		s = s.in(taskFolder(a, task))
	}
	// With the host's own port, the links that tools return work inside as well.
	address, err := url.Parse(a.URL)
	if err != nil {
		return s, err
	}
	s.Port, _ = strconv.Atoi(address.Port())
	if info, err := os.Lstat(s.Dir); err == nil && !info.IsDir() {
		return s, app.Conflict("The task's work folder has been replaced by a link or a file.").Next("Delete it: %s", s.Dir)
	}
	return s, errors.Join(os.MkdirAll(s.Dir, 0o700), os.MkdirAll(filepath.Join(s.home, "tmp"), 0o700))
}

func (s site) in(folder string) site {
	s.Dir, s.Writable = folder, []string{folder, s.home}
	return s
}

func (s site) clear() {
	// A link or a file in the folder's place is the owner's to delete.
	if info, err := os.Lstat(s.Dir); err == nil && info.IsDir() {
		_ = os.Remove(s.Dir) // only if nothing was left in it
	}
	app.LogFailure("removing a scratch folder", sandbox.Remove(s.scratch))
}

// A cell is a site that is open for one program.
type cell struct {
	*sandbox.Box
	gate        *gate
	environment []string
}

func (s site) open() (*cell, error) {
	box, err := sandbox.Open(s.Spec)
	if err != nil {
		return nil, err
	}
	temporary := filepath.Join(s.home, "tmp")
	c := &cell{Box: box, environment: []string{
		"HOME=" + s.home, "USERPROFILE=" + s.home, "APPDATA=" + s.home, "LOCALAPPDATA=" + s.home,
		"TMPDIR=" + temporary, "TEMP=" + temporary, "TMP=" + temporary, "GIT_TERMINAL_PROMPT=0",
	}}
	if s.run == nil {
		return c, nil
	}
	if c.gate, err = openGate(s.run, box.Address, s.home); err != nil {
		box.Close()
		return nil, err
	}
	c.environment = append(c.environment, c.gate.environment...)
	return c, nil
}

// connect serves the gate, once the program has started.
func (c *cell) connect() error {
	listener, err := c.Listener()
	if err == nil && c.gate != nil {
		c.gate.serve(listener)
	} else if err == nil {
		err = listener.Close()
	}
	return err
}

func (c *cell) close() {
	if c.gate != nil {
		c.gate.close()
	}
	c.Close()
}

// changedSince reports whether anything in a work folder was written after a
// time. Of git's own files only the branches count, since even reading writes others.
func changedSince(folder string, since time.Time) (changed bool) {
	git := filepath.Join(folder, ".git")
	for _, root := range []string{filepath.Join(git, "refs"), folder} {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
			if path == git || entry == nil {
				return fs.SkipDir
			}
			if info, err := entry.Info(); changed || err == nil && info.ModTime().After(since) {
				changed = true
				return fs.SkipAll
			}
			return nil
		})
	}
	return changed
}
