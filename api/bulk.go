package api

import (
	"context"
	"net/http"
	"slices"

	"wptally/api/auth"
	"wptally/wpdb"
	"wptally/wpdb/bulk"
	"wptally/wpdb/features"
	"wptally/wpdb/ledger"
)

const (
	// maxUploadBytes has room for bulk.UploadLimit as base64.
	maxUploadBytes = 1 << 20
	// These keep a request well within requestTimeout.
	adjustmentsPerRequest = 500
	membersPerPreview     = 5000
)

func init() { routeFiles = append(routeFiles, addBulkRoutes) }

type bulkRoutes struct{ store *bulk.Store }

func addBulkRoutes(server *Server) {
	s := bulkRoutes{bulk.New(server.DB, server.Identities, features.Get[*ledger.Store](server.Set))}
	server.route(http.MethodPost, "/v1/admin/bulk/file", auth.Admin, s.adjustFromFile)
	server.route(http.MethodPost, "/v1/admin/bulk/role", auth.Admin, s.awardRole)
}

type bulkOptions struct {
	bulk.Options
	IsDryRun bool `json:"dry_run"`
}

type bulkReply struct {
	Made int `json:"made"`
	bulk.Summary
	Rows           []bulk.Row     `json:"rows"`
	Problems       []bulk.Problem `json:"problems"`
	ProblemCount   int            `json:"problem_count"`
	IgnoredColumns []string       `json:"ignored_columns"`
	Next           *int64         `json:"next"`
}

func (s bulkRoutes) adjustFromFile(r *request) (any, error) {
	var body struct {
		File []byte `json:"file"`
		bulkOptions
	}
	if err := r.decodeStrictly(&body, maxUploadBytes); err != nil {
		return nil, err
	}
	body.OnlyOwnUsers = r.isSiteAdmin()
	plan, err := s.store.PlanFile(r.Context(), body.File, bulk.UploadLimit, body.Options)
	if err != nil {
		return nil, err
	}
	return s.carryOut(r.Context(), plan, body.IsDryRun)
}

func (s bulkRoutes) awardRole(r *request) (any, error) {
	var body struct {
		bulk.Award
		bulkOptions
	}
	if err := r.decodeStrictly(&body, maxBodyBytes); err != nil {
		return nil, err
	}
	if body.After < 0 {
		return nil, wpdb.InvalidField("after", "after must be the next of the page before.")
	}
	pageSize := adjustmentsPerRequest
	if body.IsDryRun {
		pageSize = membersPerPreview
	}
	plan, next, err := s.store.PlanRole(r.Context(), body.Award, pageSize, body.Options)
	if err != nil {
		return nil, err
	}
	reply, err := s.carryOut(r.Context(), plan, body.IsDryRun)
	reply.Next = next
	return reply, err
}

func (s bulkRoutes) carryOut(ctx context.Context, plan *bulk.Plan, isDryRun bool) (reply bulkReply, err error) {
	if !isDryRun {
		reply.Made, err = s.store.Apply(ctx, plan, adjustmentsPerRequest)
	}
	byLine := slices.SortedStableFunc(slices.Values(plan.Rows), func(a, b bulk.Row) int { return a.Line - b.Line })
	reply.Summary, reply.Rows = plan.Summary(), firstItems(byLine)
	reply.IgnoredColumns = firstItems(plan.IgnoredColumns)
	reply.Problems, reply.ProblemCount = firstItems(plan.Problems), len(plan.Problems)
	return reply, err
}

// firstItems is never nil, which JSON would write as null.
func firstItems[T any](list []T) []T { return append([]T{}, list[:min(len(list), maxList)]...) }
