package cli

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"bureau/app"
	"bureau/app/backup"
	"bureau/app/host"
)

var _ = command(func(e *env) *cobra.Command {
	var hello host.Hello
	c := &cobra.Command{
		Use:   "mcp",
		Short: "Serve MCP on standard input and output (what a client starts)",
		Args:  cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			return e.Relay(c.Context(), e.host, hello, c.InOrStdin(), c.OutOrStdout())
		},
	}
	c.Flags().StringVar(&hello.As, "as", "", "the assistant's `NAME`, recorded on what it writes")
	c.Flags().StringVar(&hello.Agent, "agent", "", "work as the team member `PROJECT/SLUG`")
	c.Flags().StringSliceVar(&hello.Toolsets, "toolsets", nil, "list these groups of tools, or all, in place of the everyday set")
	c.MarkFlagsMutuallyExclusive("as", "agent")
	return c
})

var _ = command(func(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the host in the foreground (other commands start it when needed)",
		Args:  cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(c.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			host.PaceCollector()
			config := e.Host
			config.Home = e.host.Home
			config.Ready = func(_ *app.App, status host.Status) {
				_, _ = fmt.Fprintf(c.OutOrStdout(), "Bureau is serving %s at %s\n", status.Home, status.URL)
			}
			return backup.Explain(config.Home, host.Serve(ctx, config))
		},
	}
})

type stopped struct {
	Stopped bool `json:"stopped"`
}

var _ = command(func(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the host",
		Args:  cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			wasRunning, err := e.host.Stop(c.Context())
			if err != nil {
				return err
			}
			return show(e, c, stopped{wasRunning}, func(p page, s stopped) {
				if s.Stopped {
					p.line("Bureau has stopped.")
				} else {
					p.line("Bureau was not running.")
				}
			})
		},
	}
})

type status struct {
	Running bool `json:"running"`
	host.Status
}

var _ = command(func(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show whether the host is running, and where the data is",
		Args:  cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			var s status
			s.Status, s.Running = e.host.Status(c.Context())
			return show(e, c, s, func(p page, s status) {
				if s.Running {
					p.line("pid\t%d\nurl\t%s", s.PID, s.URL)
				} else {
					p.line("Bureau is not running; it starts when it is needed.")
				}
				p.line("version\t%s\nhome\t%s", s.Version, s.Home)
			})
		},
	}
})
