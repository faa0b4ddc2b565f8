package host

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"bureau/app"
)

const (
	// A host that is stopping gets this long to let go of the data folder.
	handOverWait = 20 * time.Second
	// Calls under way get this long to answer when the host stops.
	drainWait    = 2 * time.Second
	pollInterval = time.Millisecond
	homeCheck    = 2 * time.Second
)

const codeAlreadyRunning app.Code = "already_running"

// Config is what a host is made of.
type Config struct {
	Home string
	// App says how to open and wire the app. The host supplies its URL.
	App app.Options
	// ServeMCP serves one client's session until the connection ends.
	ServeMCP func(ctx context.Context, conn *Conn, session app.Session, hello Hello)
	// Ready, if set, is called once the host accepts connections.
	Ready func(*app.App, Status)
}

type server struct {
	Config
	app    *app.App
	status Status
	stop   context.CancelFunc
}

// Serve runs a host until ctx ends, it is told to stop, or its data disappears.
func Serve(ctx context.Context, config Config) (err error) {
	lock, err := claim(ctx, config.Home)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()

	s := &server{Config: config}
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	var loopback loopback
	defer loopback.close()
	config.App.URL = loopback.listen
	if s.app, err = app.Open(config.Home, config.App); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.app.Close()) }()
	s.status = Status{PID: os.Getpid(), URL: s.app.URL, Home: config.Home, Build: ThisBuild()}

	socket, err := listen(config.Home)
	if err != nil {
		return err
	}
	s.run(ctx, socket, loopback.listener)
	return nil
}

// claim makes this process the only host of home.
func claim(ctx context.Context, home string) (*flock.Flock, error) {
	if err := prepareHome(home); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(home, hostLockFile))
	for deadline := time.Now().Add(handOverWait); time.Now().Before(deadline); time.Sleep(pollInterval) {
		if locked, err := lock.TryLock(); locked || err != nil {
			return lock, err
		}
		if status, running := NewClient(home).Status(ctx); running {
			return nil, app.Fail(codeAlreadyRunning, "Bureau is already running, as process %d.", status.PID).Next("Run `bureau stop` first.")
		}
	}
	return nil, app.Conflict("Another process holds %s and does not answer.", lock.Path()).Next("End that process, then try again.")
}

func (s *server) run(ctx context.Context, socket *net.UnixListener, loopback net.Listener) {
	web := &http.Server{
		Handler:           refuseForeign(s.app.Routes),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	var serving sync.WaitGroup
	serving.Go(func() { _ = web.Serve(loopback) })
	serving.Go(func() { s.accept(ctx, socket, &serving) })
	serving.Go(func() { s.stopWithoutFiles(ctx) })
	serving.Go(func() { s.restWhenIdle(ctx) })
	if s.Ready != nil {
		s.Ready(s.app, s.status)
	}
	<-ctx.Done()

	_ = socket.Close()
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainWait)
	defer cancel()
	if web.Shutdown(drain) != nil {
		_ = web.Close()
	}
	serving.Wait()
}

func (s *server) accept(ctx context.Context, socket *net.UnixListener, serving *sync.WaitGroup) {
	for {
		conn, err := socket.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			// Out of descriptors, most likely; some will be free soon.
			app.LogFailure("accepting a connection", err)
			time.Sleep(homeCheck)
		default:
			serving.Go(func() { s.serveConn(ctx, newConn(conn, conn)) })
		}
	}
}

// stopWithoutFiles ends a host whose data file or socket has been removed or
// replaced: it would acknowledge writes that nobody could find again.
func (s *server) stopWithoutFiles(ctx context.Context) {
	own := map[string]os.FileInfo{}
	ticker := time.NewTicker(homeCheck)
	defer ticker.Stop()
	for {
		for _, name := range []string{app.DataFile, socketFile} {
			info, err := os.Stat(filepath.Join(s.Home, name))
			if own[name] == nil {
				own[name] = info
			}
			if errors.Is(err, os.ErrNotExist) || err == nil && !os.SameFile(info, own[name]) {
				s.stop()
			}
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}
