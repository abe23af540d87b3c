// Package problem writes JSON replies, and turns errors into RFC 9457 problems.
package problem

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"wptally/wpdb"
)

// Problem is an error as the caller sees it.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
	Field  string `json:"field,omitempty"`
	// RetryAfter repeats the header, in seconds, for clients that cannot read headers.
	RetryAfter int64 `json:"retry_after,omitempty"`
	// RenewURL comes with session_stale.
	RenewURL string `json:"renew_url,omitempty"`
}

func (p *Problem) Error() string { return p.Detail }

// New builds a Problem.
func New(status int, code, format string, args ...any) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Malformed is the problem of a request that cannot be read.
func Malformed(format string, args ...any) *Problem {
	return New(http.StatusBadRequest, "malformed_request", format, args...)
}

// WrongSite is the problem of a webhook or an admin call that names another site.
func WrongSite(theirs, ours string) *Problem {
	return New(http.StatusForbidden, "wrong_site",
		"This wptally serves the site %q, but the call came from %q. "+
			"A staging copy needs a wptally and a secret of its own.", ours, theirs)
}

var refusalStatus = map[wpdb.RefusalKind]int{
	wpdb.NotFound: http.StatusNotFound,
	wpdb.Invalid:  http.StatusUnprocessableEntity,
	wpdb.Conflict: http.StatusConflict,
	wpdb.TooSoon:  http.StatusTooManyRequests,
	wpdb.Busy:     http.StatusServiceUnavailable,
}

// Write answers with err. The text of an error that is not meant for the caller goes only to the log.
func Write(w http.ResponseWriter, log *slog.Logger, err error) (status int) {
	p := *from(log, err)
	if p.Status == http.StatusTooManyRequests || p.Status == http.StatusServiceUnavailable {
		p.RetryAfter = max(p.RetryAfter, 1)
		w.Header().Set("Retry-After", strconv.FormatInt(p.RetryAfter, 10))
	}
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	write(w, p.Status, problemType, p)
	return p.Status
}

func from(log *slog.Logger, err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if refusal, ok := errors.AsType[*wpdb.Refusal](err); ok {
		p := New(refusalStatus[refusal.Kind], refusal.Code, "%s", refusal.Detail)
		p.Field = refusal.Field
		p.RetryAfter = int64(math.Ceil(float64(refusal.RetryAfter) / float64(time.Second)))
		return p
	}
	if wpdb.IsUnavailable(err) {
		outageLog.Do(func() { log.Warn("the database is unavailable", "error", err) })
		return New(http.StatusServiceUnavailable, "database_unavailable",
			"The database did not answer in time. It is safe to repeat the request.")
	}
	log.Error("request failed", "error", err)
	return New(http.StatusInternalServerError, "internal_error",
		"Something went wrong, and wptally's log says what. It is safe to repeat the request.")
}

// An outage fails every request, and one line a second says as much.
var outageLog = rate.Sometimes{Interval: time.Second}

// Every reply has these headers. Their values are shared, and never changed.
var (
	jsonType, problemType = []string{"application/json"}, []string{"application/problem+json"}
	// Even a public total must not come from a page cache that was set up to keep everything for a week.
	noStore = []string{"no-store"}
	noSniff = []string{"nosniff"}
)

// JSON answers with body.
func JSON(w http.ResponseWriter, status int, body any) { write(w, status, jsonType, body) }

func write(w http.ResponseWriter, status int, contentType []string, body any) {
	header := w.Header()
	header["Content-Type"], header["Cache-Control"], header["X-Content-Type-Options"] = contentType, noStore, noSniff
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only when the caller has gone.
}

// ReadBody returns a request's body, or the problem that it is longer than limit or was cut short.
func ReadBody(r *http.Request, limit int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if err != nil {
		return nil, Malformed("The body did not arrive whole.")
	}
	if int64(len(body)) > limit {
		return nil, New(http.StatusRequestEntityTooLarge, "body_too_large", "The body is longer than %d bytes.", limit)
	}
	return body, nil
}

// embeddedStruct matches a Go name in the path of a field, as in "Rules.vote". No JSON name of ours has a capital.
var embeddedStruct = regexp.MustCompile(`\w*[A-Z]\w*\.`)

// BadJSON is the problem of a body that encoding/json refused, in the API's words instead of Go's.
func BadJSON(err error) *Problem {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return Malformed("%s cannot be this %s.", embeddedStruct.ReplaceAllString(mismatch.Field, ""), mismatch.Value)
	} else if ok || errors.Is(err, io.EOF) {
		return Malformed("The body must be a JSON object.")
	}
	return Malformed("The body cannot be read: %s.", strings.TrimPrefix(err.Error(), "json: "))
}
