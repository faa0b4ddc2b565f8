package broker

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"bureau/app"
	"bureau/app/broker/upstream"
	"bureau/app/process"
	"bureau/app/text"
	"bureau/app/vault"
)

// The values of probe_error.
const (
	probeAuthRequired = "auth_required"
	probeUnreachable  = "unreachable"
)

// check contacts a connector now, and records how that went and what it offers.
func check(ctx context.Context, a *app.App, c Connector) error {
	if c.Kind == API {
		return nil
	}
	return linkTo(a, c.ID).recheck(ctx)
}

func checkLater(tx *app.Tx, c Connector) {
	tx.Store.AfterCommit(func() {
		tx.App.Go(func(ctx context.Context) { _ = check(ctx, tx.App, c) }) // its outcome is recorded
	})
}

func (l *link) connect(ctx context.Context, c Connector) (*upstream.Session, error) {
	if c.Kind == Hosted {
		return upstream.Remote{URL: c.Config.URL, Transport: c.Config.Transport, HTTP: l.client(), ToolsChanged: l.toolsChanged}.Connect(ctx)
	}
	command, err := commandOf(ctx, l.app, c.Config)
	if err != nil {
		return nil, err
	}
	known, err := redactorFor(l.app, c)
	if err != nil {
		return nil, err
	}
	return upstream.Local{Command: command, Redact: known.Reader, ToolsChanged: l.toolsChanged}.Connect(ctx)
}

// commandOf fills in a local server's secrets: the owner saw them named beside the command.
func commandOf(ctx context.Context, a *app.App, config Config) (func() *exec.Cmd, error) {
	path, err := process.Find(config.Command)
	if err != nil {
		return nil, err
	}
	words := slices.Concat(config.Args, process.Environment(path))
	for name, value := range config.Env {
		words = append(words, name+"="+value)
	}
	for i, word := range words {
		words[i], err = vault.Substitute(process.ExpandHome(word), func(name string) (string, error) {
			_, value, err := vault.Lookup(ctx, a, name)
			return value, err
		})
		if err != nil {
			return nil, err
		}
	}
	home, _ := os.UserHomeDir()
	folder := cmp.Or(process.ExpandHome(config.Folder), home)
	if _, err := os.Stat(folder); err != nil && config.Folder != "" {
		return nil, app.Fail(CodeUnreachable, "The server's folder %s does not exist.", folder).Next("Tell the user.")
	} else if err != nil {
		folder = os.TempDir()
	}
	return func() *exec.Cmd {
		command := exec.Command(path, words[:len(config.Args)]...)
		command.Env, command.Dir = words[len(config.Args):], folder
		return command
	}, nil
}

// list compares a session's tools with the store's, and records that it works.
func (l *link) list(ctx context.Context, session *upstream.Session) (err error) {
	// The list counts as fresh only once it has been compared, and if no change was announced meanwhile.
	began, changes := l.app.Now(), l.changes.Load()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.listed = began; err != nil || l.changes.Load() != changes {
			l.listed = time.Time{}
		}
	}()
	listed, err := session.Tools(ctx)
	if err != nil {
		return err
	}
	// What reads like a short secret in a definition is a default or a choice, which hiding would break.
	known, err := vault.Known(l.app)
	if err != nil {
		return err
	}
	for i, tool := range listed {
		clean, err := known.JSON(jsontext.Value(tool.Raw))
		if err != nil {
			return err
		}
		listed[i] = gjson.ParseBytes(clean)
	}
	offered := parseTools(listed)
	return update(l.app, l.id, func(tx *app.Tx, c *Connector) error {
		if err := l.lifetime.Err(); err != nil {
			return err
		}
		c.Health.Probed, c.Health.ProbeError, c.Health.Problem, c.Health.AuthError = tx.Now, "", "", ""
		c.Health.Activated, c.Health.Revoked = cmp.Or(c.Health.Activated, tx.Now), time.Time{}
		return cmp.Or(settle(tx, *c, signInLost), syncTools(tx, *c, offered))
	})
}

// recordFailure notes on a connector why it could not be used.
func recordFailure(a *app.App, id app.ID, cause error) {
	c, err := current(a, id)
	if err != nil || c.Health.RefreshRefused {
		return
	}
	failure := explain(a, c, cause)
	app.LogFailure("recording a connector's failure", update(a, id, func(tx *app.Tx, c *Connector) error {
		c.Health.Probed, c.Health.ProbeError, c.Health.Problem = tx.Now, probeUnreachable, failure.Message
		if failure.Code != CodeAuthRequired {
			return nil
		}
		if c.Health.ProbeError = probeAuthRequired; !hasCredential(*c) {
			return nil
		}
		isNews := c.Health.AuthError == "" && !c.Health.Activated.IsZero()
		if c.Health.AuthError = "The server refused the stored credential."; !isNews {
			return nil
		}
		return notify(tx, *c, signInLost, c.DisplayName+" needs you to sign in again", c.Health.AuthError)
	}))
}

func hasCredential(c Connector) bool { return c.Key != "" || len(SecretsIn(c.Config)) > 0 }

// explain turns any failure to use a connector into an error without secrets.
func explain(a *app.App, c Connector, cause error) *app.Error {
	known, err := redactorFor(a, c)
	if err != nil {
		return app.AsError(err)
	}
	if failure, ok := errors.AsType[*app.Error](cause); ok {
		return known.Error(failure)
	}
	if request, ok := errors.AsType[*url.Error](cause); ok {
		cause = request.Err
	}
	switch {
	case errors.Is(cause, upstream.ErrItself):
		return app.AsError(itself())
	case errors.Is(cause, upstream.ErrUnauthorized):
		return app.Fail(CodeAuthRequired, "%s needs the owner to sign in.", c.Name).Next("Ask the user to sign in to it under Connectors in the Bureau window.")
	case errors.Is(cause, context.DeadlineExceeded):
		return app.Fail(CodeTimeout, "%s did not answer in time.", c.Name).Next("Try again later, or tell the user.").Retry()
	case errors.Is(cause, context.Canceled):
		return app.AsError(cause)
	}
	const longestCause = 2_200
	reason, _ := text.Excerpt(strings.TrimSuffix(known.Text(cause.Error()), "."), longestCause)
	return app.Fail(CodeUnreachable, "%s cannot be reached: %s.", c.Name, reason).Next("Try again later, or tell the user.").Retry()
}
