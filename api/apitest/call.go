package apitest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Option changes a request.
type Option func(*http.Request)

// Header sets a header.
func Header(name, value string) Option { return func(r *http.Request) { r.Header.Set(name, value) } }

// Bearer sends a token.
func Bearer(token string) Option { return Header("Authorization", "Bearer "+token) }

// Cookie sends a token as the plugin's cookie.
func Cookie(token string) Option { return Header("Cookie", "wptally_session="+token) }

// From makes the request a guest's at this address, through a trusted proxy.
func From(address string) Option { return Header("X-Forwarded-For", address) }

// Peer sets the TCP peer, as host:port. It is loopback otherwise.
func Peer(address string) Option { return func(r *http.Request) { r.RemoteAddr = address } }

// Key sends an Idempotency-Key.
func Key(key string) Option { return Header("Idempotency-Key", key) }

// Body sends text as the body.
func Body(text string) Option {
	return func(r *http.Request) {
		r.Body, r.ContentLength = io.NopCloser(strings.NewReader(text)), int64(len(text))
	}
}

// Reply is a response.
type Reply struct {
	Status int
	Header http.Header
	Body   string

	t testing.TB
}

// Call sends a request from an ordinary browser. It may be used from any goroutine.
func (a *API) Call(method, path string, options ...Option) Reply {
	a.t.Helper()
	request := httptest.NewRequestWithContext(a.t.Context(), method, path, nil)
	request.RemoteAddr = "127.0.0.1:4000"
	request.Header.Set("User-Agent", "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0")
	for _, option := range options {
		option(request)
	}
	recorder := httptest.NewRecorder()
	a.Handler.ServeHTTP(recorder, request)
	reply := Reply{Status: recorder.Code, Header: recorder.Header(), Body: recorder.Body.String(), t: a.t}
	assert.NoError(a.t, checkAgainstSpec(request, reply), "%s %s", method, path)
	return reply
}

// Want fails the test unless the reply has this status.
func (r Reply) Want(status int) Reply {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, r.Body)
	return r
}

// WantProblem fails the test unless the reply is this problem.
func (r Reply) WantProblem(status int, code string) Reply {
	r.t.Helper()
	require.Equal(r.t, code, r.Want(status).Field("code"), r.Body)
	return r
}

// Field returns part of the JSON body, named as in "entries.0.delta". A number is an int.
func (r Reply) Field(path string) any {
	r.t.Helper()
	var value any
	require.NoError(r.t, json.Unmarshal([]byte(r.Body), &value), r.Body)
	for step := range strings.SplitSeq(path, ".") {
		if list, isList := value.([]any); isList {
			index, err := strconv.Atoi(step)
			require.NoError(r.t, err)
			require.Less(r.t, index, len(list), "%s in %s", path, r.Body)
			value = list[index]
		} else {
			require.Contains(r.t, value, step, "%s in %s", path, r.Body)
			value = value.(map[string]any)[step]
		}
	}
	if number, isNumber := value.(float64); isNumber {
		return int(number)
	}
	return value
}
