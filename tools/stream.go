package tools

import (
	"context"
	stdjson "encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"bureau/app"
	"bureau/app/host"
)

// A client with this many requests under way is read no further until one ends.
const mostInFlight = 256

// A stream is one client's MCP session, as lines on the owner's socket.
type stream struct {
	server *mcpServer
	client *client
	conn   *host.Conn
	id     string

	initialized   atomic.Bool
	filter        atomic.Pointer[mcp.SubscriptionFilter]
	notifications chan mcp.JSONRPCNotification
	// cancels holds what ends each tool call under way, by idKey.
	cancels sync.Map
}

// ServeStream serves a relay's client until the connection ends. A slow call
// does not hold up another.
func ServeStream(ctx context.Context, conn *host.Conn, session app.Session, hello host.Hello) {
	s := &stream{
		server: servers.Of(session.App), client: &client{session, hello.Toolsets}, conn: conn,
		id: uuid.NewString(), notifications: make(chan mcp.JSONRPCNotification, 16),
	}
	s.initialized.Store(hello.Resumed)
	ctx, cancel := context.WithCancel(s.server.WithContext(withClient(ctx, s.client), s))
	defer cancel()
	if s.server.RegisterSession(ctx, s) != nil {
		return
	}
	defer s.server.UnregisterSession(ctx, s.id)
	go s.forwardNotifications(ctx)

	// When the client has said all it will, calls still finish, but listening ends.
	listening, stopListening := context.WithCancel(ctx)
	var requests sync.WaitGroup
	defer requests.Wait()
	defer stopListening()
	slots := make(chan struct{}, mostInFlight)
	takeTurns(func(turn *turn) (more bool) {
		line, err := readMessage(conn.Reader)
		if skipped, ok := errors.AsType[*oversized](err); ok {
			s.write(skipped.response())
			return true
		} else if err != nil {
			return false
		}
		message := parseEnvelope(line)
		slots <- struct{}{}
		requests.Add(1)
		answer := func() {
			defer requests.Done()
			defer func() { <-slots }()
			s.handle(ctx, listening, message)
		}
		if message.isBrief() && conn.Reader.Buffered() == 0 {
			turn.meanwhile(answer)
		} else {
			go func() {
				app.GrowStack()
				answer()
			}()
		}
		return true
	})
}

// An envelope is as much of a message as a tool call needs.
type envelope struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Method  mcp.MCPMethod  `json:"method"`
	Params  struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
		RequestID jsontext.Value `json:"requestId"`
		Meta      struct {
			Version      string         `json:"io.modelcontextprotocol/protocolVersion"`
			Capabilities jsontext.Value `json:"io.modelcontextprotocol/clientCapabilities"`
		} `json:"_meta"`
	} `json:"params"`

	// A well-formed call of a tool that exists has the tool, and any other message its line.
	tool *tool
	line []byte
}

func parseEnvelope(line []byte) *envelope {
	e := &envelope{}
	if json.Unmarshal(line, e) == nil && e.isPlainCall() {
		e.tool = indexed().byName[e.Params.Name]
	}
	if e.tool == nil {
		e.line = line
	}
	return e
}

func (e *envelope) isPlainCall() bool {
	meta := e.Params.Meta
	validEra := !mcp.IsModernProtocol(meta.Version) || mcp.IsValidProtocolVersion(meta.Version) && meta.Capabilities.Kind() == '{'
	return e.Method == mcp.MethodToolsCall && e.JSONRPC == mcp.JSONRPC_VERSION && validEra && isID(gjson.ParseBytes(e.ID))
}

// isBrief is true for a request that waits for neither the disk nor the network.
func (e *envelope) isBrief() bool {
	return e.Method == mcp.MethodPing || e.tool != nil && e.tool.op.ReadOnly()
}

// handle answers tool calls itself, since mcp-go would parse their arguments
// several times over, and leaves every other message and every fault to it.
func (s *stream) handle(ctx, listening context.Context, message *envelope) {
	if message.tool != nil {
		s.call(ctx, message)
		return
	}
	switch message.Method {
	case mcp.MethodSubscriptionsListen:
		ctx = listening
	case mcp.MethodNotificationCancelled:
		if cancel, ok := s.cancels.LoadAndDelete(idKey(gjson.ParseBytes(message.Params.RequestID))); ok {
			cancel.(context.CancelFunc)()
		}
	default:
	}
	if response := s.server.HandleMessage(ctx, message.line); response != nil {
		s.send(response)
	}
}

// responseRoom holds an ordinary response without new memory for each.
var responseRoom = sync.Pool{New: func() any { return new([16 << 10]byte) }}

func (s *stream) call(ctx context.Context, message *envelope) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	key := idKey(gjson.ParseBytes(message.ID))
	s.cancels.Store(key, cancel)
	result := catalogue{}.Call(ctx, s.client.session, message.Params.Name, message.Params.Arguments)
	// A client that has cancelled a call expects no answer to it.
	if _, awaited := s.cancels.LoadAndDelete(key); awaited || ctx.Err() == nil {
		room := responseRoom.Get().(*[16 << 10]byte)
		defer responseRoom.Put(room)
		s.write(toolResponse(room[:0], string(message.ID), mcp.IsModernProtocol(message.Params.Meta.Version), result))
	}
}

func (s *stream) forwardNotifications(ctx context.Context) {
	for {
		select {
		case notification := <-s.notifications:
			s.send(notification)
		case <-ctx.Done():
			return
		}
	}
}

func (s *stream) send(message mcp.JSONRPCMessage) {
	line, err := stdjson.Marshal(message)
	if err != nil {
		app.LogFailure("encoding an MCP message", err)
		return
	}
	s.write(append(line, '\n'))
}

// write sends one whole line; the connection keeps concurrent writes apart.
// If it fails the client has gone, which the reader finds out too.
func (s *stream) write(line []byte) { _, _ = s.conn.Write(line) }

// The rest is what mcp-go asks of a session.

func (s *stream) SessionID() string { return s.id }
func (s *stream) Initialize()       { s.initialized.Store(true) }
func (s *stream) Initialized() bool { return s.initialized.Load() || s.filter.Load() != nil }

func (s *stream) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }

func (s *stream) SetSubscriptionFilter(filter mcp.SubscriptionFilter) { s.filter.Store(&filter) }

func (s *stream) SubscriptionFilter() (filter mcp.SubscriptionFilter, active bool) {
	if current := s.filter.Load(); current != nil {
		return *current, true
	}
	return filter, false
}
