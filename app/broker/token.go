package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"bureau/app"
	"bureau/app/broker/signin"
	"bureau/app/outbound"
	"bureau/app/vault"
	"bureau/store"
)

const (
	// A token is renewed this long before it expires, or halfway through a shorter life.
	refreshLead     = 5 * time.Minute
	providerTimeout = 30 * time.Second
)

// A refresh token may work only once, so one caller refreshes for all.
var refreshing = app.NewState(func(*app.App) *singleflight.Group { return &singleflight.Group{} })

func canRefresh(c Connector) bool { return c.OAuth != nil && c.OAuth.RefreshToken != "" }

// freshKey returns a connector's key or access token, or "" if it has none.
func freshKey(ctx context.Context, a *app.App, c Connector) (string, error) {
	if c.Key == "" {
		return "", nil
	}
	_, key, err := vault.Lookup(ctx, a, c.Key)
	if err != nil || !canRefresh(c) || c.OAuth.RefreshAt.IsZero() || a.Now().Before(c.OAuth.RefreshAt) {
		return key, err
	}
	renewed, err := refresh(ctx, a, c.ID, key)
	if err != nil && !app.HasCode(err, CodeRefresh) && a.Now().Before(c.OAuth.Expires) {
		return key, nil
	}
	return renewed, err
}

// refresh returns the token that replaces a stale one.
func refresh(ctx context.Context, a *app.App, id app.ID, stale string) (string, error) {
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case done := <-refreshing.Of(a).DoChan(string(id), func() (any, error) {
		// The new refresh token must be stored even if the caller has left.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), providerTimeout)
		defer cancel()
		return renew(ctx, a, id, stale)
	}):
		return done.Val.(string), done.Err
	}
}

func renew(ctx context.Context, a *app.App, id app.ID, stale string) (string, error) {
	c, err := current(a, id)
	if err = cmp.Or(err, checkOn(c)); err != nil {
		return "", err
	}
	if _, key, err := vault.Lookup(ctx, a, c.Key); err != nil || key != stale || !canRefresh(c) {
		return key, err
	}
	client, refreshToken, err := refreshClient(ctx, a, c)
	if err != nil {
		return "", err
	}
	token, err := client.Refresh(ctx, refreshToken)
	if refusal, ok := errors.AsType[*signin.Refusal](err); ok {
		return "", turnOff(a, c, refusal)
	} else if err != nil {
		return "", fmt.Errorf("its token could not be renewed just now: %w", err)
	}
	key, err := vault.Open(ctx, a)
	if err != nil {
		return "", err
	}
	return token.AccessToken, update(a, id, func(tx *app.Tx, c *Connector) error {
		// The owner may have signed out, or in anew, in the meantime.
		if held, _ := key.Value(tx, c.Key); held != stale || !canRefresh(*c) {
			return nil
		}
		return storeToken(tx, key, c, token)
	})
}

func refreshClient(ctx context.Context, a *app.App, c Connector) (client signin.Client, refreshToken string, err error) {
	grant := c.OAuth
	client = signin.Client{HTTP: providerClient(a, c, grant.TokenURL), ID: grant.ClientID, BasicAuth: grant.BasicAuth}
	client.TokenURL, client.Resource = grant.TokenURL, grant.Resource
	if grant.ClientSecret != "" {
		if _, client.Secret, err = vault.Lookup(ctx, a, grant.ClientSecret); err != nil {
			return client, "", err
		}
	}
	_, refreshToken, err = vault.Lookup(ctx, a, grant.RefreshToken)
	return client, refreshToken, err
}

// providerClient reaches a connector's sign-in provider. A server names that
// itself, so it may be private only on the server's own host, or where the
// owner typed it or has signed in to it.
func providerClient(a *app.App, c Connector, accepted ...string) *http.Client {
	var allowed []string
	for _, address := range accepted {
		if parsed, err := outbound.ParseURL(address); err == nil && outbound.IsPlainlyPrivate(parsed.Hostname()) {
			allowed = append(allowed, outbound.Address(parsed))
		}
	}
	if own, err := url.Parse(addressOf(c.Config)); err == nil && c.Trusted {
		if allowed = append(allowed, own.Hostname()); isLoopback(own.Hostname()) {
			allowed = append(allowed, "127.0.0.1", "::1")
		}
	}
	client := outbound.Client(a, allowed...)
	client.Timeout = providerTimeout
	// A form that holds a token is never sent on to another place.
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if len(via) > mostRedirects || via[0].Method != http.MethodGet && !sameOrigin(next.URL, via[0].URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return client
}

// storeToken keeps a token under the names that the connector already uses, if it has them.
func storeToken(tx *app.Tx, key *vault.Key, c *Connector, token *oauth2.Token) (err error) {
	if c.Key, err = replaceSecret(tx, key, *c, c.Key, "token", token.AccessToken); err != nil {
		return err
	}
	grant := c.OAuth
	if token.RefreshToken != "" {
		if grant.RefreshToken, err = replaceSecret(tx, key, *c, grant.RefreshToken, "refresh_token", token.RefreshToken); err != nil {
			return err
		}
	}
	if granted, _ := token.Extra("scope").(string); granted != "" {
		grant.Scopes = strings.Fields(strings.ReplaceAll(granted, ",", " "))
	}
	grant.Expires, grant.RefreshAt = time.Time{}, time.Time{}
	if !token.Expiry.IsZero() {
		life := time.Until(token.Expiry)
		grant.Expires, grant.RefreshAt = tx.Now.Add(life), tx.Now.Add(life-min(refreshLead, life/2))
	}
	return nil
}

func replaceSecret(tx *app.Tx, key *vault.Key, c Connector, name, label, value string) (string, error) {
	if secret, ok := store.Secrets.Find(tx.Store, app.ID(name)); ok && secret.Connector == c.ID {
		return name, key.Put(tx, secret, value)
	}
	return keepSecret(tx, key, c, label, value)
}

// turnOff follows a provider's refusal to refresh.
func turnOff(a *app.App, c Connector, refusal *signin.Refusal) error {
	known, err := redactorFor(a, c)
	if err != nil {
		return err
	}
	c.Health.AuthError = fmt.Sprintf("%s: %s", CodeRefresh, known.Text(refusal.Error()))
	err = update(a, c.ID, func(tx *app.Tx, stored *Connector) error {
		stored.Off, stored.Health.RefreshRefused, stored.Health.AuthError = true, true, c.Health.AuthError
		tx.Log(string(CodeRefresh), c.Project, c.ID, c.Name)
		return notify(tx, c, signInLost, c.DisplayName+" needs you to sign in again", "Its sign-in could not be renewed, so it has been turned off ("+c.Health.AuthError+").")
	})
	// Not here: closing waits for the very request that is being refused.
	a.Go(func(context.Context) { pools.Of(a).drop(func(l *link) bool { return l.id == c.ID }) })
	return cmp.Or(err, refreshRefused(c))
}

func refreshRefused(c Connector) error {
	return app.Fail(CodeRefresh, "%s is turned off, because its sign-in could not be renewed (%s).", c.Name, c.Health.AuthError).
		Next("Only the owner can mend this: ask the user to sign in to it again in the Bureau window.")
}
