package api

import (
	"context"
	"net/http"
	"time"

	"wptally/api/auth"
	"wptally/wpdb/export"
)

// An export may take long, but its reader must keep reading.
const (
	exportTimeout      = time.Hour
	exportWriteTimeout = time.Minute
)

func init() { routeFiles = append(routeFiles, addDataRoutes) }

func addDataRoutes(s *Server) {
	s.route(http.MethodGet, "/v1/admin/exports/{what}", auth.Admin, func(r *request) (any, error) {
		table, err := s.Export(r.path("what"))
		if err != nil {
			return nil, err
		}
		return table.Filter(r.Context(), "poll", r.query("poll"))
	})
	s.userRoute(http.MethodGet, "/personal-data", s.personalData)
	s.userRoute(http.MethodDelete, "/personal-data", func(r *request) (any, error) {
		return map[string]bool{"erased": true}, s.Erase(r.Context(), r.id())
	})
}

func (s *Server) personalData(r *request) (any, error) {
	page, err := r.number("page")
	if err != nil {
		return nil, err
	}
	return s.PersonalData(r.Context(), r.id(), max(page, 1))
}

// streamCSV sends a table as it is read. A failure midway breaks the connection, so that part of a file never looks
// like all of it.
func (s *Server) streamCSV(w http.ResponseWriter, r *http.Request, table export.Table) {
	ctx, cancel := context.WithTimeout(r.Context(), exportTimeout)
	defer cancel()
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="wptally-`+table.Name+`.csv"`)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if err := table.WriteCSV(ctx, deadlineWriter{w}); err != nil {
		s.DB.Log.Warn("an export broke off", "export", table.Name, "error", err)
		panic(http.ErrAbortHandler)
	}
}

// deadlineWriter gives each write a deadline of its own, in place of the server's one for the whole reply.
type deadlineWriter struct{ http.ResponseWriter }

func (w deadlineWriter) Write(p []byte) (int, error) {
	// If it fails, so does the write.
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(exportWriteTimeout))
	return w.ResponseWriter.Write(p)
}
