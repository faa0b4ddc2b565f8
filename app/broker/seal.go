package broker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"bureau/app"
	"bureau/app/vault"
	"bureau/store"
)

// Servers' own instructions put keys straight into headers, variables,
// arguments and addresses. These patterns find them, to be moved to the vault.
var (
	secretName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(key|token|secret|passw(or)?d|passphrase|authorization|credentials?|cookie|headers|(^|[_-])(pass|pwd|pat|auth|dsn|sig|jwt))($|[_-])`)
	})
	// A name with one of these endings is about a secret, and is not one.
	aboutSecret = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[_-](file|path|dir|url|uri|type|mode|method|name|limit|enabled)$`)
	})
	secretValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:://[^/:@\s]*:([^/\s]+)@)|(?:\bBearer +(\S{8,}))|\b((?:sk[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|eyJ)[\w.-]{16,})`)
	})
	// Some hosted servers have no sign-in but a long random part of their address.
	secretSegment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w=-]{32,}$`) })
	header        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Za-z][\w-]*)(: *)(.+)$`) })
)

// A sealer returns the placeholder for a secret, given a word for what it is.
type sealer func(label, value string) string

// value seals all of a value whose name suggests a secret, or else any part that looks like one.
func (seal sealer) value(name, value string) string {
	if vault.HasPlaceholder(value) {
		return value
	}
	if secretName().MatchString(name) && !aboutSecret().MatchString(name) && !isSetting(value) {
		if scheme, key, ok := strings.Cut(value, " "); ok && strings.EqualFold(name, bearer.Name) {
			return scheme + " " + seal("token", key)
		}
		return seal(name, value)
	}
	// A program gets its word back as it was, so nothing is unescaped.
	value = seal.address(value, func(text string) (string, error) { return text, nil })
	return secretValue().ReplaceAllStringFunc(value, func(found string) string {
		secret := strings.Join(secretValue().FindStringSubmatch(found)[1:], "")
		at := strings.LastIndex(found, secret)
		return found[:at] + seal(name+"_secret", secret) + found[at+len(secret):]
	})
}

func isSetting(value string) bool {
	return slices.Contains([]string{"", "0", "1", "true", "false", "yes", "no", "none"}, strings.ToLower(strings.TrimSpace(value))) ||
		strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "/") && strings.Contains(value, ".")
}

func (seal sealer) pairs(pairs map[string]string) map[string]string {
	sealed := maps.Clone(pairs)
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		sealed[name] = seal.value(name, pairs[name])
	}
	return sealed
}

func (seal sealer) arguments(arguments []string) []string {
	sealed := slices.Clone(arguments)
	for i, argument := range arguments {
		name, value, isPair := strings.Cut(argument, "=")
		switch parts := header().FindStringSubmatch(argument); {
		case parts != nil && i > 0 && slices.Contains([]string{"--header", "-H"}, arguments[i-1]):
			sealed[i] = parts[1] + parts[2] + seal.value(parts[1], parts[3])
		case isPair && !strings.ContainsAny(name, " /"):
			sealed[i] = name + "=" + seal.value(name, value)
		case i > 0 && strings.HasPrefix(arguments[i-1], "--") && !strings.HasPrefix(argument, "-") && !isFlagOnly(arguments[i-1]):
			sealed[i] = seal.value(arguments[i-1], argument)
		default:
			sealed[i] = seal.value("", argument)
		}
	}
	return sealed
}

func isFlagOnly(flag string) bool {
	return strings.Contains(flag, "=") || strings.HasPrefix(flag, "--no-")
}

func (seal sealer) address(address string, unescape func(string) (string, error)) string {
	const firstOfPath = 3
	if !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") {
		return address
	}
	base, query, hasQuery := strings.Cut(address, "?")
	segments, pairs := strings.Split(base, "/"), strings.Split(query, "&")
	for i, segment := range segments {
		if i >= firstOfPath && secretSegment().MatchString(segment) && strings.ContainsAny(segment, "0123456789") && !vault.HasPlaceholder(segment) {
			segments[i] = seal("address", segment)
		}
	}
	for i, pair := range pairs {
		name, escaped, _ := strings.Cut(pair, "=")
		if value, err := unescape(escaped); err == nil {
			if sealed := seal.value(name, value); sealed != value {
				pairs[i] = name + "=" + url.QueryEscape(sealed)
			}
		}
	}
	if base = strings.Join(segments, "/"); !hasQuery {
		return base
	}
	return base + "?" + strings.Join(pairs, "&")
}

func (seal sealer) config(config Config) Config {
	config.URL, config.BaseURL = seal.address(config.URL, url.QueryUnescape), seal.address(config.BaseURL, url.QueryUnescape)
	config.Headers, config.Env, config.Args = seal.pairs(config.Headers), seal.pairs(config.Env), seal.arguments(config.Args)
	return config
}

// keyFor opens the vault only if a configuration holds something to put in it.
func keyFor(ctx context.Context, a *app.App, config Config, anyway bool) (*vault.Key, error) {
	sealer(func(_, value string) string {
		anyway = true
		return value
	}).config(config)
	if !anyway {
		return nil, nil
	}
	return vault.Open(ctx, a)
}

// sealConfig moves a configuration's secrets into the vault, as the connector's own.
func sealConfig(tx *app.Tx, key *vault.Key, c Connector, config Config) (sealed Config, err error) {
	sealed = sealer(func(label, value string) string {
		name, failure := keepSecret(tx, key, c, label, value)
		err = cmp.Or(err, failure)
		return vault.Placeholder(name)
	}).config(config)
	return sealed, err
}

// keepSecret stores a value as a connector's own, and returns its name. It never
// replaces another value, which an approved configuration may be using.
func keepSecret(tx *app.Tx, key *vault.Key, c Connector, label, value string) (string, error) {
	stem := SecretName(c.Name + "_" + label)
	for name, number := stem, 2; ; name, number = fmt.Sprintf("%s_%d", stem, number), number+1 {
		secret, taken := store.Secrets.Find(tx.Store, app.ID(name))
		if !taken || secret.Connector == c.ID && !vault.Exists(tx, name) {
			return name, key.Put(tx, vault.Secret{Name: name, Connector: c.ID}, value)
		}
		if held, _ := key.Value(tx, name); secret.Connector == c.ID && held == value {
			return name, nil
		}
	}
}

// SecretName turns a few words into a name that a secret may have.
func SecretName(label string) string {
	const roomForNumber = 8
	words := strings.FieldsFunc(strings.ToUpper(label), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := strings.Join(slices.Compact(words), "_")
	if stem == "" || !unicode.IsLetter(rune(stem[0])) {
		stem = "CONNECTOR_" + stem
	}
	return strings.TrimRight(stem[:min(len(stem), vault.LongestName-roomForNumber)], "_")
}

// secretsOf names every secret that a connector uses.
func secretsOf(c Connector) []string {
	names := append(SecretsIn(c.Config), c.Key)
	if c.OAuth != nil {
		names = append(names, c.OAuth.RefreshToken, c.OAuth.ClientSecret)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// redactorFor hides secrets in what a connector says.
func redactorFor(a *app.App, c Connector) (*vault.Redactor, error) {
	known, err := vault.Known(a)
	if err != nil {
		return nil, err
	}
	return known.From(func(secret vault.Secret) bool { return slices.Contains(secretsOf(c), secret.Name) }), nil
}

// put saves a connector, and deletes those of its own secrets that neither it
// nor a pending change to it uses.
func put(tx *app.Tx, c Connector) error {
	used := secretsOf(c)
	if request, ok := Proposals.Waiting(tx, string(c.ID)); ok {
		used = append(used, vault.Names(string(request.Payload))...)
	}
	for secret := range store.SecretsByConnector.All(tx.Store, store.Part(c.ID)) {
		if slices.Contains(used, secret.Name) {
			continue
		}
		if _, err := vault.Take(tx, secret.Name); err != nil {
			return err
		}
	}
	return store.Connectors.Put(tx.Store, c)
}
