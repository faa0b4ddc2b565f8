package broker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/oauth2"

	"bureau/app"
	"bureau/app/broker/signin"
	"bureau/app/outbound"
	"bureau/app/vault"
)

const (
	callbackPath  = "/oauth/callback"
	signInTimeout = 15 * time.Minute
)

// The ways in which the owner goes on with a sign-in.
const (
	InBrowser = "browser"
	OnDevice  = "device"
	// WithToken means that the owner makes a token at the provider, for SetKey.
	WithToken = "token"
)

// SignInInput starts a sign-in. Most servers need nothing but the connector.
type SignInInput struct {
	Ref
	// Device asks for a code to enter, in place of a redirect to this computer.
	Device bool `json:"device,omitzero"`
	// ClientID is that of the owner's own OAuth app, where Bureau cannot register one.
	ClientID     string   `json:"client_id,omitzero"`
	ClientSecret string   `json:"client_secret,omitzero"`
	Scopes       []string `json:"scopes,omitzero" arg:"commas"`
	// TokenURL, with AuthURL or DeviceURL, names a provider that cannot be discovered.
	TokenURL  string `json:"token_url,omitzero"`
	AuthURL   string `json:"auth_url,omitzero"`
	DeviceURL string `json:"device_url,omitzero"`
}

// A NextMove is what the owner does to finish signing in.
type NextMove struct {
	Method string `json:"method"`
	// URL is the page to open; for WithToken it may be missing.
	URL      string `json:"url,omitzero"`
	UserCode string `json:"user_code,omitzero"`
	Advice   string `json:"advice,omitzero"`
	// Attempt is what AwaitSignIn takes.
	Attempt string `json:"attempt,omitzero"`
}

// An attempt is a sign-in under way. Its ID is the OAuth state.
type attempt struct {
	connector app.ID
	// answers takes the query of the browser's redirect.
	answers chan url.Values
	done    chan struct{}
	err     error
}

var attempts = app.NewState(func(*app.App) *sync.Map { return &sync.Map{} })

// SignIn starts to sign in to a hosted server or an API.
var SignIn = app.Do("connectors.sign_in", app.OwnerOnly, func(call *app.Call, in SignInInput) (NextMove, error) {
	a := call.Session.App
	c, err := app.Within(call.Read, in.findApproved)
	if err != nil {
		return NextMove{}, err
	}
	if c.Kind == Local {
		return NextMove{}, app.Invalid("A local server takes its keys as environment variables.")
	}
	// A token that could not be stored would waste the owner's sign-in.
	if _, err := vault.Open(call, a); err != nil {
		return NextMove{}, err
	}
	move, err := in.start(call, a, c)
	if errors.Is(err, signin.ErrNoOAuth) {
		return tokenRoute(c), nil
	} else if err != nil {
		return move, explain(a, c, err)
	}
	return move, nil
})

func tokenRoute(c Connector) NextMove {
	entry := entryFor(c)
	advice := cmp.Or(entry.TokenAdvice, "This provider does not let Bureau register itself. Make an API key or token there and enter it, or give the client ID of an OAuth app of your own.")
	return NextMove{Method: WithToken, URL: cmp.Or(entry.TokenPage, entry.Docs, c.Config.DocsURL), Advice: advice}
}

func (in SignInInput) start(ctx context.Context, a *app.App, c Connector) (NextMove, error) {
	client := signin.Client{HTTP: providerClient(a, c, in.TokenURL, in.DeviceURL), ID: in.ClientID, Secret: in.ClientSecret, RedirectURL: a.URL + callbackPath}
	var err error
	if client.Provider, err = in.provider(ctx, a, c, client.HTTP); err != nil {
		return NextMove{}, err
	}
	if client.BasicAuth = client.WantsBasicAuth(); len(in.Scopes) > 0 {
		client.Scopes = in.Scopes
	}
	onDevice := in.Device || client.AuthURL == ""
	if onDevice && client.DeviceURL == "" {
		return NextMove{}, app.Invalid("The provider of %s does not offer sign-in with a code.", c.Name).Next("Sign in through the browser.")
	}
	if client.ID == "" {
		if client.RegistrationURL == "" {
			return NextMove{}, signin.ErrNoOAuth
		}
		if err := client.Register(ctx, onDevice); err != nil {
			return NextMove{Method: WithToken, URL: tokenRoute(c).URL, Advice: explain(a, c, err).Message + " " + tokenRoute(c).Advice}, nil
		}
	}
	if onDevice {
		return startOnDevice(ctx, a, c, client)
	}
	return startInBrowser(a, c, client), nil
}

// provider is the one that the owner names, or else the catalogue's, or else the server's own.
func (in SignInInput) provider(ctx context.Context, a *app.App, c Connector, client *http.Client) (signin.Provider, error) {
	if in.TokenURL != "" {
		provider := signin.Provider{TokenURL: in.TokenURL, AuthURL: in.AuthURL, DeviceURL: in.DeviceURL}
		return provider, provider.Check(false)
	}
	if known := entryFor(c).Device; known != nil {
		return signin.Provider{TokenURL: known.TokenURL, DeviceURL: known.URL, Scopes: known.Scopes}, nil
	}
	address, err := outbound.ParseURL(c.Config.URL)
	if err != nil {
		return signin.Provider{}, signin.ErrNoOAuth
	}
	if err := vault.FillURL(address, filler(ctx, a, c, address.Hostname())); err != nil {
		return signin.Provider{}, err
	}
	c.Config.URL = address.String()
	answer, err := knock(ctx, client, c)
	if err != nil {
		return signin.Provider{}, err
	}
	return signin.Discover(ctx, client, address, answer.challenge)
}

func startInBrowser(a *app.App, c Connector, client signin.Client) NextMove {
	state := rand.Text()
	page, finish := client.Browser(state)
	follow(a, c, client, state, func(ctx context.Context, answers <-chan url.Values) (*oauth2.Token, error) {
		select {
		case answer := <-answers:
			return finish(ctx, answer)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
	return NextMove{Method: InBrowser, URL: page, Attempt: state}
}

func startOnDevice(ctx context.Context, a *app.App, c Connector, client signin.Client) (NextMove, error) {
	code, wait, err := client.Device(ctx)
	if err != nil {
		return NextMove{}, err
	}
	page, err := outbound.ParseURL(cmp.Or(code.VerificationURIComplete, code.VerificationURI))
	if err != nil {
		return NextMove{}, err
	}
	id := rand.Text()
	follow(a, c, client, id, func(ctx context.Context, _ <-chan url.Values) (*oauth2.Token, error) { return wait(ctx) })
	return NextMove{Method: OnDevice, URL: page.String(), UserCode: code.UserCode, Attempt: id}, nil
}

// follow waits in the background for a flow's token, and stores it.
func follow(a *app.App, c Connector, client signin.Client, id string, obtain func(context.Context, <-chan url.Values) (*oauth2.Token, error)) {
	flow := &attempt{connector: c.ID, answers: make(chan url.Values, 1), done: make(chan struct{})}
	attempts.Of(a).Store(id, flow)
	a.Go(func(ctx context.Context) {
		defer close(flow.done)
		time.AfterFunc(2*signInTimeout, func() { attempts.Of(a).Delete(id) })
		ctx, cancel := context.WithTimeout(ctx, signInTimeout)
		defer cancel()
		token, err := obtain(ctx, flow.answers)
		if err == nil {
			err = finishSignIn(ctx, a, c, client, token)
		}
		if err != nil {
			flow.err = signInFailed(a, c, err, ctx.Err() == nil)
		}
	})
}

func finishSignIn(ctx context.Context, a *app.App, begun Connector, client signin.Client, token *oauth2.Token) error {
	key, err := vault.Open(ctx, a)
	if err != nil {
		return err
	}
	err = update(a, begun.ID, func(tx *app.Tx, c *Connector) error {
		if originOf(c.Config) != originOf(begun.Config) {
			return errors.New("the connector's address has changed meanwhile")
		}
		tx.Log("connector_signed_in", c.Project, c.ID, c.Name)
		if err := attachGrant(tx, key, c, client, token); err != nil {
			return err
		}
		return put(tx, *c)
	})
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, firstAnswerWait)
		defer cancel()
		_ = check(ctx, a, begun) // its outcome is recorded
	}
	return err
}

// signInFailed records a failure only where no earlier sign-in still holds.
func signInFailed(a *app.App, c Connector, cause error, record bool) error {
	known, err := redactorFor(a, c)
	if err != nil {
		return err
	}
	failure := known.Error(app.Fail(CodeAuthRequired, "Signing in to %s failed: %v.", c.Name, cause).Next("Start the sign-in again."))
	if record && c.Key == "" {
		app.LogFailure("recording a sign-in", update(a, c.ID, func(_ *app.Tx, c *Connector) error {
			c.Health.AuthError = failure.Message
			return nil
		}))
	}
	return failure
}

func findAttempt(a *app.App, id string) (*attempt, error) {
	flow, ok := attempts.Of(a).Load(id)
	if !ok {
		return nil, app.NotFound("sign-in").Next("Start the sign-in again.")
	}
	return flow.(*attempt), nil
}

func (flow *attempt) wait(ctx context.Context) error {
	select {
	case <-flow.done:
		return flow.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// AttemptInput names a sign-in that is under way.
type AttemptInput struct {
	Attempt string `json:"attempt"`
}

// AwaitSignIn returns when a sign-in has ended.
var AwaitSignIn = app.Do("connectors.await_sign_in", app.OwnerOnly, func(call *app.Call, in AttemptInput) (Detail, error) {
	flow, err := findAttempt(call.Session.App, in.Attempt)
	if err != nil {
		return Detail{}, err
	}
	if err := flow.wait(call); err != nil {
		return Detail{}, err
	}
	return detail(call, RefTo(flow.connector))
})

// callback is where the provider sends the owner's browser. It answers in plain
// text, since the provider's words may be in it.
func callback(a *app.App) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		flow, err := findAttempt(a, r.URL.Query().Get("state"))
		if err == nil {
			select {
			case flow.answers <- r.URL.Query():
			default:
			}
			err = flow.wait(r.Context())
		}
		if err != nil {
			failure := app.AsError(err)
			http.Error(w, failure.Message+" "+failure.NextStep, http.StatusBadRequest)
			return
		}
		_, _ = fmt.Fprintln(w, "You are signed in. Close this tab and go back to Bureau.")
	}
}
