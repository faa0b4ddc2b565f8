package egress

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"bureau/app"
	"bureau/app/broker"
	"bureau/app/vault"
)

const (
	// CodeWrongHost is the code of the error for a secret on its way to a host that may not have it.
	CodeWrongHost app.Code = "secret_not_allowed"
	// Only a JSON body of a known length, up to this, has its placeholders filled in.
	largestFilledBody = 8 << 10
)

// fill checks the run's token anew, and logs each use of a secret and each refusal.
func (p *Proxy) fill(r *http.Request) error {
	return p.session.Act(r.Context(), "egress", app.Access{}, func(call *app.Call) error {
		f := filler{call, r}
		steps := []func() error{f.address, f.headers, f.plainAnswer}
		if !vault.Covers(p.Verbatim, r.URL.Hostname()) {
			steps = append(steps, f.body)
		}
		for _, step := range steps {
			if err := step(); err != nil {
				return err
			}
		}
		call.Touch(call.Caller.HomeProject(), "", r.URL.Hostname())
		return nil
	})
}

type filler struct {
	call    *app.Call
	request *http.Request
}

func (f filler) filling(inBody bool) vault.Filler {
	return func(text string, escape func(string) string) (string, error) {
		return vault.Substitute(text, func(name string) (string, error) {
			value, err := f.value(name, inBody)
			return escape(value), err
		})
	}
}

func (f filler) value(name string, inBody bool) (string, error) {
	a, host := f.call.Session.App, f.request.URL.Hostname()
	f.call.Touch(f.call.Caller.HomeProject(), "", vault.Placeholder(name)+" to "+host)
	secret, value, err := vault.Lookup(f.call, a, name)
	switch {
	case err != nil:
		return "", err
	case inBody && !secret.InBodies:
		return "", app.Fail(CodeWrongHost, "The secret %s may not be sent in a body.", name).Next("Put it in a header, or leave its placeholder out of the body.")
	case secret.Connector != "":
		return broker.Lend(f.call, secret, f.request)
	case !vault.MayReach(secret, host):
		return "", app.Fail(CodeWrongHost, "The secret %s may not be sent to %s.", name, host).Next("Ask for this host with request_credential.")
	}
	return value, nil
}

func (f filler) address() error { return vault.FillURL(f.request.URL, f.filling(false)) }

func (f filler) headers() (err error) {
	f.request.Header.Del("Proxy-Authorization")
	for _, values := range f.request.Header {
		for i, value := range values {
			if values[i], err = vault.FillHeader(value, f.filling(false)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f filler) body() error {
	r := f.request
	kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if kind != "application/json" || r.ContentLength <= 0 || r.ContentLength > largestFilledBody {
		return nil
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	filled, err := f.filling(true)(string(body), func(value string) string {
		quoted, _ := jsontext.AppendQuote(nil, value)
		return string(bytes.TrimSuffix(quoted[1:], []byte(`"`)))
	})
	r.Body, r.ContentLength = io.NopCloser(strings.NewReader(filled)), int64(len(filled))
	return err
}

// plainAnswer leaves compression to the transport, which undoes it, wherever
// the answer will be searched for secrets.
func (f filler) plainAnswer() error {
	known, err := secretsKnownTo(f.call.Session.App, f.request.URL.Hostname())
	if known != nil {
		f.request.Header.Del("Accept-Encoding")
	}
	return err
}

// secretsKnownTo returns the secrets if a host may have been sent one, and so could echo it, or else nil.
func secretsKnownTo(a *app.App, host string) (*vault.Redactor, error) {
	known, err := vault.Known(a)
	if err != nil {
		return nil, err
	}
	lent, err := broker.LentTo(a, host)
	if err != nil || len(lent) == 0 && !known.Reaches(host) {
		return nil, err
	}
	return known.From(func(secret vault.Secret) bool {
		return vault.MayReach(secret, host) || slices.Contains(lent, secret.Name)
	}), nil
}
