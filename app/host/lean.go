package host

import (
	"context"
	"os"
	"runtime/debug"
	"time"

	"bureau/app"
)

const (
	// The heap grows by half between collections, where Go would let it double.
	// Most of it is indexes, which stay.
	heapGrowthPercent = 50
	// A host is idle if it commits nothing for this long. Every tool call commits
	// something, if only its line of the log.
	idleCheck = 30 * time.Second
)

// PaceCollector suits the collector to a process that is a host, unless GOGC is set.
func PaceCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(heapGrowthPercent)
	}
}

// restWhenIdle lets go of the memory that starting needed, and of what the last
// calls needed whenever the host falls idle.
func (s *server) restWhenIdle(ctx context.Context) {
	watch, ticker := s.app.Watch(), time.NewTicker(idleCheck)
	defer watch.Stop()
	defer ticker.Stop()
	release := func() { app.LogFailure("releasing the executable's pages", releaseExecutable()) }
	release()
	for wasBusy := true; ; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		busy := len(watch.Take()) > 0
		if wasBusy && !busy {
			s.app.Rest()
			release()
		}
		wasBusy = busy
	}
}
