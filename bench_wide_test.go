//go:build bench

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"bureau/app"
	"bureau/app/access"
	"bureau/app/host"
	"bureau/app/outbound"
	"bureau/store"
	"bureau/tools"
	"bureau/tools/tooltest"
)

// A survey times everything on one store.
type survey struct {
	*machine
	site *tooltest.Site
	// seeded are the samples that restart the host, and so are taken once.
	seeded map[string]args
}

func newSurvey(t *testing.T) survey {
	m, web := newMachine(t, modelEnv(t), "BUREAU_PASSPHRASE=only for timing"), httptest.NewServer(tooltest.WebHandler())
	t.Cleanup(web.Close)
	m.run("do", outbound.Allow.Name(), fmt.Sprintf(`{"address": %q}`, web.URL))
	connect := func(hello host.Hello) tooltest.TryFunc {
		if hello.Agent != "" {
			return m.start(m.executable, "mcp", "--agent", hello.Agent).handshake().try
		}
		return m.start(m.executable, "mcp", "--as", hello.As).handshake().try
	}
	stage := tooltest.Stage{T: t, Owner: m.owner(), Web: web.URL, Connect: connect, Seed: m.seed}
	return survey{m, tooltest.NewSite(stage, "shop", "porcelain"), map[string]args{}}
}

// seed writes straight to the data file, between two hosts.
func (m *machine) seed(write func(*app.Tx) error) {
	m.run("stop")
	a, err := app.Open(m.data, app.Options{})
	require.NoError(m.t, err)
	require.NoError(m.t, errors.Join(a.System().Write(write), a.Close()))
	m.run("inbox")
}

// takeSeededSamples gives the sample run a log of so many pieces of 32 KB.
func (s survey) takeSeededSamples(pieces int) {
	for _, tool := range tooltest.SeededTools {
		s.seeded[tool] = s.site.Sample(tool)
	}
	run, text := s.seeded["get_run_log"]["run_id"].(app.ID), strings.Repeat("\n[agent] Another step is done now.", 960)
	s.seed(func(tx *app.Tx) (err error) {
		for i := range pieces {
			err = errors.Join(err, store.LogPieces.Put(tx.Store, store.LogPiece{ID: store.NewID(), Run: run, End: (i + 1) * len(text), Text: text}))
		}
		return err
	})
}

// crowd fills the site's own project with ten times the usual: 100,000 memories
// and tasks, 10,000 notes and comments, 2,000 documents, and 500 each of assets,
// skills and decided requests; and adds 100 other projects.
func (s survey) crowd(t *testing.T) {
	texts, folder, site := memoryTexts(t, memoryManyItems), t.TempDir(), s.site
	require.NoError(t, os.WriteFile(filepath.Join(s.home, "facts.txt"), []byte(strings.Join(texts, "\n")), 0o600))
	for i := range 10_000 {
		require.NoError(t, os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".md")), []byte(strings.Join(texts[i*10:][:10], "\n\n")), 0o600))
	}
	t.Logf("importing 100,000 facts: %v", median(1, func(int) { s.run("import", "--project", site.Project, filepath.Join(s.home, "facts.txt")) }))
	t.Logf("importing 10,000 notes: %v", median(1, func(int) { s.run("import", folder) }))
	for batch := range slices.Chunk(texts, 50) {
		var items []args
		for _, text := range batch {
			items = append(items, args{"title": strings.ToValidUTF8(text[:60], ""), "body": text})
		}
		site.Maker.Call("create_tasks", site.In(args{"items": items}))
	}
	for i, text := range texts[:10_000] {
		site.Maker.Call("create_comment", args{"task_id": fmt.Sprint("SH-", 1+i/10), "content": strings.ReplaceAll(text, "@", "")})
		if i%5 == 0 {
			site.Maker.Call("write_project_doc", site.In(args{"filename": site.Name() + ".md", "content": strings.Join(texts[i:][:20], "\n\n")}))
		}
		if i%20 == 0 {
			site.Asset()
			site.Skill()
			site.Caller.Call("resolve_approval", args{"approval_id": site.HireProposal(), "status": "denied"})
		}
		if i%100 == 0 {
			site.Maker.Call("create_project", args{"name": site.Name()})
		}
	}
	s.run("check")
}

// overHTTP calls tools with a new key that has every scope.
func (s survey) overHTTP(member string) tooltest.TryFunc {
	key, err := host.Call(s.t.Context(), s.owner(), access.CreateKey, access.CreateKeyInput{Name: s.site.Name(), Agent: member})
	require.NoError(s.t, err)
	_, err = host.Call(s.t.Context(), s.owner(), access.Update, access.UpdateInput{ID: key.ID, Scopes: &app.AllScopes})
	require.NoError(s.t, err)
	encoder, session := &process{t: s.t}, ""
	post := func(method string, params args) gjson.Result {
		request, err := http.NewRequest(http.MethodPost, key.URL, bytes.NewReader(encoder.request(method, params)))
		require.NoError(s.t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + key.Token}, "Content-Type": {"application/json"}, "Mcp-Session-Id": {session}}
		response, err := http.DefaultClient.Do(request)
		require.NoError(s.t, err)
		defer func() { _ = response.Body.Close() }()
		body, err := io.ReadAll(response.Body)
		require.NoError(s.t, err)
		session = cmp.Or(session, response.Header.Get("Mcp-Session-Id"))
		return gjson.GetBytes(body, "result")
	}
	post("initialize", args{"protocolVersion": "2025-06-18"})
	return func(tool string, arguments args) tooltest.Result {
		return toolResult(s.t, post("tools/call", args{"name": tool, "arguments": arguments}))
	}
}

// timeTools gives each tool's median. Some allow only a few calls, and a refusal is not timed.
func (s survey) timeTools(assistant, member tooltest.TryFunc) map[string]time.Duration {
	s.site.Caller.Try = assistant
	medians := map[string]time.Duration{}
	for _, tool := range tools.Catalogue().Tools() {
		try := assistant
		if slices.Contains(tooltest.MemberTools, tool.Name) {
			try = member
		}
		var times []time.Duration
		for range map[bool]int{true: 2, false: 7}[strings.Contains(tool.Name, "propos")] {
			arguments, taken := s.seeded[tool.Name]
			if !taken {
				arguments = s.site.Sample(tool.Name)
			}
			started := time.Now()
			if result := try(tool.Name, arguments); !result.IsError {
				times = append(times, time.Since(started))
			}
		}
		if len(times) > 0 {
			medians[tool.Name] = medianOf(len(times), func(i int) time.Duration { return times[i] })
		}
	}
	return medians
}

func printSlowestFirst(title string, columns ...map[string]time.Duration) {
	slowest := map[string]time.Duration{}
	for _, column := range columns {
		for name, took := range column {
			slowest[name] = max(slowest[name], took)
		}
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintf(out, "\n%s\t\n", title)
	for _, name := range slices.SortedFunc(maps.Keys(slowest), func(a, b string) int { return cmp.Compare(slowest[b], slowest[a]) }) {
		row := name
		for _, column := range columns {
			row += "\t" + map[bool]string{true: milliseconds(column[name]), false: "refused"}[column[name] > 0]
		}
		_, _ = fmt.Fprintln(out, row+"\t")
	}
	_ = out.Flush()
}

func TestBenchEverything(t *testing.T) {
	var byTool, byCommand []map[string]time.Duration
	for _, crowded := range []bool{false, true} {
		s := newSurvey(t)
		if crowded {
			s.crowd(t)
		}
		s.takeSeededSamples(map[bool]int{false: 3, true: 300}[crowded])
		byTool = append(byTool, s.timeTools(s.site.Caller.Try, s.site.Member("dev").Try), s.timeTools(s.overHTTP(""), s.overHTTP("shop/dev")))
		byCommand = append(byCommand, s.timeCommands())
	}
	printSlowestFirst("Tool\tsmall, stdio\tsmall, HTTP\tlarge, stdio\tlarge, HTTP", byTool...)
	printSlowestFirst("Command\tsmall\tlarge", byCommand...)
}
