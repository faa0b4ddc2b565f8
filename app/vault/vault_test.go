package vault_test

import (
	"context"
	"encoding/base64"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"bureau/app"
	"bureau/app/vault"
	"bureau/app/vault/vaulttest"
	"bureau/tools/tooltest"
)

const passphrase = "correct horse"

var secret = vault.SetInput{Name: "SHOP_KEY", Value: "s3cr/et+value"}

func status(b *tooltest.Bureau) vault.State { return tooltest.Owner(b, vault.Status, app.None{}) }

func requireReadable(b *tooltest.Bureau) {
	b.T.Helper()
	_, value, err := vault.Lookup(context.Background(), b.App, secret.Name)
	require.NoError(b.T, err)
	require.Equal(b.T, secret.Value, value)
}

func TestWithNoKeyringAPassphraseIsNeeded(t *testing.T) {
	t.Parallel()
	b := tooltest.New(t)
	assert.True(t, status(b).NeedsPassphrase)
	_, err := tooltest.TryOwner(b, vault.Set, secret)
	require.True(t, app.HasCode(err, vault.CodeLocked), err)
	assert.Contains(t, app.AsError(err).NextStep, "passphrase")
	_, err = tooltest.TryOwner(b, vault.SetPassphrase, vault.PassphraseInput{Passphrase: "short"})
	require.True(t, app.HasCode(err, app.CodeInvalid), err)

	tooltest.Owner(b, vault.SetPassphrase, vault.PassphraseInput{Passphrase: passphrase})
	tooltest.Owner(b, vault.Set, secret)
	b.Restart()
	assert.Equal(t, vault.StateLocked, status(b).State)
	_, err = tooltest.TryOwner(b, vault.Unlock, vault.UnlockInput{Passphrase: "wrong horse"})
	require.ErrorContains(t, err, "passphrase is wrong")
	tooltest.Owner(b, vault.Unlock, vault.UnlockInput{Passphrase: passphrase})
	requireReadable(b)
}

func TestThePassphraseMayComeFromTheEnvironment(t *testing.T) {
	t.Setenv(vault.PassphraseVariable, passphrase)
	b := tooltest.New(t)
	tooltest.Owner(b, vault.Set, secret)
	b.Restart()
	requireReadable(b)
}

func TestALostKeyMeansLockedNeverANewKey(t *testing.T) {
	t.Parallel()
	original := new(vaulttest.Keyring)
	b := tooltest.New(t, original.Wire)
	tooltest.Owner(b, vault.Set, secret)
	b.Stop()

	moved := tooltest.At(t, b.Home, new(vaulttest.Keyring).Wire)
	_, err := tooltest.TryOwner(moved, vault.Set, vault.SetInput{Name: "OTHER", Value: "another value"})
	require.ErrorContains(t, err, "does not hold its key")
	_, err = tooltest.TryOwner(moved, vault.SetPassphrase, vault.PassphraseInput{Passphrase: passphrase})
	require.True(t, app.HasCode(err, vault.CodeLocked), err)
	moved.Stop()
	b.Start()
	requireReadable(b)
	b.Stop()

	moved.Start()
	assert.Equal(t, []string{secret.Name}, tooltest.Owner(moved, vault.Reset, vault.ResetInput{ForgetValues: true}).Unreadable)
	tooltest.Owner(moved, vault.Set, secret)
	requireReadable(moved)
}

func TestAPassphraseOpensAKeyringsVaultElsewhere(t *testing.T) {
	t.Parallel()
	b := tooltest.New(t, new(vaulttest.Keyring).Wire)
	tooltest.Owner(b, vault.Set, secret)
	tooltest.Owner(b, vault.SetPassphrase, vault.PassphraseInput{Passphrase: passphrase})
	b.Stop()
	moved := tooltest.At(t, b.Home)
	tooltest.Owner(moved, vault.Unlock, vault.UnlockInput{Passphrase: passphrase})
	requireReadable(moved)
}

type silentKeyring struct {
	vault.Keyring
	asked chan struct{}
}

func (k silentKeyring) Set(ctx context.Context, _, _ string) error {
	close(k.asked)
	<-ctx.Done()
	return ctx.Err()
}

func TestAKeyringThatNeverAnswersBlocksNothing(t *testing.T) {
	t.Parallel()
	keyring := silentKeyring{asked: make(chan struct{})}
	b := tooltest.New(t, vault.Use(keyring))
	failed := make(chan error)
	go func() {
		_, err := tooltest.TryOwner(b, vault.Set, secret)
		failed <- err
	}()
	<-keyring.asked
	b.Assistant("Claude").Call("remember", tooltest.Args{"scope": "personal", "body": "Still working."})
	assert.True(t, app.HasCode(<-failed, vault.CodeLocked))
}

func TestAShortSecretIsToldFromOrdinaryTextWhereverAStreamIsCut(t *testing.T) {
	t.Parallel()
	b := tooltest.New(t, new(vaulttest.Keyring).Wire)
	tooltest.Owner(b, vault.Set, vault.SetInput{Name: "PIN", Value: "x821"})
	tooltest.Owner(b, vault.Set, vault.SetInput{Name: "WORD", Value: "admin"})
	known, err := vault.Known(b.App)
	require.NoError(t, err)
	const echo = `x821 1x821 x8210 a\nx821 admin {"key": "admin"} key=admins db://me:admin@x x821`
	stream := known.From(func(vault.Secret) bool { return true }).Reader(iotest.OneByteReader(strings.NewReader(echo)))
	clean, err := io.ReadAll(stream)
	require.NoError(t, err)
	hidden := strings.NewReplacer("P", vault.Placeholder("PIN"), "W", vault.Placeholder("WORD"))
	assert.Equal(t, hidden.Replace(`P 1x821 x8210 a\nP admin {"key": "W"} key=admins db://me:W@x P`), string(clean))
}

func TestASecretIsHiddenWhereverAStreamIsCut(t *testing.T) {
	t.Parallel()
	b := tooltest.New(t, new(vaulttest.Keyring).Wire)
	tooltest.Owner(b, vault.Set, secret)
	known, err := vault.Known(b.App)
	require.NoError(t, err)
	rapid.Check(t, func(t *rapid.T) {
		around := rapid.StringMatching(`[s3cr/ x]{0,9}`)
		before, after := around.Draw(t, "before"), around.Draw(t, "after")
		echo := before + secret.Value + after
		clean, err := io.ReadAll(known.Reader(iotest.OneByteReader(strings.NewReader(echo))))
		require.NoError(t, err)
		require.Equal(t, before+vault.Placeholder(secret.Name)+after, string(clean))
		require.True(t, known.Finds([]byte(base64.StdEncoding.EncodeToString([]byte(echo)))))
	})
	escaped, err := known.JSON([]byte(`{"key":"\u00733cr\/et\u002bvalue"}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"key":"__BUREAU_SECRET_SHOP_KEY__"}`, string(escaped))
}
