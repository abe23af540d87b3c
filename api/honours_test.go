package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/api/apitest"
	"wptally/wpdb/feature"
)

func TestRanksAndBadgesShowWhereverAMemberDoes(t *testing.T) {
	t.Parallel()
	a := apitest.New(t)
	admin, ann := a.AsAdmin(), a.AddUser("Ann")
	me := a.Call("GET", "/v1/me", a.As(ann)).Want(200)
	require.Equal(t, []any{nil, nil, []any{}}, []any{me.Field("rank"), me.Field("next_rank"), me.Field("badges")})

	a.Call("POST", "/v1/admin/users/2/adjustments", admin, apitest.Key("a-key-of-16-characters"),
		apitest.Body(`{"delta":30}`)).Want(201)
	saved := a.Call("PUT", "/v1/admin/ranks", admin, apitest.Body(`{"ranks":[
		{"key":"master","name":"Master","min":100,"image":" https://blog.example/m.png "},
		{"key":" Novice","name":" 新手  <b> ","min":10}]}`)).Want(200)
	require.Equal(t, saved.Body, a.Call("PUT", "/v1/admin/ranks", admin, apitest.Body(saved.Body)).Want(200).Body)
	require.Equal(t, saved.Body, a.Call("PUT", "/v1/admin/ranks", admin, apitest.Body(`{}`)).Want(200).Body)
	helper := apitest.Body(`{"name":"Helper","metric":null,"image":"https://blog.example/h.png"}`)
	a.Call("PUT", "/v1/admin/badges/helper", admin, helper).Want(201)
	a.Call("PUT", "/v1/admin/badges/helper", admin, helper, apitest.Header("If-None-Match", "*")).
		WantProblem(412, "badge_exists")
	edited := a.Call("PUT", "/v1/admin/badges/helper", admin, apitest.Body(`{"image":null}`)).Want(200)
	require.Equal(t, []any{"Helper", nil}, []any{edited.Field("name"), edited.Field("image")})
	for _, isNew := range []bool{true, false} {
		require.Equal(t, isNew, a.Call("PUT", "/v1/admin/users/2/badges/helper", admin).Want(200).Field("changed"))
	}
	a.Call("PUT", "/v1/admin/users/1/badges/helper", admin).Want(200)

	me = a.Call("GET", "/v1/me", a.As(ann)).Want(200)
	require.Equal(t, map[string]any{"key": "novice", "name": "新手 <b>", "min": 10.0, "image": nil}, me.Field("rank"))
	require.Equal(t, "https://blog.example/m.png", me.Field("next_rank.image"))
	require.Equal(t, 70, me.Field("to_next_rank"))
	for _, path := range []string{"/v1/leaderboard", "/v1/leaderboard?period=7d", "/v1/members?ids=99,2,0,1,2"} {
		list := a.Call("GET", path).Want(200)
		require.Equal(t, me.Field("rank"), list.Field("members.0.rank"))
		require.Equal(t, "helper", list.Field("members.0.badges.0.key"))
	}
	require.Len(t, a.Call("GET", "/v1/members?ids=99,2,0,1,2").Field("members"), 2)
	require.Empty(t, a.Call("GET", "/v1/members?ids=").Want(200).Field("members"))

	a.Call("PUT", "/v1/admin/point-types/gems", admin, apitest.Body(`{"name":"Gem"}`)).Want(201)
	a.Call("PUT", "/v1/admin/ranks", admin,
		apitest.Body(`{"type":"gems","basis":"balance","ranks":[{"key":"miner","name":"Miner","min":0}]}`)).Want(200)
	require.Equal(t, "balance", a.Call("GET", "/v1/admin/ranks?type=gems", admin).Field("basis"))
	require.Equal(t, "miner", a.Call("GET", "/v1/members?ids=2&type=gems").Field("members.0.rank.key"))

	first := a.Call("GET", "/v1/admin/badges/helper/holders?limit=1", admin).Want(200)
	last := a.Call("GET", fmt.Sprint("/v1/admin/badges/helper/holders?cursor=", first.Field("next")), admin).Want(200)
	require.Equal(t, []any{"Ann", nil}, []any{last.Field("members.0.name"), last.Field("next")})
	require.Contains(t, a.Call("GET", "/v1/admin/exports/ranks", admin).Want(200).Body, "2,Ann,points,novice,新手 <b>,")
	require.Contains(t, a.Call("GET", "/v1/admin/exports/badges", admin).Want(200).Body, "2,Ann,helper,Helper,given,")

	a.Call("DELETE", "/v1/admin/users/2/badges/helper", admin).Want(200)
	require.Equal(t, 1, a.Call("GET", "/v1/admin/badges", admin).Field("badges.0.holders"))
	a.Call("DELETE", "/v1/admin/badges/helper", admin).Want(200)
	a.Call("DELETE", "/v1/admin/badges/helper", admin).WantProblem(404, "badge_not_found")
	a.Call("GET", "/v1/admin/badges/helper", admin).WantProblem(404, "badge_not_found")
	a.RequireVerified()

	a.Call("PUT", "/v1/admin/settings", admin, apitest.Body(`{"readers":"members"}`)).Want(200)
	a.Call("GET", "/v1/members?ids=2").WantProblem(401, "login_required")
}

func TestBadgesForLikesAndVotesCountEarlierOnesAndGoWithThem(t *testing.T) {
	t.Parallel()
	a := apitest.New(t)
	ann := a.As(a.AddUser("Ann"))
	post := fmt.Sprint("/v1/posts/", a.AddPost(1, "publish"))
	a.Call("PUT", post+"/reaction", ann, apitest.Body(`{"reaction":"like"}`)).Want(200)
	for _, metric := range []string{"likes_received", "votes"} {
		a.Call("PUT", "/v1/admin/badges/"+metric, a.AsAdmin(),
			apitest.Body(`{"name":"A badge","at_least":1,"metric":"`+metric+`"}`)).Want(201)
	}
	a.Call("PUT", post+"/polls/difficulty/vote", ann, apitest.Body(`{"option":"hard"}`)).Want(200)
	settled := func() apitest.Reply {
		a.RunJobs(a.Features.All(), feature.RunOptions{})
		return a.Call("GET", "/v1/members?ids=1,2")
	}
	members := settled()
	require.Equal(t, "likes_received", members.Field("members.0.badges.0.key"))
	require.Equal(t, "votes", members.Field("members.1.badges.0.key"))

	a.Call("DELETE", post+"/reaction", ann).Want(200)
	a.Call("DELETE", post+"/polls/difficulty/vote", ann).Want(200)
	require.NotContains(t, settled().Body, "A badge")
}

func TestWrongRanksAndBadgesAreRefusedByField(t *testing.T) {
	t.Parallel()
	a := apitest.New(t)
	admin := a.AsAdmin()
	a.Call("PUT", "/v1/admin/badges/low", admin, apitest.Body(`{"name":"Low"}`)).Want(201)
	a.Call("PUT", "/v1/admin/badges/high", admin, apitest.Body(`{"name":"High","replaces":"low"}`)).Want(201)
	before := a.Checksums()

	const rank = `{"key":"a","name":"A","min":1}`
	for _, refused := range [][3]string{
		{"ranks", `{"basis":"total"}`, "basis"},
		{"ranks", `{"ranks":[` + rank + `,{"key":"A","name":"B","min":2}]}`, "key"},
		{"ranks", `{"ranks":[` + rank + `,{"key":"b","name":"B","min":1}]}`, "min"},
		{"ranks", `{"ranks":[{"key":"a","name":" "}]}`, "name"},
		{"ranks", `{"ranks":[{"name":"A"}]}`, "key"},
		{"ranks", `{"ranks":[{"key":"a","name":"A","image":"//blog.example/a.png"}]}`, "image"},
		{"ranks", `{"ranks":[` + strings.Repeat(rank+",", 100) + rank + `]}`, "ranks"},
		{"badges/new", `{}`, "name"},
		{"badges/a.b", `{"name":"A"}`, "key"},
		{"badges/low", `{"name":"` + strings.Repeat("長", 101) + `"}`, "name"},
		{"badges/low", `{"image":"javascript:alert(1)"}`, "image"},
		{"badges/low", `{"metric":"views","at_least":1}`, "metric"},
		{"badges/low", `{"metric":"posts"}`, "at_least"},
		{"badges/low", `{"replaces":"low"}`, "replaces"},
		{"badges/low", `{"replaces":"high"}`, "replaces"},
		{"badges/low", `{"replaces":"none"}`, "replaces"},
	} {
		reply := a.Call("PUT", "/v1/admin/"+refused[0], admin, apitest.Body(refused[1])).
			WantProblem(422, "invalid_value")
		require.Equal(t, refused[2], reply.Field("field"), refused[1])
	}
	a.Call("PUT", "/v1/admin/ranks?type=gems", admin, apitest.Body(`{}`)).WantProblem(404, "point_type_not_found")
	a.Call("PUT", "/v1/admin/badges/low", admin, apitest.Body(`{"metric":"earned","at_least":1,"type":"gems"}`)).
		WantProblem(404, "point_type_not_found")
	a.Call("PUT", "/v1/admin/users/99/badges/low", admin).WantProblem(404, "user_not_found")
	a.Call("PUT", "/v1/admin/users/1/badges/none", admin).WantProblem(404, "badge_not_found")
	require.Equal(t, before, a.Checksums())
}
