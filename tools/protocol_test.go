package tools_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"bureau/app"
	"bureau/app/access"
	"bureau/app/host"
	"bureau/tools/tooltest"
)

const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

// A wire speaks to a relay in raw lines.
type wire struct {
	t   *testing.T
	in  io.WriteCloser
	out *bufio.Reader
}

func newWire(t *testing.T, b *tooltest.Bureau) wire {
	in, out := b.Pipe(host.Hello{})
	return wire{t, in, bufio.NewReader(out)}
}

func (w wire) send(line string) {
	_, err := io.WriteString(w.in, line+"\n")
	require.NoError(w.t, err)
}

func (w wire) receive() gjson.Result {
	line, err := w.out.ReadString('\n')
	require.NoError(w.t, err)
	require.True(w.t, gjson.Valid(line), line)
	return gjson.Parse(line)
}

func (w wire) ask(line string) gjson.Result {
	w.send(line)
	return w.receive()
}

func callLine(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"method":"tools/call","params":{"name":%q,"arguments":%s},"jsonrpc":"2.0","id":%d}`, tool, arguments, id)
}

func TestBadMessagesGetAnErrorAndTheSessionGoesOn(t *testing.T) {
	w := newWire(t, tooltest.New(t))
	for name, bad := range map[string]struct{ line, id string }{
		"not JSON":        {`{"jsonrpc":"2.0","id":1,"method":`, "null"},
		"not an object":   {`[1, 2]`, "null"},
		"unknown method":  {`{"jsonrpc":"2.0","id":"a","method":"owner/approve"}`, `"a"`},
		"unknown tool":    {callLine(2, "requests.decide", `{}`), "2"},
		"wrong version":   {`{"jsonrpc":"1.0","id":3,"method":"ping"}`, "3"},
		"owner's request": {`{"id":4,"operation":"keys.create","input":{"name":"x"}}`, "4"},
		"oversized":       {callLine(5, "create_note", `{"content":"`+strings.Repeat("x", 17<<20)+`"}`), "5"},
		"too deep":        {callLine(6, "create_note", strings.Repeat("[", 100_000)), "null"},
	} {
		answer := w.ask(bad.line)
		require.True(t, answer.Get("error.code").Exists(), "%s: %s", name, answer)
		require.Equal(t, bad.id, answer.Get("id").Raw, name)
		require.True(t, w.ask(`{"jsonrpc":"2.0","id":9,"method":"ping"}`+"\r").Get("result").Exists(), name)
	}
}

func TestBothErasAreServedOnStdio(t *testing.T) {
	w := newWire(t, tooltest.New(t))
	discovered := w.ask(`{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{` + modernMeta + `}}`)
	require.Contains(t, discovered.Get("result.supportedVersions").Raw, "2026-07-28")
	modern := w.ask(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list_notes",` + modernMeta + `}}`)
	require.Equal(t, "complete", modern.Get("result.resultType").Str)

	opened := w.ask(`{"jsonrpc":"2.0","id":3,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"old","version":"1"}}}`)
	require.Equal(t, "2024-11-05", opened.Get("result.protocolVersion").Str)
	legacy := w.ask(callLine(4, "list_notes", `{}`)).Get("result")
	require.JSONEq(t, legacy.Get("structuredContent").Raw, legacy.Get("content.0.text").Str)
	require.False(t, legacy.Get("resultType").Exists())
}

func TestCallsSentBeforeTheInputEndsAreAnswered(t *testing.T) {
	w := newWire(t, tooltest.New(t))
	_, err := io.WriteString(w.in, callLine(1, "create_note", `{"content":"last words"}`))
	require.NoError(t, err)
	require.NoError(t, w.in.Close())
	require.Equal(t, "last words", w.receive().Get("result.structuredContent.title").Str)
}

func TestASlowCallHoldsUpNoOther(t *testing.T) {
	entered, release := make(chan struct{}), make(chan struct{})
	w := newWire(t, tooltest.New(t, func(a *app.App) error {
		app.Wrote.Handle(a, func(*app.Tx, string) error {
			close(entered)
			<-release
			return nil
		})
		return nil
	}))
	w.send(callLine(1, "create_note", `{"content":"slow"}`))
	<-entered
	require.EqualValues(t, 2, w.ask(callLine(2, "list_notes", `{}`)).Get("id").Int())
	close(release)
	require.EqualValues(t, 1, w.receive().Get("id").Int())
}

func TestAReadThatCannotFinishHoldsUpNoOtherCall(t *testing.T) {
	b := tooltest.New(t)
	other, w := b.Assistant("Other"), newWire(t, b)
	other.Call("publish_document", tooltest.Args{"content_type": "markdown", "visibility": "restricted", "slug": "long", "content": strings.Repeat("A line of text.\n", 200_000)})

	// The relay is stuck passing on the first answer, so the host is stuck writing the second.
	for id := range 2 {
		w.send(callLine(id, "get_document", `{"slug":"long","mode":"full"}`))
		time.Sleep(100 * time.Millisecond)
	}
	w.send(callLine(2, "create_note", `{"content":"meanwhile"}`))
	require.Eventually(t, func() bool { return other.Call("list_notes", nil).Get("items.0").Exists() }, 10*time.Second, 5*time.Millisecond)

	answered := []int64{w.receive().Get("id").Int(), w.receive().Get("id").Int(), w.receive().Get("id").Int()}
	require.ElementsMatch(t, []int64{0, 1, 2}, answered)
}

func TestClientsAreToldWhenTheirToolsChange(t *testing.T) {
	b := tooltest.New(t)
	c := b.Assistant("Desktop")
	require.Contains(t, c.ToolNames(), "get_note")
	told := make(chan string, 8)
	c.MCP.OnNotification(func(n mcp.JSONRPCNotification) { told <- n.Method })
	stop, err := c.MCP.ListenAsync(context.Background(), mcp.SubscriptionFilter{ToolsListChanged: true}, nil)
	require.NoError(t, err)
	defer stop()
	require.Equal(t, mcp.MethodNotificationSubscriptionsAcknowledged, <-told)

	tooltest.Owner(b, access.Update, access.UpdateInput{ID: c.Connection, Scopes: &[]app.Scope{app.ScopeMemoryRead}})
	select {
	case method := <-told:
		require.Equal(t, mcp.MethodNotificationToolsListChanged, method)
	case <-time.After(10 * time.Second):
		require.Fail(t, "no notification came")
	}
	require.NotContains(t, c.ToolNames(), "get_note")
	c.Refused(app.CodeDenied, "list_notes", nil)
}

func TestAnOlderClientThatListensOverHTTPIsToldToo(t *testing.T) {
	b := tooltest.New(t)
	key := tooltest.Owner(b, access.CreateKey, access.CreateKeyInput{Name: "Script"})
	over, err := transport.NewStreamableHTTP(b.App.URL+"/mcp",
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + key.Token}), transport.WithContinuousListening()) //nolint:staticcheck // the older era is the point
	require.NoError(t, err)
	c := tooltest.Connect(t, over, client.WithLegacyProtocolOnly()) //nolint:staticcheck // the older era is the point
	var told atomic.Bool
	c.MCP.OnNotification(func(n mcp.JSONRPCNotification) { told.Store(n.Method == mcp.MethodNotificationToolsListChanged) })

	// Its stream opens in its own time, so the rights change until it hears.
	for changes := 0; !told.Load(); changes++ {
		require.Less(t, changes, 1000, "no notification came")
		c.Tools()
		tooltest.Owner(b, access.Update, access.UpdateInput{ID: key.ID, Scopes: new(app.AllScopes[:1+changes%2])})
		time.Sleep(10 * time.Millisecond)
	}
}

func post(t *testing.T, b *tooltest.Bureau, body string, headers ...string) (status int, answer gjson.Result) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, b.App.URL+"/mcp", strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer func() { require.NoError(t, response.Body.Close()) }()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, gjson.ParseBytes(text)
}

func TestHTTPTakesKeysAndRefusesOtherSites(t *testing.T) {
	b := tooltest.New(t)
	key := tooltest.Owner(b, access.CreateKey, access.CreateKeyInput{Name: "Script"}).Token
	const hello = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}`
	for wanted, cases := range map[int][][]string{
		http.StatusOK:           {{"Origin", b.App.URL}, {"Authorization", "bearer " + key}},
		http.StatusForbidden:    {{"Origin", "https://example.com"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Host", "example.com"}},
		http.StatusUnauthorized: {{"Authorization", "Bearer bureau_wrong"}, {"Authorization", "Basic " + key}},
	} {
		for _, headers := range cases {
			status, _ := post(t, b, hello, headers...)
			require.Equal(t, wanted, status, headers)
		}
	}

	large := strings.Repeat("\x01", 1<<20)
	require.Equal(t, "Script", b.HTTP(key).Call("create_note", tooltest.Args{"title": "big", "content": large}).Field("source"))
	b.HTTP("").Refused(app.CodeDenied, "list_notes", nil)
}
