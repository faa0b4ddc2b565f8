// Package app holds every rule of Bureau. This root has what all subjects
// share: callers, errors, operations, hooks, paging and the activity log.
package app

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"bureau/store"
)

// Version is this build's release, in semantic-version form.
var Version = "0.1.0"

// DataFile is the name of the one file that holds everything.
const DataFile = "bureau.db"

type (
	// An ID names a record. Tools and screens may not import the store, so they take these from here.
	ID = store.ID
	// An Actor is who did something.
	Actor = store.Actor
	// A CallerKind is the capacity in which someone uses Bureau.
	CallerKind = store.CallerKind
	// A Role is a member's place in a team.
	Role = store.Role
	// A Scope is a right that a connection may hold.
	Scope = store.Scope
)

// An App is a running Bureau: an open store and the subjects wired to it.
type App struct {
	// Home is the data folder.
	Home string
	// URL is the host's loopback address, with no trailing slash.
	URL string
	// Routes are what the host serves at URL. Add to them while wiring.
	Routes *http.ServeMux
	// Tools is Bureau's own catalogue, as the broker offers it.
	Tools Catalogue
	// DB is for upkeep, such as backups. Operations use their Tx.
	DB *store.DB

	clock    func() time.Time
	lifetime context.Context
	end      context.CancelFunc
	workers  sync.WaitGroup
	hooks    map[any][]any
	states   sync.Map
	// wired is closed once every hook is in place.
	wired chan struct{}

	mu      sync.Mutex
	closers []io.Closer
}

// Options adjust Open.
type Options struct {
	// Clock replaces the time of day.
	Clock func() time.Time
	// URL is the host's loopback address, given the store that remembers its port.
	URL func(*store.DB) (string, error)
	// Wire connects the subjects and interfaces, in order.
	Wire []func(*App) error
	// Store adjusts how the data file is opened.
	Store store.Options
}

// Home returns the data folder: BUREAU_HOME, or else ~/.bureau.
func Home() (string, error) {
	if home := os.Getenv("BUREAU_HOME"); home != "" {
		return filepath.Abs(home)
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", Invalid("The home folder is not known: %v.", err).Next("Set BUREAU_HOME to the folder for Bureau's data.")
	}
	return filepath.Join(user, ".bureau"), nil
}

// Open opens the data file in home and wires everything to it.
func Open(home string, options Options) (*App, error) {
	db, err := store.Open(filepath.Join(home, DataFile), options.Store)
	if err != nil {
		return nil, err
	}
	a := &App{Home: home, Routes: http.NewServeMux(), DB: db, clock: options.Clock, hooks: map[any][]any{}, wired: make(chan struct{})}
	if a.clock == nil {
		a.clock = time.Now
	}
	a.lifetime, a.end = context.WithCancel(context.Background())
	if err := a.wire(options); err != nil {
		_ = a.Close()
		return nil, err
	}
	close(a.wired)
	return a, nil
}

func (a *App) wire(options Options) (err error) {
	if err := a.DB.Write(ensureSigningKey); err != nil {
		return err
	}
	if options.URL != nil {
		if a.URL, err = options.URL(a.DB); err != nil {
			return err
		}
	}
	for _, wire := range options.Wire {
		if err := wire(a); err != nil {
			return err
		}
	}
	return nil
}

// Now is the time of day, in UTC. Inside a transaction use Tx.Now.
func (a *App) Now() time.Time { return a.clock().UTC().Truncate(time.Microsecond) }

// Go runs background work, once the wiring is complete. Its context ends when
// the app closes, and Close waits for it.
func (a *App) Go(work func(ctx context.Context)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.lifetime.Err() == nil {
		a.workers.Go(func() {
			select {
			case <-a.wired:
				work(a.lifetime)
			case <-a.lifetime.Done():
			}
		})
	}
}

// Every runs upkeep after a first wait and then at an interval, and logs its failures.
func (a *App) Every(first, interval time.Duration, doing string, work func() error) {
	a.Go(func(ctx context.Context) {
		for wait := first; ; wait = interval {
			select {
			case <-time.After(wait):
				LogFailure(doing, work())
			case <-ctx.Done():
				return
			}
		}
	})
}

// Close ends background work, closes the subjects' states, and then the store.
func (a *App) Close() error {
	a.mu.Lock()
	a.end()
	a.mu.Unlock()
	a.workers.Wait()

	a.mu.Lock()
	closers := a.closers
	a.mu.Unlock()
	for _, closer := range slices.Backward(closers) {
		LogFailure("closing", closer.Close())
	}
	LogFailure("saving the activity log", a.FlushActivity())
	return a.DB.Close()
}

// Rest gives back the memory that a spell of work needed.
func (a *App) Rest() {
	debug.FreeOSMemory()
	LogFailure("releasing the data file's pages", a.DB.Rest())
}
