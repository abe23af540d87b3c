package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"wptally/api/apitest"
)

func TestAValueOfTheWrongTypeIsNamedAsInTheBody(t *testing.T) {
	a := apitest.New(t)
	for _, c := range []struct{ method, path, body, detail string }{
		{"PUT", "/v1/admin/points/rules", `{"registration":"5"}`, "registration cannot be this string."},
		{"PUT", "/v1/admin/ranks", `{"ranks":[{"name":5}]}`, "ranks.name cannot be this number."},
		{"POST", "/v1/admin/bulk/file", `{"batch":5}`, "batch cannot be this number."},
	} {
		reply := a.Call(c.method, c.path, a.AsAdmin(), apitest.Body(c.body)).WantProblem(400, "malformed_request")
		assert.Equal(t, c.detail, reply.Field("detail"))
	}
}
