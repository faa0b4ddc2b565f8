package broker

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"bureau/app"
	"bureau/app/broker/upstream"
	"bureau/app/text"
	"bureau/app/vault"
)

const (
	probeTimeout   = 20 * time.Second
	longestExcerpt = 500
	greeting       = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"Bureau","version":%q}}}`
)

// A knocking is a hosted server's raw answer to a first message.
type knocking struct {
	status          int
	challenge, body string
}

func knock(ctx context.Context, client *http.Client, c Connector) (knocking, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	method, body := http.MethodPost, fmt.Sprintf(greeting, app.Version)
	if c.Config.Transport == upstream.SSE {
		method, body = http.MethodGet, ""
	}
	request, err := http.NewRequestWithContext(ctx, method, c.Config.URL, strings.NewReader(body))
	if err != nil {
		return knocking{}, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := client.Do(request)
	if err != nil {
		return knocking{}, err
	}
	defer func() { _ = response.Body.Close() }()
	return knocking{response.StatusCode, strings.Join(response.Header.Values("WWW-Authenticate"), ", "), firstMessage(response)}, nil
}

// firstMessage stops at the first event of a stream, which may never end. It
// reads enough for any secret that starts within an excerpt to be there whole.
func firstMessage(response *http.Response) string {
	isStream := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
	lines := bufio.NewReader(io.LimitReader(response.Body, 4*vault.LargestValue))
	var message strings.Builder
	for {
		line, err := lines.ReadString('\n')
		message.WriteString(line)
		if data, isData := strings.CutPrefix(line, "data:"); err != nil || isStream && isData && strings.TrimSpace(data) != "" {
			return message.String()
		}
	}
}

// TestInput names a hosted connector.
type TestInput struct {
	Project   string `json:"project,omitzero"`
	Connector string `json:"connector_id"`
}

// A Probe is how a hosted server answered.
type Probe struct {
	OK bool `json:"ok"`
	// Status is the HTTP status, or 0 if there was no answer.
	Status          int     `json:"status"`
	URL             string  `json:"mcp_url"`
	SecretName      *string `json:"secret_name"`
	TokenSent       bool    `json:"token_sent"`
	WWWAuthenticate *string `json:"www_authenticate"`
	BodyExcerpt     string  `json:"body_excerpt"`
	Hint            string  `json:"hint"`
}

// Test sends a hosted server its first message, with the stored credential.
var Test = app.Do("connectors.test", app.Needs(app.ScopeBrokerRead), func(call *app.Call, in TestInput) (Probe, error) {
	a := call.Session.App
	c, err := app.Within(call.Read, func(tx *app.Tx) (Connector, error) { return findFor(tx, in.Project, in.Connector) })
	if err = cmp.Or(err, checkOn(c)); err != nil {
		return Probe{}, err
	}
	if c.Kind != Hosted {
		return Probe{}, app.Invalid("Only a saas connector can be tested, and %s is %s.", c.Name, c.Kind).Next("list_connectors shows its state.")
	}
	probe := Probe{URL: c.Config.URL, TokenSent: hasCredential(c), SecretName: orNull(cmp.Or(append([]string{c.Key}, SecretsIn(c.Config)...)...))}
	answer, err := knock(call, linkTo(a, c.ID).client(), c)
	if err != nil {
		failure := explain(a, c, err)
		if recordFailure(a, c.ID, err); failure.Code != CodeUnreachable && failure.Code != CodeTimeout {
			return probe, failure
		}
		probe.Hint = failure.Message
		return probe, nil
	}
	known, err := redactorFor(a, c)
	if err != nil {
		return probe, err
	}
	ctx, cancel := context.WithTimeout(call, probeTimeout)
	defer cancel()
	probe.OK, probe.Status = check(ctx, a, c) == nil, answer.status
	probe.WWWAuthenticate = orNull(text.Preview(known.Text(answer.challenge), longestExcerpt))
	probe.BodyExcerpt, probe.Hint = text.Preview(known.Text(answer.body), longestExcerpt), hintFor(probe)
	return probe, nil
})

func hintFor(probe Probe) string {
	isRefused := probe.Status == http.StatusUnauthorized || probe.Status == http.StatusForbidden
	switch {
	case probe.OK:
		return "The server answers. If broker_list_tools lacks one of its tools, the owner has not enabled it."
	case isRefused && probe.TokenSent:
		return "The server no longer accepts the stored credential. Ask the user to sign in again in the Bureau window."
	case isRefused:
		return "The server wants a credential. Ask the user to sign in to it in the Bureau window."
	default:
		return "The address answers, but not as an MCP server. Check it against the provider's documentation."
	}
}

// orNull makes a missing value null in a result.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
