// Package egress is the proxy through which a run reaches the network. It puts
// secrets in place of their placeholders, for the hosts that each may go to.
package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"bureau/app"
	"bureau/app/authority"
	"bureau/app/broker"
	"bureau/app/outbound"
	"bureau/app/vault"
)

const (
	headerTimeout = 30 * time.Second
	// tlsHandshake is the first byte that a TLS client sends.
	tlsHandshake = 0x16
)

// The authority's key is never stored: no run outlives the host that made it.
var authorities = app.NewState(func(*app.App) func() (*authority.Authority, error) {
	return sync.OnceValues(func() (*authority.Authority, error) { return authority.New("Bureau runs") })
})

// A Proxy serves one run. It asks for no password, so serve it only on a
// listener that nothing else can reach, or check one in front of it.
type Proxy struct {
	// Verbatim are hosts whose request bodies are left as they are: the model's,
	// since a conversation speaks of placeholders. Set it before serving.
	Verbatim []string

	session   app.Session
	authority *authority.Authority
	transport *http.Transport
	forward   *httputil.ReverseProxy
	lifetime  context.Context
	end       context.CancelFunc
}

// New makes a proxy that acts for a run's session. allowed are private
// addresses that it may reach, as for outbound.Transport.
func New(session app.Session, allowed ...string) (*Proxy, error) {
	signer, err := authorities.Of(session.App)()
	if err != nil {
		return nil, err
	}
	apis, err := broker.ApprovedAddresses(session)
	if err != nil {
		return nil, err
	}
	p := &Proxy{session: session, authority: signer, transport: outbound.Transport(session.App, append(apis, allowed...)...)}
	p.lifetime, p.end = context.WithCancel(context.Background())
	p.forward = &httputil.ReverseProxy{
		// Redirects go back to the run, whose next request is judged afresh.
		Rewrite:        func(r *httputil.ProxyRequest) { r.Out.Host, r.Out.URL.RawQuery = "", r.In.URL.RawQuery },
		Transport:      p.transport,
		FlushInterval:  -1,
		ModifyResponse: p.redact,
		ErrorHandler:   func(w http.ResponseWriter, _ *http.Request, err error) { p.refuse(w, err) },
		ErrorLog:       quiet(),
	}
	return p, nil
}

// quiet keeps a run's broken connections, and anything in them, out of the host's log.
func quiet() *log.Logger { return log.New(io.Discard, "", 0) }

// CA is the certificate, as PEM, that the run must trust. The proxy opens every
// TLS connection, so the run needs no other.
func (p *Proxy) CA() []byte { return p.authority.PEM() }

// Close cuts every tunnel and request that is still open.
func (p *Proxy) Close() error {
	p.end()
	p.transport.CloseIdleConnections()
	return nil
}

// ServeHTTP takes CONNECT requests, and requests for absolute URLs.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodConnect:
		p.tunnel(w, r)
	case r.URL.IsAbs():
		p.relay(w, r)
	default:
		p.refuse(w, app.Invalid("This is a proxy.").Next("Use it through HTTP_PROXY and HTTPS_PROXY."))
	}
}

func (p *Proxy) relay(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(p.lifetime, cancel)()
	r = r.Clone(ctx)
	if err := p.fill(r); err != nil {
		p.refuse(w, err)
		return
	}
	// The answer may begin before the request's body has ended.
	_ = http.NewResponseController(w).EnableFullDuplex()
	p.forward.ServeHTTP(w, r)
}

// tunnel serves the requests inside a CONNECT. All go to the host that it
// named, whatever their Host header says.
func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	raw, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		p.refuse(w, err)
		return
	}
	context.AfterFunc(p.lifetime, func() { _ = raw.Close() })
	conn, target, err := p.accept(bufferedConn{raw, buffered.Reader}, r.URL)
	if err != nil {
		_ = raw.Close()
		return
	}
	server := &http.Server{ReadHeaderTimeout: headerTimeout, ErrorLog: quiet()}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, inner *http.Request) {
		inner.URL.Scheme, inner.URL.Host = target.Scheme, target.Host
		p.relay(w, inner)
	})
	_ = server.Serve(&oneConnection{conn: conn}) // returns at once, and the connection goes on
}

// accept opens a tunnel, in which some clients speak plain HTTP.
func (p *Proxy) accept(conn bufferedConn, to *url.URL) (net.Conn, *url.URL, error) {
	if _, err := io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return nil, nil, err
	}
	first, err := conn.reader.Peek(1)
	if err != nil || first[0] != tlsHandshake {
		return conn, &url.URL{Scheme: "http", Host: strings.TrimSuffix(to.Host, ":80")}, err
	}
	certificate, err := p.authority.Certificate(outbound.Hostname(to.Hostname()))
	if err != nil {
		return nil, nil, err
	}
	secure := tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{*certificate}, NextProtos: []string{"http/1.1"}})
	return secure, &url.URL{Scheme: "https", Host: strings.TrimSuffix(to.Host, ":443")}, nil
}

// redact takes secrets out of the answer of a host that may know one.
func (p *Proxy) redact(response *http.Response) error {
	known, err := secretsKnownTo(p.session.App, response.Request.URL.Hostname())
	if known == nil {
		return err
	}
	for name, values := range response.Header {
		for i, value := range values {
			values[i] = known.Field(name, value)
		}
	}
	if response.StatusCode == http.StatusSwitchingProtocols || response.Request.Method == http.MethodHead {
		return nil
	}
	if encoding := response.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return app.Fail(codeUnreachable, "The server answered in the encoding %q, which cannot be checked for secrets.", encoding)
	}
	response.Header.Del("Content-Length")
	response.ContentLength, response.Body = -1, readCloser{known.Reader(response.Body), response.Body}
	return nil
}

const codeUnreachable app.Code = "host_unreachable"

func (p *Proxy) refuse(w http.ResponseWriter, err error) {
	failure, isRefusal := errors.AsType[*app.Error](err)
	if !isRefusal {
		failure = app.Fail(codeUnreachable, "Bureau's proxy got no answer: %v.", err).Next("Check the address, then try again.").Retry()
	}
	status := http.StatusForbidden
	if failure.Code == codeUnreachable {
		status = http.StatusBadGateway
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if known, err := vault.Known(p.session.App); err == nil {
		body, _ := app.Marshal(known.Error(failure))
		_, _ = w.Write(body)
	}
}

type readCloser struct {
	io.Reader
	io.Closer
}

type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(buffer []byte) (int, error) { return c.reader.Read(buffer) }

// oneConnection is a listener for a connection that is already open.
type oneConnection struct {
	conn     net.Conn
	accepted bool
}

func (l *oneConnection) Accept() (net.Conn, error) {
	if l.accepted {
		return nil, net.ErrClosed
	}
	l.accepted = true
	return l.conn, nil
}

func (l *oneConnection) Close() error   { return nil }
func (l *oneConnection) Addr() net.Addr { return l.conn.LocalAddr() }
