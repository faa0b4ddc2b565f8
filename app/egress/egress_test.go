package egress_test

import (
	"bufio"
	"compress/gzip"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bureau/app/broker"
	"bureau/app/egress"
	"bureau/app/outbound"
	"bureau/app/outbound/outboundtest"
	"bureau/app/vault"
	"bureau/app/vault/vaulttest"
	"bureau/tools/tooltest"
)

const (
	value       = `s3cr/et+"value"&more`
	placeholder = "__BUREAU_SECRET_API_KEY__"
)

type received struct {
	*http.Request
	body string
}

type run struct {
	*tooltest.Bureau
	net      *outboundtest.Internet
	proxy    *egress.Proxy
	client   *http.Client
	received chan received
}

func newRun(t *testing.T) *run {
	t.Parallel()
	r := &run{net: outboundtest.New(t), received: make(chan received, 10)}
	r.Bureau = tooltest.New(t, r.net.Wire, new(vaulttest.Keyring).Wire)
	for _, host := range []string{"api.test", "other.test", "eu.cloud.test", "a.b.cloud.test"} {
		r.net.Serve(host, http.HandlerFunc(r.record))
	}
	tooltest.Owner(r.Bureau, vault.Set, vault.SetInput{Name: "API_KEY", Value: value, Hosts: &[]string{"https://API.test:443/v1", "*.cloud.test", "echo.test"}})

	var err error
	r.proxy, err = egress.New(r.App.Connected(r.Assistant("Claude").Connection))
	require.NoError(t, err)
	server := httptest.NewServer(r.proxy)
	t.Cleanup(func() {
		require.NoError(t, r.proxy.Close())
		server.Close()
	})
	address, _ := url.Parse(server.URL)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(r.proxy.CA()))
	r.client = &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(address), TLSClientConfig: &tls.Config{RootCAs: roots}}}
	return r
}

func (r *run) record(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	r.received <- received{request, string(body)}
	if to := request.URL.Query().Get("redirect"); to != "" {
		http.Redirect(w, request, to, http.StatusFound)
	}
}

// send returns the status and all of the answer, its headers included.
func (r *run) send(address, body string, prepare ...func(*http.Request)) (int, string) {
	request, err := http.NewRequest(http.MethodPost, address, strings.NewReader(body))
	require.NoError(r.T, err)
	request.Header.Set("Content-Type", "application/json")
	for _, step := range prepare {
		step(request)
	}
	response, err := r.client.Do(request)
	require.NoError(r.T, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	require.NoError(r.T, err)
	return response.StatusCode, fmt.Sprint(response.Header, string(answer))
}

func withKey(r *http.Request) { r.Header.Set("X-Key", placeholder) }

func TestFillsInAddressesAndHeaders(t *testing.T) {
	r := newRun(t)
	for _, origin := range []string{"http://api.test", "https://api.test", "https://eu.cloud.test"} {
		status, answer := r.send(origin+"/bot"+placeholder+"/x?key="+placeholder, "", withKey, func(r *http.Request) { r.SetBasicAuth("me", placeholder) })
		require.Equal(t, http.StatusOK, status, answer)
		got := <-r.received
		_, password, _ := got.BasicAuth()
		require.Equal(t, []string{"/bot" + value + "/x", value, value, value}, []string{got.URL.Path, got.URL.Query().Get("key"), got.Header.Get("X-Key"), password})
	}
}

func TestBlocksTheWrongHostAndUnknownNames(t *testing.T) {
	r := newRun(t)
	for address, code := range map[string]string{
		"https://other.test/":                           "secret_not_allowed",
		"http://a.b.cloud.test/":                        "secret_not_allowed",
		"https://api.test/?k=__BUREAU_SECRET_NOTHING__": "secret_missing",
	} {
		status, answer := r.send(address, "", withKey)
		require.Equal(t, http.StatusForbidden, status)
		require.Contains(t, answer, code)
	}
	require.Empty(t, r.net.Dialled())

	r.send("https://api.test/", "", withKey, func(r *http.Request) { r.Header.Set("Host", "other.test") })
	require.Equal(t, "api.test", (<-r.received).Host)
}

func TestASecretDoesNotFollowARedirect(t *testing.T) {
	r := newRun(t)
	status, _ := r.send("https://api.test/?redirect=https://other.test/", "", withKey)
	require.Equal(t, http.StatusForbidden, status)
	require.Len(t, r.received, 1)
}

func TestBodiesAreFilledOnlyOnOptIn(t *testing.T) {
	r := newRun(t)
	body := `{"key":"` + placeholder + `"}`
	status, _ := r.send("https://api.test/", body)
	require.Equal(t, http.StatusForbidden, status)

	tooltest.Owner(r.Bureau, vault.Set, vault.SetInput{Name: "API_KEY", InBodies: new(true)})
	r.send("https://api.test/", body)
	require.JSONEq(t, fmt.Sprintf(`{"key":%q}`, value), (<-r.received).body)

	long := body + strings.Repeat(" ", 8<<10)
	r.send("https://api.test/", long)
	require.Equal(t, long, (<-r.received).body)
}

func TestAnEchoedSecretIsHidden(t *testing.T) {
	r := newRun(t)
	r.net.Serve("echo.test", http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("X-Got", request.Header.Get("X-Key"))
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		_, _ = fmt.Fprintf(zipped, "%s %[1]q %s", request.Header.Get("X-Key"), request.URL.RawQuery)
		_ = zipped.Close()
	}))
	_, answer := r.send("https://echo.test/?k="+placeholder, "", withKey)
	require.NotContains(t, answer, "s3cr")
	require.Equal(t, 4, strings.Count(answer, placeholder), answer)
}

func TestAShortSecretIsHiddenOnlyFromItsOwnHosts(t *testing.T) {
	r := newRun(t)
	tooltest.Owner(r.Bureau, vault.Set, vault.SetInput{Name: "PIN", Value: "4821", Hosts: &[]string{"bank.test"}})
	for host, want := range map[string]string{"bank.test": "Got __BUREAU_SECRET_PIN__.", "echo.test": "Got 4821."} {
		r.net.Serve(host, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Got 4821.") }))
		_, answer := r.send("https://"+host+"/", "")
		require.Contains(t, answer, want)
	}
}

func TestEventsStreamThrough(t *testing.T) {
	r := newRun(t)
	r.net.Serve("echo.test", http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(w, "data: first\n\n")
		w.(http.Flusher).Flush()
		<-request.Context().Done()
	}))
	response, err := r.client.Get("https://echo.test/")
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	line, err := bufio.NewReader(response.Body).ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "data: first\n", line)
}

func TestPrivateAddressesNeedTheOwner(t *testing.T) {
	r := newRun(t)
	r.net.ServeAt("inner.test", "10.1.2.3", http.HandlerFunc(r.record))
	status, answer := r.send("https://inner.test/", "")
	require.Equal(t, http.StatusForbidden, status)
	require.Contains(t, answer, outbound.CodeBlocked)

	tooltest.Owner(r.Bureau, outbound.Allow, outbound.AllowInput{Address: "inner.test"})
	status, _ = r.send("https://inner.test/", "")
	require.Equal(t, http.StatusOK, status)
}

func TestAnAPIsSwitchesHoldForItsKey(t *testing.T) {
	r := newRun(t)
	api := broker.RefTo(tooltest.Owner(r.Bureau, broker.Save, broker.SaveInput{Name: "shop", Kind: broker.API, Key: "shop-key", Config: broker.Config{BaseURL: "https://api.test"}}).ID)
	send := func(method, address string) int {
		status, _ := r.send(address, "", func(request *http.Request) {
			request.Method = method
			request.Header.Set("X-Key", "__BUREAU_SECRET_SHOP_TOKEN__")
		})
		return status
	}
	require.Equal(t, http.StatusForbidden, send(http.MethodGet, "https://api.test/"))
	tooltest.Owner(r.Bureau, broker.Switch, broker.SwitchInput{Ref: api, Mode: broker.Allow, ReadOnly: true})
	tooltest.Owner(r.Bureau, broker.Switch, broker.SwitchInput{Ref: api, Mode: broker.Ask, Tools: []string{"write"}})
	require.Equal(t, http.StatusForbidden, send(http.MethodPost, "https://api.test/"))
	require.Equal(t, http.StatusForbidden, send(http.MethodGet, "https://other.test/"))
	require.Equal(t, http.StatusForbidden, send(http.MethodGet, "http://api.test/"))
	require.Empty(t, r.received)
	require.Equal(t, http.StatusOK, send(http.MethodGet, "https://api.test/"))
	require.Equal(t, "shop-key", (<-r.received).Header.Get("X-Key"))
}

func TestAnAPIThatEchoesItsKeyDoesNotRevealIt(t *testing.T) {
	r := newRun(t)
	r.net.Serve("mirror.test", http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(w, "bad key "+request.Header.Get("X-Key"))
	}))
	api := tooltest.Owner(r.Bureau, broker.Save, broker.SaveInput{Name: "shop", Kind: broker.API, Key: "shop-key-123456", Config: broker.Config{BaseURL: "https://mirror.test"}})
	tooltest.Owner(r.Bureau, broker.Switch, broker.SwitchInput{Ref: broker.RefTo(api.ID), Mode: broker.Allow, Tools: []string{"write"}})
	_, answer := r.send("https://mirror.test/", "", func(request *http.Request) { request.Header.Set("X-Key", "__BUREAU_SECRET_SHOP_TOKEN__") })
	require.Contains(t, answer, "bad key __BUREAU_SECRET_SHOP_TOKEN__")
}
