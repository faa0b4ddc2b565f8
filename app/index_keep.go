package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"bureau/search"
	"bureau/search/embed"
)

const (
	// Indexing waits this long after a write, to stay out of the way of its
	// reply and to take a burst of writes together. A query does not wait.
	indexDelay = 200 * time.Millisecond
	// An index is saved once nothing has been written for this long.
	indexQuiet = 3 * time.Second
)

// The indexer holds an app's indexes and its embedding model.
type indexer struct {
	home      string
	followers map[indexSource]*follower
	woken     chan struct{}

	mu sync.Mutex
	// models has the current one last, which is nil if there is none. Earlier
	// ones may still be in use.
	models []*embed.Model
}

var indexers = NewState(func(a *App) *indexer {
	x := &indexer{home: a.Home, followers: map[indexSource]*follower{}, woken: make(chan struct{}, 1)}
	for _, source := range indexSources {
		x.followers[source] = &follower{source: source, owner: x, dir: filepath.Join(a.Home, "index", source.name())}
	}
	return x
})

// KeepIndexes starts the background work that keeps every index current and
// saved. Without it queries are as right, but do that work themselves.
func KeepIndexes(a *App) error {
	x, tables := indexers.Of(a), []string{}
	for source := range x.followers {
		tables = append(tables, source.name())
	}
	watch := a.Watch(tables...)
	x.wake()
	a.Go(func(ctx context.Context) {
		defer watch.Stop()
		var quiet <-chan time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case <-quiet:
				x.save()
				a.Rest()
				continue
			case <-watch.Changed:
			case <-x.woken:
			}
			x.catchUp(ctx, a)
			quiet = time.After(indexQuiet)
		}
	})
	return nil
}

func (x *indexer) wake() {
	select {
	case x.woken <- struct{}{}:
	default:
	}
}

func (x *indexer) catchUp(ctx context.Context, a *App) {
	select {
	case <-ctx.Done():
	case <-time.After(indexDelay):
	}
	for _, f := range x.followers {
		for moved := true; moved && ctx.Err() == nil; {
			var err error
			moved, err = f.step(a)
			LogFailure("indexing "+f.source.name(), err)
			f.save(indexBacklog)
		}
	}
}

func (x *indexer) save() {
	for _, f := range x.followers {
		f.save(0)
	}
}

// Close saves and closes the indexes.
func (x *indexer) Close() (err error) {
	x.save()
	for _, f := range x.followers {
		f.mu.Lock()
		if f.closed = true; f.index != nil {
			err = errors.Join(err, f.index.Close())
		}
		f.mu.Unlock()
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, model := range x.models {
		if model != nil {
			err = errors.Join(err, model.Close())
		}
	}
	return err
}

// ModelDirVariable names a folder that holds the embedding model.
const ModelDirVariable = "BUREAU_MODEL_DIR"

// ModelDir is where, in a data folder, Bureau keeps the embedding model that it fetched.
func ModelDir(home string) string { return filepath.Join(home, "model") }

// HasModel reports whether searches compare meaning as well as words.
func (a *App) HasModel() bool { return indexers.Of(a).currentModel() != nil }

// ReloadModel takes up a model that has just been put in place.
func (a *App) ReloadModel() {
	x := indexers.Of(a)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.models = append(x.models, x.openModel())
	x.wake()
}

func (x *indexer) currentModel() *embed.Model {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.models) == 0 {
		x.models = append(x.models, x.openModel())
	}
	return x.models[len(x.models)-1]
}

func (x *indexer) openModel() *embed.Model {
	own := ModelDir(x.home)
	for _, dir := range []string{cmp.Or(os.Getenv(ModelDirVariable), own), own} {
		model, err := embed.Open(dir)
		if err == nil {
			return model
		}
		if !errors.Is(err, fs.ErrNotExist) {
			LogFailure("opening the model in "+dir, err)
		}
	}
	return nil
}

// A SearchSet ranks a fixed set of texts that are not rows, such as tools.
// It is indexed at its first search, so keep it for as long as it holds.
type SearchSet struct {
	docs map[string]SearchDoc

	mu    sync.Mutex
	index *search.Index
	model *embed.Model
}

// NewSearchSet takes texts by name; a hit's Row is that name.
func NewSearchSet(docs map[string]SearchDoc) *SearchSet { return &SearchSet{docs: docs} }

// Search returns the best of the set for a query.
func (s *SearchSet) Search(a *App, query SearchQuery) ([]SearchHit, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if model := indexers.Of(a).currentModel(); s.index == nil || model != s.model {
		s.index, s.model = search.NewSet(model, s.docs), model
	}
	return s.index.Search(query)
}
