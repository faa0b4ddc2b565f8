package vault

import (
	"context"
	"maps"
	"slices"
	"strings"

	"bureau/app"
	"bureau/store"
)

// CodeMissing is the code of the error for a placeholder that stands for nothing.
const CodeMissing app.Code = "secret_missing"

// Values are the secrets as they stand, opened. They stay inside the host.
type Values struct {
	*Redactor

	secrets map[string]Secret
	values  map[string]string
	// former holds each secret's last value before this one, which a server may still echo.
	former     map[string]string
	unreadable []string
}

var opened = app.NewDerived(openAll, store.Secrets.Name(), store.SealedValues.Name())

func openAll(tx *app.Tx, previous *Values) (*Values, error) {
	v := &Values{secrets: map[string]Secret{}, values: map[string]string{}, former: map[string]string{}}
	key := locks.Of(tx.App).key.Load()
	for secret := range store.Secrets.All(tx.Store) {
		v.secrets[secret.Name] = secret
		if value, ok := key.Value(tx, secret.Name); ok {
			v.values[secret.Name] = value
		} else {
			v.unreadable = append(v.unreadable, secret.Name)
		}
	}
	if previous != nil {
		v.former = maps.Clone(previous.former)
		for name, value := range previous.values {
			if v.values[name] != value {
				v.former[name] = value
			}
		}
	}
	v.Redactor = newRedactor(v.values, v.former)
	return v, nil
}

// Value opens a secret within a transaction.
func (k *Key) Value(tx *app.Tx, name string) (string, bool) {
	sealed, ok := store.SealedValues.Find(tx.Store, app.ID(name))
	if !ok || k == nil || sealed.Key != k.id {
		return "", false
	}
	value, ok := unseal(k.raw, sealed.Sealed, name)
	return string(value), ok
}

// Known returns the secrets that are open already, for redacting. It never
// waits for the keyring. Call it outside any transaction.
func Known(a *app.App) (*Values, error) { return opened.Of(a) }

// Lookup returns a secret with its value, unlocking the vault if it can. Call
// it outside any transaction.
func Lookup(ctx context.Context, a *app.App, name string) (Secret, string, error) {
	if _, err := locks.Of(a).open(ctx, false); err != nil {
		return Secret{}, "", err
	}
	v, err := opened.Of(a)
	if err != nil {
		return Secret{}, "", err
	}
	value, ok := v.values[name]
	if !ok {
		return Secret{}, "", app.Fail(CodeMissing, "The secret %s has no value.", name).
			Next("Ask for it with request_credential, or have the user enter it in the Bureau window.")
	}
	return v.secrets[name], value, nil
}

// From returns the redactor for the answers of someone who was given certain
// secrets. It hides those even if they are short.
func (v *Values) From(wasGiven func(Secret) bool) *Redactor {
	r := &Redactor{forms: v.forms}
	for _, values := range []map[string]string{v.values, v.former} {
		for name, value := range values {
			secret := v.secrets[name]
			secret.Name = name // it may have been deleted
			if value = strings.TrimSpace(value); value != "" && len(value) < shortestHiddenAnywhere && wasGiven(secret) {
				r.short = append(r.short, shortFormsOf(name, value)...)
			}
		}
	}
	slices.SortFunc(r.short, func(a, b shortForm) int { return longestFirst(a.form, b.form) })
	return r
}

// Reaches reports whether any secret may be sent to a host, which could then echo it.
func (v *Values) Reaches(host string) bool {
	for _, secret := range v.secrets {
		if MayReach(secret, host) {
			return true
		}
	}
	return false
}

// Wire unlocks the vault in the background, where that needs nobody's help.
func Wire(a *app.App) error {
	a.Go(func(ctx context.Context) { Locked(ctx, a) })
	return nil
}
