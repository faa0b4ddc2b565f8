package runs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bureau/app"
	"bureau/app/projects"
	"bureau/app/runs"
	. "bureau/app/runs/runstest"
	"bureau/store"
	"bureau/tools/tooltest"
)

func TestNothingRunsUntilTheOwnerHasSaidSo(t *testing.T) {
	t.Parallel()
	b := Bare(t, runs.WithoutSandbox)
	o := office{b, b.Assistant("Claude")}
	o.Hire("shop/dev", app.Specialist, "")
	o.assign("dev", "Waiting")
	switchOn := func() error {
		_, err := tooltest.TryOwner(o.Bureau, runs.Switch, runs.SwitchInput{Project: "shop", On: new(true)})
		return err
	}
	require.ErrorContains(t, switchOn(), "No runner")

	program, _ := Agent(t)
	r := tooltest.Owner(o.Bureau, runs.SetUp, runs.SetUpInput{Runner: "claude", Program: new(program + "-missing")})
	require.Contains(t, r.Problem.NextStep, "npm install -g @agentclientprotocol/claude-agent-acp@")
	r = tooltest.Owner(o.Bureau, runs.SetUp, runs.SetUpInput{Runner: "claude", Program: &program})
	require.Contains(t, r.Problem.Message, "no API key")
	require.ErrorContains(t, switchOn(), "no sandbox")

	_, err := tooltest.TryOwner(o.Bureau, runs.AcceptUnconfined, runs.UnconfinedInput{Words: "yes"})
	require.Error(t, err)
	tooltest.Owner(o.Bureau, runs.AcceptUnconfined, runs.UnconfinedInput{Words: strings.ToLower(runs.Acceptance) + "."})
	require.NoError(t, switchOn())
	require.Contains(t, o.Asked("run_notice").Title, "no API key")
	require.Empty(t, o.list())

	o.SetUp("claude_code", program)
	require.Equal(t, runs.Succeeded, o.Finished(1)[0].Status)

	_, err = tooltest.TryOwner(o.Bureau, runs.SetUp, runs.SetUpInput{Runner: "claude", URL: new("https://elsewhere.test")})
	require.ErrorContains(t, err, "stored key is for model.test")
}

func TestTestingARunner(t *testing.T) {
	o := newOffice(t)
	test := func() runs.Trial { return tooltest.Owner(o.Bureau, runs.Test, runs.RunnerInput{Runner: "claude_code"}) }
	require.True(t, test().Works)

	o.follow(Step{Status: 401})
	trial := test()
	require.False(t, trial.Works)
	require.Contains(t, trial.Verdict, "401")

	o.SetUp("claude_code", "/bin/false")
	require.Contains(t, test().Verdict, "could not start")
}

func TestRunsMayNotBeGivenFoldersThatHoldKeys(t *testing.T) {
	o := newOffice(t)
	for _, folder := range []string{"/", "~/", o.Home, filepath.Dir(o.Home), "relative", "/no/such/folder"} {
		_, err := tooltest.TryOwner(o.Bureau, runs.Configure, runs.ConfigureInput{Readable: &[]string{folder}})
		require.True(t, app.HasCode(err, app.CodeInvalid), folder)
	}
	o.configure(runs.ConfigureInput{Readable: &[]string{t.TempDir()}})
}

func TestEachTaskGetsACloneWhoseBranchTheOwnerFetches(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	o := newOffice(t)
	repository := Repository(t)
	tooltest.Owner(o.Bureau, projects.Update, projects.UpdateInput{Project: "shop", Repository: &repository})
	ended := o.follow(Shell("cat README; git branch --show-current; sleep 0.02; echo new > feature; git add feature; git commit -qm 'Add a feature'"))
	task := o.assign("dev", "Add a feature")
	o.allowAlways()
	require.Equal(t, "A shop.\nbureau/SH-1", (<-ended).Results[0])
	require.Equal(t, runs.Succeeded, o.Finished(1)[0].Status)

	fetched := tooltest.Owner(o.Bureau, runs.FetchBranch, runs.FetchInput{TaskInput: runs.TaskInput{Task: task}})
	require.Contains(t, fetched.Commit, "Add a feature")
	require.Equal(t, "Dev", Git(t, repository, "log", "-1", "--format=%an", "bureau/SH-1"))
	_, err := os.Stat(filepath.Join(repository, "feature"))
	require.ErrorIs(t, err, os.ErrNotExist)

	// Reading a clone is no change, and a login in an address never reaches an agent.
	o.follow(Shell("git status"))
	o.assign("dev", "Only look")
	require.Equal(t, store.RunEmpty, o.Finished(2)[1].Ending)
	tooltest.Owner(o.Bureau, projects.Update, projects.UpdateInput{Project: "shop", Repository: new("https://me:hunter2@git.test/shop.git")})
	o.assign("dev", "Clone from afar")
	require.Equal(t, store.RunNotStarted, o.Finished(3)[2].Ending)
	require.NotContains(t, o.Logs(), "hunter2")
}

func TestAWorkFolderThatIsALinkIsNotFollowed(t *testing.T) {
	o := newOffice(t)
	elsewhere := t.TempDir()
	task := o.boss.Call("create_task", args{"project": "shop", "title": "Write"})
	folder := filepath.Join(o.Home, "work", string(task.ID()))
	require.NoError(t, os.MkdirAll(filepath.Dir(folder), 0o700))
	require.NoError(t, os.Symlink(elsewhere, folder))
	o.follow(Shell("echo x > written"))
	o.boss.Call("update_task", args{"id": task.ID(), "assignee": "dev"})

	require.Equal(t, store.RunNotStarted, o.Finished(1)[0].Ending)
	require.Contains(t, o.Logs(), "replaced by a link")
	left, err := os.ReadDir(elsewhere)
	require.NoError(t, err)
	require.Empty(t, left)
	target, err := os.Readlink(folder)
	require.NoError(t, err, "the owner is told to delete the link, so it is still there")
	require.Equal(t, elsewhere, target)
}

func TestTakingBackTheAcceptanceEndsUnconfinedRuns(t *testing.T) {
	o := newOffice(t)
	thinking, _ := o.hang()
	o.assign("dev", "Work")
	<-thinking
	tooltest.Owner(o.Bureau, runs.AcceptUnconfined, runs.UnconfinedInput{})
	require.Equal(t, store.RunInterrupted, o.Finished(1)[0].Ending)
	require.Contains(t, o.Asked("run_notice").Title, "no sandbox")
}
