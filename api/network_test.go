package api_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/api"
	"wptally/api/apitest"
	"wptally/api/auth"
	"wptally/api/wechat/wechattest"
	"wptally/wpdb/feature"
)

func scopedToken(t *testing.T, a *apitest.API, user int64, role auth.Role, scope auth.Scope) apitest.Option {
	token, err := a.Tokens.Mint(auth.Identity{UserID: user, Role: role, Scope: scope}, time.Now().Add(time.Hour))
	require.NoError(t, err)
	return apitest.Bearer(token)
}

func TestARoleHoldsOnlyOnItsOwnSite(t *testing.T) {
	a := apitest.New(t)
	a.AddServedSite(2)
	ofMain := scopedToken(t, a, 1, auth.Admin, auth.Scope{})
	ofSecond := scopedToken(t, a, 1, auth.Admin, auth.Scope{BlogID: 2})
	ofNetwork := scopedToken(t, a, 1, auth.Admin, auth.Scope{NetworkAdmin: true})

	a.Call("GET", "/sites/2/v1/admin/settings", ofSecond).Want(200)
	a.Call("GET", "/sites/1/v1/admin/settings", ofMain).Want(200)
	a.Call("GET", "/v1/admin/settings", ofSecond).WantProblem(403, "forbidden")
	for _, token := range []apitest.Option{ofMain, ofNetwork, a.AsAdmin()} {
		a.Call("GET", "/sites/2/v1/admin/settings", token).WantProblem(403, "forbidden")
	}
	a.Call("GET", "/sites/2/v1/me", ofMain).Want(200)

	a.Call("GET", "/v1/admin/sites", ofMain).WantProblem(403, "forbidden")
	a.Call("GET", "/sites/2/v1/admin/sites", scopedToken(t, a, 0, auth.Admin, auth.Scope{BlogID: 2})).Want(403)
	require.Equal(t, 1, a.Call("GET", "/v1/admin/sites?limit=1", ofNetwork).Want(200).Field("next"))
	last := a.Call("GET", "/v1/admin/sites?limit=1&after=1", ofNetwork).Want(200)
	require.JSONEq(t, `{"sites":[{"id":2,"state":"ready"}],"next":null}`, last.Body)
}

func TestASitesAdminNamesOnlyItsOwnUsers(t *testing.T) {
	a := apitest.New(t)
	second, _ := a.AddServedSite(2)
	admin := scopedToken(t, a, second.AddUser("Admin"), auth.Admin, auth.Scope{BlogID: 2})
	ofNetwork := scopedToken(t, a, 1, auth.Admin, auth.Scope{BlogID: 2, NetworkAdmin: true})
	script := scopedToken(t, a, 0, auth.Admin, auth.Scope{BlogID: 2})
	a.Call("PUT", "/sites/2/v1/admin/badges/helper", admin, apitest.Body(`{"name":"Helper"}`)).Want(201)
	call := func(token apitest.Option, user int64, route string) apitest.Reply {
		method, path, _ := strings.Cut(route, " ")
		options := []apitest.Option{token}
		if method == "POST" {
			options = append(options, apitest.Body(`{"delta":1}`), apitest.Key(rand.Text()))
		}
		return a.Call(method, fmt.Sprint("/sites/2/v1/admin/users/", user, path), options...)
	}
	routes := map[string]int{
		"GET /ledger": 200, "GET /old-log": 200, "POST /adjustments": 201, "PUT /badges/helper": 200,
		"DELETE /badges/helper": 200, "GET /personal-data": 200, "DELETE /personal-data": 200,
	}

	stranger, withPoints, withBadge := a.AddUser("Stranger"), a.AddUser("Ann"), a.AddUser("Bob")
	call(script, withPoints, "POST /adjustments").Want(201)
	call(ofNetwork, withBadge, "PUT /badges/helper").Want(200)
	call(admin, withBadge, "DELETE /badges/helper").Want(200)
	for route, status := range routes {
		call(admin, stranger, route).WantProblem(404, "user_not_found")
		call(admin, withPoints, route).Want(status)
		call(admin, second.AddUser("With a role"), route).Want(status)
	}
	require.Zero(t, second.Int("SELECT COUNT(*) FROM {tally_accounts} WHERE user_id = ?", stranger))

	a.Delete("user", withPoints)
	call(admin, withPoints, "GET /ledger").Want(200)
	a.Exec("INSERT INTO {users} (ID, user_login, user_pass, user_registered) VALUES (?, 'new', 'new', '2030-01-01')",
		withPoints)
	call(admin, withPoints, "POST /adjustments").WantProblem(404, "user_not_found")
}

func TestAMembersOnlySiteAdmitsOnlyItsOwnMembers(t *testing.T) {
	a := apitest.New(t)
	second, _ := a.AddServedSite(2)
	admin := scopedToken(t, a, 0, auth.Admin, auth.Scope{BlogID: 2})
	a.Call("PUT", "/sites/2/v1/admin/settings", admin, apitest.Body(`{"readers":"members"}`)).Want(200)

	a.Call("GET", "/sites/2/v1/leaderboard", a.As(second.AddUser("Ann"))).Want(200)
	a.Call("GET", "/sites/2/v1/leaderboard", a.As(a.AddUser("Bob"))).WantProblem(403, "site_private")
	a.Call("GET", "/v1/leaderboard").Want(200)
}

func TestToGetARoleOnASiteIsToJoinIt(t *testing.T) {
	a := apitest.New(t)
	old := a.AddUser("Ann")
	second, set := a.AddServedSite(2)
	admin := scopedToken(t, a, 0, auth.Admin, auth.Scope{BlogID: 2})
	a.Call("PUT", "/sites/2/v1/admin/points/rules", admin, apitest.Body(`{"registration":5}`)).Want(200)
	pointsOf := func(user int64) any {
		require.NoError(t, second.RunJobs(set.All(), feature.RunOptions{}, "award").Err())
		return a.Call("GET", "/sites/2/v1/me", a.As(user)).Want(200).Field("points")
	}
	require.Equal(t, 0, pointsOf(old))
	a.AddMeta("user", old, second.RolesKey(), `a:1:{s:10:"subscriber";b:1;}`)
	require.Equal(t, 5, pointsOf(old))
	require.Equal(t, 5, pointsOf(old))
	require.Equal(t, 0, a.Call("GET", "/v1/me", a.As(old)).Want(200).Field("points"))
}

func TestAWeChatUserIsOneAccountOnEverySite(t *testing.T) {
	a, _, _ := wechatAPI(t)
	a.AddServedSite(2)
	body := apitest.Body(`{"code":"` + wechattest.Code(wechatOpenID) + `"}`)
	onSecond := a.Call("POST", "/sites/2/v1/wechat/login", body).Want(200)
	onMain := wechatLogin(a, wechattest.Code(wechatOpenID)).Want(200)
	require.Equal(t, onMain.Field("user_id"), onSecond.Field("user_id"))
	a.Call("GET", "/v1/me", apitest.Bearer(onSecond.Field("token").(string))).Want(200)
	a.Call("GET", "/sites/2/v1/me", apitest.Bearer(onMain.Field("token").(string))).Want(200)
}

func TestANetworksSpamUserGetsNoWeChatLogin(t *testing.T) {
	a, _, _ := wechatAPI(t)
	a.AddServedSite(2)
	user := wechatLogin(a, wechattest.Code(wechatOpenID)).Want(200).Field("user_id")
	a.Exec("ALTER TABLE {users} ADD spam TINYINT NOT NULL DEFAULT 0")
	wechatLogin(a, wechattest.Code(wechatOpenID)).Want(200)

	a.Exec("UPDATE {users} SET spam = 1 WHERE ID = ?", user)
	wechatLogin(a, wechattest.Code(wechatOpenID)).WantProblem(403, "login_blocked")
	body := apitest.Body(`{"code":"` + wechattest.Code(wechatOpenID) + `"}`)
	a.Call("POST", "/sites/2/v1/wechat/login", body).WantProblem(403, "login_blocked")
}

func TestAWeChatLoginWaitsForTheMainSite(t *testing.T) {
	a, _, _ := wechatAPI(t)
	a.AddServedSite(2)
	a.Handler.(*api.Gate).Close(a.DB, nil)
	body := apitest.Body(`{"code":"` + wechattest.Code(wechatOpenID) + `"}`)
	a.Call("POST", "/sites/2/v1/wechat/login", body).WantProblem(503, "starting")
	a.Call("GET", "/sites/2/v1/me", a.As(a.AddUser("Ann"))).Want(200)
}
