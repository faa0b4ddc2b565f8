package broker

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"bureau/app"
	"bureau/app/vault"
)

// Lend returns one of a connector's own secrets for a run's request through the
// proxy, if the run has that connector. An API's switches hold there too.
func Lend(call *app.Call, secret vault.Secret, request *http.Request) (string, error) {
	a := call.Session.App
	c, err := lender(call, secret.Connector)
	if err != nil {
		return "", err
	}
	if err := cmp.Or(checkOn(c), app.Needs(app.ScopeBrokerWrite).Check(call.Caller), checkLoan(a, c, secret, request)); err != nil {
		return "", err
	}
	if secret.Name == c.Key {
		return freshKey(call, a, c)
	}
	_, value, err := vault.Lookup(call, a, secret.Name)
	return value, err
}

func lender(call *app.Call, id app.ID) (Connector, error) {
	return app.Within(call.Read, func(tx *app.Tx) (Connector, error) { return findFor(tx, "", string(id)) })
}

// ApprovedAddresses are the private addresses of the owner's APIs, which a
// session's proxy may reach.
func ApprovedAddresses(session app.Session) (addresses []string, err error) {
	err = session.Read(func(tx *app.Tx) error {
		for _, c := range reachable(allConnectors(tx), tx.Caller, tx.Caller.HomeProject(), false) {
			if c.Kind == API && !c.Off {
				addresses = append(addresses, trustedAddresses(c)...)
			}
		}
		return nil
	})
	return addresses, err
}

func checkLoan(a *app.App, c Connector, secret vault.Secret, request *http.Request) error {
	if c.Kind != API {
		if !vault.MayReach(secret, request.URL.Hostname()) {
			return app.Denied("The secret %s may not be sent to %s.", secret.Name, request.URL.Hostname()).Next("Use the connector through broker_call_tool.")
		}
		return nil
	}
	if secret.Name != c.Key || !isWithin(c, request.URL) {
		return app.Denied("The secret %s may not be sent to %s.", secret.Name, request.URL.Host).Next("Use an address within the connector's allowed hosts.")
	}
	name := restToolFor(request)
	offer, err := enabledTool(a, c, name)
	if err == nil && offer.Mode == Ask {
		return app.Denied("The owner approves each call to %s.%s.", c.Name, name).Next("Make this request through broker_call_tool.")
	}
	return err
}

// LentTo names the APIs' keys that may be sent to a host.
func LentTo(a *app.App, host string) (keys []string, err error) {
	all, err := connectors.Of(a)
	for _, c := range all {
		own, err := url.Parse(addressOf(c.Config))
		if c.Kind == API && c.Key != "" && err == nil && (strings.EqualFold(own.Hostname(), host) || vault.Covers(c.Config.Hosts, host)) {
			keys = append(keys, c.Key)
		}
	}
	return keys, err
}
