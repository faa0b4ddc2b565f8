package broker

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"bureau/app"
	"bureau/app/broker/upstream"
	"bureau/store"
)

// CallInput is a call to one tool.
type CallInput struct {
	Name      string         `json:"namespaced_name" max:"400"`
	Arguments jsontext.Value `json:"arguments"`
	Project   string         `json:"project_key,omitzero"`
}

var mayCall = app.Needs(app.ScopeBrokerWrite)

// Call calls a connector's tool, or one of Bureau's own, which needs only the
// scope of that tool.
var Call = app.Do("broker.call", app.Access{}, func(call *app.Call, in CallInput) (Answer, error) {
	a := call.Session.App
	connector, name, _ := strings.Cut(strings.TrimSpace(in.Name), ".")
	if connector == ownName {
		return callOwn(call, name, in.Arguments)
	}
	c, err := in.connector(call, connector)
	call.Touch(c.Project, c.ID, in.Name)
	if err != nil {
		return Answer{}, err
	}
	tool, err := enabledTool(a, c, name)
	if err != nil {
		return Answer{}, err
	}
	arguments, err := conform(a, tool.ToolDefinition, in.Arguments)
	if err != nil {
		return Answer{}, err
	}
	if tool.Mode == Ask {
		return ask(call, c, tool, arguments)
	}
	answer, err := invoke(call, a, c, tool, arguments)
	if err != nil || answer.fits() {
		return answer, err
	}
	return keepAndPage(call, answer)
})

func (in CallInput) connector(call *app.Call, name string) (Connector, error) {
	if err := mayCall.Check(call.Caller); err != nil {
		return Connector{}, err
	}
	project, err := projectOf(call, in.Project)
	if err != nil {
		return Connector{}, err
	}
	all, err := connectors.Of(call.Session.App)
	if err != nil {
		return Connector{}, err
	}
	c, err := pick(reachable(all, call.Caller, project, false), name)
	if err != nil {
		if pending, failure := pick(reachable(all, call.Caller, project, true), name); failure == nil {
			return pending, checkOn(pending)
		}
		return c, app.AsError(err).Next("Use a namespaced_name from broker_list_tools, with the same project_key.")
	}
	return c, checkOn(c)
}

func callOwn(call *app.Call, name string, arguments jsontext.Value) (Answer, error) {
	call.Touch("", "", ownName+"."+name)
	switch name {
	case resultTool:
		return readKept(call, arguments)
	case "broker_call_tool":
		return Answer{}, app.Invalid("The broker does not call itself.").Next("Name the tool that you want.")
	}
	result := call.Session.App.Tools.Call(call, call.Session, name, arguments)
	return Answer{own: &result}, nil
}

// enabledTool returns a connector's tool, or why it may not be called.
func enabledTool(a *app.App, c Connector, name string) (Tool, error) {
	s, err := shelves.Of(a)
	if err != nil {
		return Tool{}, err
	}
	id := store.ConnectorToolID(c.ID, name)
	if tool, ok := s.byID[id]; ok {
		return tool.Tool, nil
	}
	return app.Within(a.System().Read, func(tx *app.Tx) (Tool, error) {
		tool, known := store.ConnectorTools.Find(tx.Store, id)
		switch {
		case known && tool.Previous != nil:
			return Tool{}, changed(c, name)
		case known && !tool.Gone:
			return Tool{}, app.Denied("The tool %s.%s is disabled.", c.Name, name).Next("Ask the user to enable it under Connectors in the Bureau window.")
		}
		var enabled []string
		for _, tool := range s.byConnector[c.ID] {
			enabled = append(enabled, tool.Name)
		}
		return Tool{}, app.NotFound("tool").Suggest(name, enabled).Next("Use a namespaced_name from broker_list_tools.")
	})
}

func changed(c Connector, name string) error {
	return app.Denied("The tool %s.%s is disabled, because it has changed since the owner enabled it.", c.Name, name).
		Next("Ask the user to look at the change under Connectors in the Bureau window.")
}

// invoke makes the call, within the connector's time limit.
func invoke(ctx context.Context, a *app.App, c Connector, tool Tool, arguments jsontext.Value) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeoutOf(c))
	defer cancel()
	deliver := deliverMCP
	if c.Kind == API {
		deliver = deliverREST
	}
	result, err := deliver(ctx, a, c, tool, arguments)
	if err != nil {
		// A refused refresh closes the session, which may be all that this call saw.
		if now, _ := current(a, c.ID); now.Health.RefreshRefused {
			err = refreshRefused(now)
		}
		return Answer{}, explain(a, c, err)
	}
	uses.Of(a).count(store.ConnectorTools.ID(tool))
	known, err := redactorFor(a, c)
	if err != nil {
		return Answer{}, err
	}
	if result, err = known.JSON(result); err != nil {
		return Answer{}, explain(a, c, err)
	}
	return answerFrom(c.Name+"."+tool.Name, result), nil
}

// deliverMCP tries once more only if the first call is known not to have begun.
func deliverMCP(ctx context.Context, a *app.App, c Connector, tool Tool, arguments jsontext.Value) (jsontext.Value, error) {
	result, err := linkTo(a, c.ID).call(ctx, c, tool, arguments)
	if errors.Is(err, upstream.ErrNotDelivered) {
		return linkTo(a, c.ID).call(ctx, c, tool, arguments)
	}
	return result, err
}

func (l *link) call(ctx context.Context, c Connector, tool Tool, arguments jsontext.Value) (jsontext.Value, error) {
	session, err := l.ready(ctx)
	if err != nil {
		return nil, err
	}
	// Connecting may have shown that the tool is no longer what was enabled.
	if now, err := enabledTool(l.app, c, tool.Name); err != nil || now.Digest != tool.Digest {
		return nil, cmp.Or(err, changed(c, tool.Name))
	}
	result, err := session.Call(ctx, tool.Name, arguments)
	refusal, isRefusal := errors.AsType[*upstream.Refusal](err)
	switch {
	case err == nil:
		l.succeeded()
		return result, nil
	case isRefusal:
		return errorResult(refusal.Error())
	case errors.Is(err, upstream.ErrUnauthorized):
		l.retire(session, err)
		return nil, err
	case errors.Is(err, context.DeadlineExceeded):
		l.suspect(session)
	case errors.Is(err, upstream.ErrNotDelivered), errors.Is(err, context.Canceled):
		return nil, err
	}
	return nil, outcomeUnknown(l.app, c, tool, err)
}

// outcomeUnknown keeps a caller from blindly repeating a write that may have happened.
func outcomeUnknown(a *app.App, c Connector, tool Tool, cause error) error {
	failure := explain(a, c, cause)
	if tool.Writes && (failure.Code == CodeTimeout || failure.Code == CodeUnreachable) {
		failure.Retryable = false
		return failure.Next("The call may have taken effect. Check that before you repeat it.")
	}
	return failure
}
