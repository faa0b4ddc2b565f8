package tools

import (
	"sync/atomic"
	"time"
)

// A reader that is busy with something else is relieved within about this time.
const reliefDelay = 5 * time.Millisecond

// Waking a second thread for each request would take a tenth of a quick call's
// time. So the goroutine that read the request answers it, and another takes
// over the reading only if that turns out to last.
type turns struct {
	read func(*turn) (more bool)
	// away is the turn whose goroutine has left off reading, if any.
	away atomic.Pointer[turn]
	// watched is set while a relief is due. One serves a whole burst of requests.
	watched atomic.Bool
	ended   chan struct{}
}

// A turn is one goroutine's spell of reading.
type turn struct {
	*turns
	relieved bool
}

// takeTurns calls read again and again, on one goroutine at a time, until it returns false.
func takeTurns(read func(*turn) (more bool)) {
	t := &turns{read: read, ended: make(chan struct{})}
	t.take()
	<-t.ended
}

func (t *turns) take() {
	for own := (&turn{turns: t}); !own.relieved; {
		if !t.read(own) {
			close(t.ended)
			return
		}
	}
}

// meanwhile runs work, during which the reading may pass to another goroutine.
// It must be the last thing that a read does.
func (t *turn) meanwhile(work func()) {
	t.away.Store(t)
	if !t.watched.Swap(true) {
		time.AfterFunc(reliefDelay, t.relieve)
	}
	work()
	t.relieved = !t.away.CompareAndSwap(t, nil)
}

func (t *turns) relieve() {
	t.watched.Store(false)
	if t.away.Swap(nil) != nil {
		t.take()
	}
}
