package main

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestARelayEndsWhenNobodyReadsItsAnswers(t *testing.T) {
	m := newMachine(t)
	answers, stdout, err := os.Pipe()
	require.NoError(t, err)
	command := m.program(m.executable, "mcp")
	command.Stdout = stdout
	questions, err := command.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, errors.Join(command.Start(), answers.Close(), stdout.Close()))
	relay := &process{t: t, command: command, in: questions}
	defer relay.close()
	require.Eventually(t, func() bool {
		_, err := questions.Write(relay.request("ping", args{}))
		return err != nil
	}, 10*time.Second, 10*time.Millisecond)
}

// Clients built on Node give a relay sockets, and the others pipes.
func TestARelayCarriesLargeMessagesAndLeavesItsStreamsAsItFoundThem(t *testing.T) {
	for name, pair := range map[string]func() ([2]int, error){
		"sockets": func() ([2]int, error) { return unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0) },
		"pipes":   func() (ends [2]int, err error) { return ends, unix.Pipe2(ends[:], unix.O_CLOEXEC) },
	} {
		t.Run(name, func(t *testing.T) {
			channel := func() (from, to *os.File) {
				ends, err := pair()
				require.NoError(t, err)
				from, to = os.NewFile(uintptr(ends[0]), name), os.NewFile(uintptr(ends[1]), name)
				t.Cleanup(func() { _, _ = from.Close(), to.Close() })
				return from, to
			}
			m := newMachine(t)
			stdin, questions := channel()
			answers, stdout := channel()
			relay := &process{t: t, command: m.program(m.executable, "mcp"), in: questions, out: bufio.NewReader(answers)}
			relay.command.Stdin, relay.command.Stdout = stdin, stdout
			require.NoError(t, relay.command.Start())
			t.Cleanup(relay.close)

			content := strings.Repeat("More than any buffer holds.\n", 100_000)
			slug := relay.handshake().call("publish_document", args{"content_type": "markdown", "visibility": "restricted", "content": content}).Field("slug")
			require.Equal(t, content, relay.call("get_document", args{"slug": slug, "mode": "full"}).Field("content"))

			relay.close()
			require.True(t, relay.command.ProcessState.Success())
			for _, stream := range []*os.File{stdin, stdout} {
				flags, err := unix.FcntlInt(stream.Fd(), unix.F_GETFL, 0)
				require.NoError(t, err)
				require.Zero(t, flags&unix.O_NONBLOCK)
			}
		})
	}
}
