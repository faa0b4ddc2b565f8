//go:build bench

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bureau/app"
)

const (
	memoryItems, memoryManyItems = 10_000, 100_000
	// A round makes this many calls.
	memoryCalls, memoryRounds, memoryClients = 100, 5, 8
)

// memoryTexts are distinct pieces of English, 100 to 200 characters long, taken
// from the comments of Go's own source: real prose that every machine here has.
func memoryTexts(t *testing.T, count int) (texts []string) {
	seen, text := map[string]bool{}, ""
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	source := filepath.Join(strings.TrimSpace(string(root)), "src")
	require.NoError(t, filepath.WalkDir(source, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || len(texts) >= count || filepath.Ext(path) != ".go" {
			return err
		}
		content, _ := os.ReadFile(path) // a few folders are named like files
		for line := range strings.Lines(string(content)) {
			prose, ok := strings.CutPrefix(strings.TrimSpace(line), "// ")
			if !ok || len(prose) < 30 || len(prose) > 99 || seen[prose] || len(memoryWord.FindAllString(prose, 3)) < 2 {
				continue
			}
			// Neighbours share a line, or the source would not be long enough.
			if seen[prose], text = true, text+" "+prose; len(text) > 100 {
				texts, text = append(texts, text[1:]), " "+prose
			}
		}
		return nil
	}))
	require.GreaterOrEqual(t, len(texts), count)
	return texts
}

var memoryWord = regexp.MustCompile(`\b[a-z]{5,}\b`)

// A memoryServer is Bureau or a peer, with the same facts and questions.
type memoryServer struct {
	*process
	start  func() *process
	texts  []string
	stored int
	asked  int

	saveTool, searchTool, listTool string
	save                           func(text string) args
	list                           args
}

func (s *memoryServer) take(count int) []string {
	s.stored += count
	return s.texts[s.stored-count : s.stored]
}

// fill saves facts through several clients at once, and returns the writes a second.
func (s *memoryServer) fill(total, clients int) float64 {
	var writers []func()
	for range clients {
		p, texts := s.start().handshake(), s.take(total/clients)
		defer p.close()
		writers = append(writers, func() { p.timeCalls(len(texts), s.saveTool, func(i int) args { return s.save(texts[i]) }) })
	}
	var writing sync.WaitGroup
	started := time.Now()
	for _, write := range writers {
		writing.Go(write)
	}
	writing.Wait()
	return float64(total) / time.Since(started).Seconds()
}

func (s *memoryServer) timeSaves() time.Duration {
	texts := s.take(memoryCalls)
	return s.timeCalls(memoryCalls, s.saveTool, func(i int) args { return s.save(texts[i]) })
}

func (s *memoryServer) timeSharedSaves() time.Duration {
	return time.Duration(float64(time.Second) / s.fill(2*memoryCalls*memoryClients, memoryClients))
}

func (s *memoryServer) timeStarts() time.Duration { return timeStarts(s.start, func() {}) }

// inTurns measures two things in alternating rounds, so that a busy moment of
// the machine falls on both, and returns the median round of each.
func inTurns(ours, theirs func() time.Duration) (time.Duration, time.Duration) {
	var others []time.Duration
	own := medianOf(memoryRounds, func(int) time.Duration {
		others = append(others, theirs())
		return ours()
	})
	return own, medianOf(memoryRounds, func(i int) time.Duration { return others[i] })
}

// query is three words of a stored fact, which every server can match.
func (s *memoryServer) query(i int) args {
	return args{"query": strings.Join(memoryWord.FindAllString(s.texts[i*17%memoryItems], 3), " "), "limit": 10}
}

// timeSearches never repeats a query.
func (s *memoryServer) timeSearches() time.Duration {
	s.asked += memoryCalls
	return s.timeCalls(memoryCalls, s.searchTool, func(i int) args { return s.query(s.asked + i) })
}

// timeQuestions asks what no fact has all the words of, so that every fact's meaning is compared.
func (s *memoryServer) timeQuestions() time.Duration {
	s.asked += memoryCalls
	return s.timeCalls(memoryCalls, s.searchTool, func(i int) args {
		return args{"query": fmt.Sprint("What did we decide about the ", s.query(s.asked + i)["query"], " for our customers?"), "limit": 10}
	})
}

func (s *memoryServer) timeLists() time.Duration {
	return s.timeCalls(memoryCalls, s.listTool, func(int) args { return s.list })
}

// timeStarts is the time from starting a program to having its tools. before runs off the clock.
func timeStarts(start func() *process, before func()) time.Duration {
	return medianOf(5, func(int) time.Duration {
		before()
		started := time.Now()
		p := start().handshake()
		defer p.close()
		p.exchange(p.request("tools/list", args{}))
		return time.Since(started)
	})
}

// megabytesOf reads a line of a process's status on Linux.
func megabytesOf(t *testing.T, pid int, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(t, err)
	_, rest, _ := strings.Cut(string(status), field+":")
	kilobytes, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	require.NoError(t, err)
	return kilobytes / 1024
}

func memoryOfBureau(m *machine, texts []string) *memoryServer {
	s := &memoryServer{
		start: func() *process { return m.start(m.executable, "mcp") }, texts: texts,
		saveTool: "remember", searchTool: "recall", listTool: "list_memories", list: args{"project_key": "bench"},
		save: func(text string) args { return args{"scope": "project", "project_key": "bench", "body": text} },
	}
	s.process = s.start().handshake()
	s.fill(memoryItems, memoryClients)
	return s
}

// memoryOfEngram fills Engram and runs ANALYZE on its file, without which it is
// far slower. asShipped runs its argument without those statistics.
func memoryOfEngram(t *testing.T, path string, texts []string) (s *memoryServer, asShipped func(func())) {
	folder := t.TempDir()
	m := newMachine(t, "ENGRAM_DATA_DIR="+folder)
	s = &memoryServer{
		start: func() *process { return m.start(path, "mcp") }, texts: texts,
		saveTool: "mem_save", searchTool: "mem_search", listTool: "mem_context", list: args{"project": "bench"},
		save: func(text string) args { return args{"title": text[:30], "content": text, "project": "bench"} },
	}
	execute := func(statements string) {
		const script = `new (require("node:sqlite").DatabaseSync)(process.argv[1]).exec(process.argv[2])`
		output, err := m.node("--experimental-sqlite", "-e", script, filepath.Join(folder, "engram.db"), statements).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	for _, count := range []int{memoryItems / 10, memoryItems * 9 / 10} {
		s.fill(count, 1)
		execute("ANALYZE")
	}
	s.process = s.start().handshake()
	restartAfter := func(statements string) {
		s.close()
		execute(statements)
		s.process = s.start().handshake()
	}
	return s, func(measure func()) {
		restartAfter("DROP TABLE sqlite_stat1; DROP TABLE IF EXISTS sqlite_stat4")
		measure()
		restartAfter("ANALYZE")
	}
}

func startServerMemory(t *testing.T, texts []string) func() *process {
	var lines []byte
	for i, text := range texts {
		line, err := app.Marshal(args{"type": "entity", "name": fmt.Sprint("fact ", i), "entityType": "fact", "observations": []string{text}})
		require.NoError(t, err)
		lines = append(append(lines, line...), '\n')
	}
	file := filepath.Join(t.TempDir(), "memory.jsonl")
	require.NoError(t, os.WriteFile(file, lines, 0o600))
	m, script := newMachine(t, "MEMORY_FILE_PATH="+file), npmBin(t, "mcp-server-memory")
	return func() *process { return startProcess(t, m.node(script)) }
}

func TestBenchMemory(t *testing.T) {
	texts := memoryTexts(t, 3*memoryItems)
	m, table := newMachine(t, modelEnv(t)), newTable(t, "Memory: 10,000 facts over stdio, embeddings on, every write synced")
	// Linux maps far more of a file that the linker has just written than of an installed copy.
	installed := filepath.Join(m.home, "bureau")
	require.NoError(t, m.program("cp", m.executable, installed).Run())
	m.executable = installed
	bureau := memoryOfBureau(m, texts)
	coldStarts := benchBesideServerMemory(t, table, m, bureau)
	defer coldStarts()
	if path := os.Getenv("ENGRAM"); path != "" {
		benchBesideEngram(t, table, path, bureau)
	} else {
		benchAgainstFloors(t, table, bureau)
	}
}

func benchAgainstFloors(t *testing.T, table table, bureau *memoryServer) {
	recall, ping := inTurns(bureau.timeSearches, bureau.timePings)
	table.times("recall", recall, "five pings", 5*ping, 1)
	question, ping := inTurns(bureau.timeQuestions, bureau.timePings)
	table.times("recall, by a question", question, "five pings", 5*ping, 0)
	remember, commit := inTurns(bureau.timeSaves, func() time.Duration { return bareCommit(t) })
	table.times("remember", remember, "two bare commits and a ping", 2*commit+ping, 1)
}

func benchBesideEngram(t *testing.T, table table, path string, bureau *memoryServer) {
	engram, asShipped := memoryOfEngram(t, path, bureau.texts)
	compare := func(call, against string, measure func(*memoryServer) time.Duration, target float64) {
		ours, theirs := inTurns(func() time.Duration { return measure(bureau) }, func() time.Duration { return measure(engram) })
		table.times(call, ours, against, theirs, target)
	}
	compare("recall", "Engram mem_search", (*memoryServer).timeSearches, 2)
	compare("list_memories", "Engram mem_context", (*memoryServer).timeLists, 20)
	compare("remember", "Engram mem_save, unsynced", (*memoryServer).timeSaves, 0.6)
	compare("start to tools/list, host running", "Engram", (*memoryServer).timeStarts, 0.8)
	benchAgainstFloors(t, table, bureau)
	asShipped(func() {
		compare("remember", "Engram mem_save, as shipped", (*memoryServer).timeSaves, 5)
		table.times("recall", bureau.timeSearches(), "Engram mem_search, as shipped", engram.timeCalls(3, engram.searchTool, engram.query), 0)
	})
	compare("8 clients writing, for each write", "Engram", (*memoryServer).timeSharedSaves, 2)
}

// benchBesideServerMemory returns the measurement that stops the host, which must come last.
func benchBesideServerMemory(t *testing.T, table table, m *machine, bureau *memoryServer) (coldStarts func()) {
	start := startServerMemory(t, bureau.texts[:memoryItems])
	peer := start().handshake()
	recall, search := inTurns(bureau.timeSearches, func() time.Duration {
		return peer.timeCalls(memoryCalls/10, "search_nodes", func(i int) args { return args{"query": bureau.query(i)["query"]} })
	})
	table.times("recall", recall, "server-memory search_nodes", search, 0)
	resident := func(when string, target float64) {
		compare := func(what, field string, target float64) {
			ours, theirs := megabytesOf(t, m.pid(), field), megabytesOf(t, peer.command.Process.Pid, field)
			table.row(what+when, fmt.Sprintf("%.0f MB", ours), "server-memory", fmt.Sprintf("%.0f MB", theirs), theirs/ours, target)
		}
		compare("host's resident memory, ", "VmRSS", target)
		compare("the same without mapped files, ", "RssAnon", 0)
	}
	resident("before the peer's first write", 0)
	entities := 0
	remember, create := inTurns(bureau.timeSaves, func() time.Duration {
		return peer.timeCalls(memoryCalls/10, "create_entities", func(int) args {
			entities++
			return args{"entities": []args{{"name": fmt.Sprint("new fact ", entities), "entityType": "fact", "observations": bureau.take(1)}}}
		})
	})
	table.times("remember", remember, "server-memory create_entities", create, 0)
	resident("just after searches and writes", 1.25)
	time.Sleep(65 * time.Second)
	resident("a minute later", 1.25)
	peer.close()

	return func() {
		ours, theirs := inTurns(
			func() time.Duration { return timeStarts(bureau.start, func() { m.run("stop") }) },
			func() time.Duration { return timeStarts(start, func() {}) })
		table.times("start to tools/list, no host", ours, "server-memory", theirs, 2)
	}
}

func TestBenchMemoryAtScale(t *testing.T) {
	texts := memoryTexts(t, memoryManyItems+memoryRounds*memoryCalls)
	m, table := newMachine(t, modelEnv(t)), newTable(t, "Memory: 100,000 facts against 10,000")
	bureau, usual := memoryOfBureau(m, texts), memoryOfBureau(newMachine(t, modelEnv(t)), texts)
	bureau.fill(memoryManyItems-bureau.stored, memoryClients)
	large, small := inTurns(bureau.timeSearches, usual.timeSearches)
	table.times("recall", large, "five times as long", 5*small, 1)
	large, small = inTurns(bureau.timeQuestions, usual.timeQuestions)
	table.times("recall, by a question", large, "five times as long", 5*small, 1)
	large, small = inTurns(bureau.timeLists, usual.timeLists)
	table.times("list_memories", large, "twice as long", 2*small, 0)
	large, small = inTurns(bureau.timeSaves, usual.timeSaves)
	table.times("remember", large, "twice as long", 2*small, 1)

	first := func(tool string, arguments args) time.Duration {
		return medianOf(5, func(int) time.Duration {
			m.run("stop")
			started := time.Now()
			bureau.start().handshake().call(tool, arguments)
			return time.Since(started)
		})
	}
	start := timeStarts(bureau.start, func() { m.run("stop") })
	table.times("start to a first list_memories", first("list_memories", nil), "start to tools/list", start, 0)
	table.times("start to a first recall", first("recall", bureau.query(1)), "start to tools/list", start, 0)
}
