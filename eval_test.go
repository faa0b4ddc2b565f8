//go:build eval

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bureau/app"
)

// An evalQuery is a question with the items that answer it.
type evalQuery struct {
	Text     string   `json:"text"`
	Relevant []string `json:"relevant"`
	Category string   `json:"category"`
}

// evalHalves name the even and the odd members of a set.
var evalHalves = [2]string{", tuning half", ", other half"}

func evalData(t *testing.T, name string, into any) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(os.Getenv("DATA"), name))
	require.NoError(t, err)
	require.NoError(t, app.Unmarshal(data, into))
}

// evalBothWays runs a measurement with the model, and without.
func evalBothWays(t *testing.T, measure func(t *testing.T, m *machine, hasModel bool)) {
	t.Run("words and meaning", func(t *testing.T) { measure(t, newMachine(t, modelEnv(t)), true) })
	t.Run("words alone", func(t *testing.T) { measure(t, newMachine(t), false) })
}

// An evalMean averages scores under each of several names.
type evalMean map[string][]float64

func (m evalMean) add(name string, score float64) { m[name] = append(m[name], score) }

func (m evalMean) count(name string, hit bool) {
	if hit {
		m.add(name, 1)
	} else {
		m.add(name, 0)
	}
}

func (m evalMean) of(name string) (mean float64) {
	for _, score := range m[name] {
		mean += score / float64(len(m[name]))
	}
	return mean
}

func (m evalMean) print(t *testing.T) {
	var lines []string
	for name, scores := range m {
		lines = append(lines, fmt.Sprintf("  %-44s %.3f  (%d queries)", name, m.of(name), len(scores)))
	}
	slices.Sort(lines)
	fmt.Printf("%s\n%s\n", t.Name(), strings.Join(lines, "\n"))
}

type evalConversation struct {
	ID       string `json:"id"`
	Memories []struct {
		ID   string `json:"id"`
		Text string `json:"text"`
		Time string `json:"time"`
	} `json:"memories"`
	Queries []evalQuery `json:"queries"`
}

// recallShares saves a conversation in a new project, and returns for each query
// the share of its relevant memories that are among the first ten recalled.
func (c evalConversation) recallShares(p *process, project string, dated bool) (shares []float64) {
	saved := map[string]string{}
	for _, memory := range c.Memories {
		arguments := args{"scope": "project", "project_key": project, "body": memory.Text}
		if dated {
			arguments["valid_from"] = memory.Time
		}
		saved[memory.ID] = p.call("remember", arguments).Field("id")
	}
	for _, query := range c.Queries {
		found := p.call("recall", args{"project_key": project, "query": query.Text, "limit": 10}).Fields("items.#.id")
		missed := slices.DeleteFunc(slices.Clone(query.Relevant), func(id string) bool { return slices.Contains(found, saved[id]) })
		shares = append(shares, 1-float64(len(missed))/float64(len(query.Relevant)))
	}
	return shares
}

func TestEvalConversations(t *testing.T) {
	var data struct {
		Conversations []evalConversation `json:"conversations"`
	}
	evalData(t, "memory_locomo.json", &data)
	_, _, unanswered := readFacts(t, "held_out_facts.txt")
	evalBothWays(t, func(t *testing.T, m *machine, _ bool) {
		const measure = "recall at 10"
		p, means := m.start(m.executable, "mcp").handshake(), evalMean{}
		for number, conversation := range data.Conversations {
			for i, share := range conversation.recallShares(p, conversation.ID, true) {
				for _, part := range []string{"", ": " + conversation.Queries[i].Category, evalHalves[number%2]} {
					means.add(measure+part, share)
				}
			}
			for _, query := range unanswered {
				means.count("empty when nothing answers", !p.call("recall", args{"project_key": conversation.ID, "query": query}).Get("items.0").Exists())
			}
			for _, share := range conversation.recallShares(p, conversation.ID+" undated", false) {
				means.add(measure+", saved without dates", share)
			}
		}
		means.print(t)
		assert.GreaterOrEqual(t, means.of(measure), 0.75)
	})
}

// readFacts returns a set's facts, the fact that answers each question, and the questions that none does.
func readFacts(t *testing.T, name string) (facts []string, answers map[string]string, unanswered []string) {
	data, err := os.ReadFile(filepath.Join("app", "memory", "testdata", name))
	require.NoError(t, err)
	answers = map[string]string{}
	for line := range strings.Lines(string(data)) {
		switch fields := strings.Split(strings.TrimSpace(line), "|"); {
		case len(fields) == 1:
		case fields[0] == "":
			unanswered = fields[1:]
		default:
			facts = append(facts, fields[0])
			for _, question := range fields[1:] {
				answers[question] = fields[0]
			}
		}
	}
	return facts, answers, unanswered
}

// Most of these questions share no word with their fact.
func TestEvalShortFacts(t *testing.T) {
	for _, name := range []string{"facts.txt", "more_facts.txt", "many_facts.txt", "held_out_facts.txt"} {
		t.Run(name, func(t *testing.T) { evalFacts(t, name) })
	}
}

func evalFacts(t *testing.T, name string) {
	facts, answers, unanswered := readFacts(t, name)
	evalBothWays(t, func(t *testing.T, m *machine, _ bool) {
		p, means := m.start(m.executable, "mcp").handshake(), evalMean{}
		recall := func(question string) []string {
			return p.call("recall", args{"query": question, "limit": 3}).Fields("items.#.body")
		}
		for _, fact := range facts {
			p.call("remember", args{"scope": "personal", "body": fact})
		}
		for question, fact := range answers {
			means.count("hit at 3", slices.Contains(recall(question), fact))
		}
		for _, question := range unanswered {
			means.count("empty when nothing answers", len(recall(question)) == 0)
		}
		means.print(t)
		assert.GreaterOrEqual(t, means.of("empty when nothing answers"), 0.65)
	})
}
