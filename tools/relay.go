package tools

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"bureau/app"
	"bureau/app/host"
)

const codeOutcomeUnknown app.Code = "outcome_unknown"

// A relay carries a stdio client's messages to the host and back. It outlives
// the host: it starts another, and the client's session goes on.
type relay struct {
	ctx   context.Context
	host  *host.Client
	hello host.Hello

	outMu sync.Mutex
	out   io.Writer
	// unheard is set once the client no longer reads.
	unheard atomic.Bool

	// sendMu is held while connecting and sending, and guards link and closing.
	sendMu  sync.Mutex
	link    *link
	closing bool
	pumps   sync.WaitGroup
	// listens are subscriptions to renew with the next host.
	listens []*sent
}

// A link is the connection to one host, with the requests that it owes an answer.
type link struct {
	conn *host.Conn

	mu      sync.Mutex
	pending map[string]*sent
	last    *sent
}

type sent struct {
	line []byte
	// id is absent for a notification, or a message that is not JSON.
	id      gjson.Result
	retried bool
}

// Relay serves MCP on in and out, until in ends and every call is answered.
func Relay(ctx context.Context, client *host.Client, hello host.Hello, in io.Reader, out io.Writer) error {
	for _, name := range hello.Toolsets {
		if known := Catalogue().Toolsets(); !slices.Contains(known, name) {
			return app.Invalid("There is no toolset %q.", name).Next("Choose from: %s.", strings.Join(known, ", "))
		}
	}
	if file, ok := in.(*os.File); ok {
		direct, done := host.Direct(file)
		defer done()
		in = direct
	}
	if file, ok := out.(*os.File); ok {
		direct, done := host.Direct(file)
		defer done()
		out = direct
	}
	hello.Purpose = host.ForMCP
	r := &relay{ctx: ctx, host: client, hello: hello, out: out}
	r.sendMu.Lock()
	err := r.connect()
	r.sendMu.Unlock()
	if err != nil {
		return err
	}
	defer r.finish()

	// The window's library ties the main goroutine to one thread, which would have to be woken for every line.
	var reading errgroup.Group
	reading.Go(func() error { return r.forwardAll(in) })
	return reading.Wait()
}

func (r *relay) forwardAll(in io.Reader) error {
	for reader := bufio.NewReaderSize(in, 64<<10); ; {
		line, err := readMessage(reader)
		if r.unheard.Load() {
			return nil
		}
		if skipped, ok := errors.AsType[*oversized](err); ok {
			r.answer(skipped.response())
			continue
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			r.forward(&sent{line: append(line, '\n'), id: gjson.GetBytes(line, "id")})
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (r *relay) connect() error {
	conn, err := r.host.Connect(r.ctx, r.hello)
	if err != nil {
		return err
	}
	l := &link{conn: conn, pending: map[string]*sent{}}
	r.link, r.hello.Resumed = l, true
	r.pumps.Go(func() { r.pump(l) })
	r.listens = slices.DeleteFunc(r.listens, l.send)
	return nil
}

// forward sends a message, to a new host if the last one is gone.
func (r *relay) forward(message *sent) {
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	if r.link != nil && r.link.send(message) {
		return
	}
	err := r.connect()
	if err == nil && !r.link.send(message) {
		err = app.Fail(host.CodeUnavailable, "Bureau's host stopped as soon as it had started.").Next("Run `bureau doctor`.")
	}
	if err != nil {
		r.fail(message, err)
	} else if r.closing {
		_ = r.link.conn.CloseWrite()
	}
}

// send reports false if the host cannot have got the whole message.
func (l *link) send(message *sent) bool {
	if !l.expect(message) {
		return false
	}
	if _, err := l.conn.Write(message.line); err == nil {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	// If the pump has already taken the request over, it is the pump's to settle.
	taken := l.pending == nil && isID(message.id)
	delete(l.pending, idKey(message.id))
	return taken
}

func (l *link) expect(message *sent) (open bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pending == nil {
		return false
	}
	l.last = message
	if isID(message.id) {
		l.pending[idKey(message.id)] = message
	} else if message.method() == mcp.MethodNotificationCancelled {
		delete(l.pending, idKey(gjson.GetBytes(message.line, "params.requestId")))
	}
	return true
}

// pump passes on the host's messages until it hangs up, then settles what it owed.
func (r *relay) pump(l *link) {
	for {
		// Most lines can be passed on straight from the reader's buffer.
		line, err := l.conn.Reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			head := bytes.Clone(line)
			line, err = l.conn.Reader.ReadBytes('\n')
			line = append(head, line...)
		}
		if err != nil {
			_ = l.conn.Close()
			// Linux resets, rather than ends, a connection whose peer left bytes unread.
			r.settle(l, runtime.GOOS == "linux" && errors.Is(err, syscall.ECONNRESET))
			return
		}
		if id := gjson.GetBytes(line, "id"); isID(id) {
			l.mu.Lock()
			delete(l.pending, idKey(id))
			l.mu.Unlock()
		}
		r.answer(line)
	}
}

// settle repeats the requests that are safe to repeat, and says of the others
// that their outcome is not known.
func (r *relay) settle(l *link, lastUnread bool) {
	l.mu.Lock()
	owed, last := l.pending, l.last
	l.pending = nil
	l.mu.Unlock()
	for _, message := range owed {
		switch {
		case !gjson.ValidBytes(message.line) || message.method() == "":
			// It was no request, and has had the answer that it will get.
		case message.method() == mcp.MethodSubscriptionsListen:
			r.sendMu.Lock()
			r.listens = append(r.listens, message)
			r.sendMu.Unlock()
		case message.retried && message.changesNothing():
			r.fail(message, app.Fail(host.CodeUnavailable, "Bureau's host stopped twice during this call.").Next("Tell the user to run `bureau doctor`."))
		case !message.retried && (message.changesNothing() || lastUnread && message == last):
			message.retried = true
			r.forward(message)
		default:
			r.fail(message, app.Fail(codeOutcomeUnknown, "Bureau's host stopped during this call, which may or may not have taken effect.").
				Next("Read what the call would have changed, and repeat it only if it did not."))
		}
	}
}

func (m *sent) method() mcp.MCPMethod { return mcp.MCPMethod(gjson.GetBytes(m.line, "method").Str) }

func (m *sent) changesNothing() bool {
	t, known := indexed().byName[gjson.GetBytes(m.line, "params.name").Str]
	return m.method() != mcp.MethodToolsCall || known && t.has(changesNothing)
}

func (r *relay) fail(message *sent, err error) {
	switch cause := app.AsError(err); {
	case !isID(message.id):
	case message.method() == mcp.MethodToolsCall:
		version := gjson.GetBytes(message.line, "params._meta."+gjson.Escape(mcp.MetaKeyProtocolVersion)).Str
		r.answer(toolResponse(nil, message.id.Raw, mcp.IsModernProtocol(version), failure(cause)))
	default:
		r.answer(errorResponse(message.id.Raw, mcp.INTERNAL_ERROR, cause.Message+" "+cause.NextStep))
	}
}

func (r *relay) answer(line []byte) {
	r.outMu.Lock()
	defer r.outMu.Unlock()
	if _, err := r.out.Write(line); err != nil {
		r.unheard.Store(true)
	}
}

// finish tells the host that there is no more, and waits for its last answers.
func (r *relay) finish() {
	r.sendMu.Lock()
	r.closing = true
	_ = r.link.conn.CloseWrite()
	r.sendMu.Unlock()
	r.pumps.Wait()
}
