package api

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"wptally/api/auth"
	"wptally/api/problem"
	"wptally/api/wechat"
	"wptally/wpdb"
	"wptally/wpdb/features"
	"wptally/wpdb/members"
	"wptally/wpdb/points"
)

const (
	// Short, because a mini-program renews its token without the user noticing.
	wechatTokenLife = 24 * time.Hour
	maxLoginCode    = 512
)

var (
	errLoginOff = problem.New(http.StatusNotFound, "wechat_login_off",
		"WeChat login is off. Set WPTALLY_WECHAT_APPID and WPTALLY_WECHAT_SECRET.")
	errSpamUser = problem.New(http.StatusForbidden, "login_blocked", "This account has been marked as spam.")
)

func init() { routeFiles = append(routeFiles, addWeChatRoutes) }

func addWeChatRoutes(s *Server) {
	client := wechat.New(s.WeChatURL, s.WeChatAppID, s.WeChatSecret, s.DB.Log)
	s.handle(http.MethodPost, "/v1/wechat/login", func(r *request) (any, error) {
		// A client that is renewing may still send the token that failed, which must not prevent a new one.
		r.Header.Del("Authorization")
		r.Header.Del("Cookie")
		if err := s.authenticate(r, auth.Guest); err != nil {
			return nil, err
		}
		return s.wechatLogin(r, client)
	})
}

func (s *Server) wechatLogin(r *request, client *wechat.Client) (any, error) {
	if s.WeChatAppID == "" {
		return nil, errLoginOff
	}
	// The links are the main site's. Until it is adopted, one may name a stranger who has a deleted member's id.
	if main := s.sites.get(s.DB.MainSiteID()); !main.isOpen() {
		return nil, main.whyClosed()
	}
	var body struct {
		Code string `json:"code"`
	}
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	code := strings.TrimSpace(body.Code)
	if code == "" || len(code) > maxLoginCode {
		return nil, wpdb.InvalidValue("code must be the one that wx.login gave.")
	}
	site, err := s.DB.Site(r.Context())
	if err != nil {
		return nil, err
	}
	person, err := client.Identify(r.Context(), code, r.Referer())
	if err != nil {
		return nil, err
	}
	id := members.WeChatID{AppID: s.WeChatAppID, OpenID: person.OpenID, UnionID: person.UnionID}
	userID, err := s.members.UserOf(r.Context(), id)
	if err != nil {
		return nil, err
	}
	isSpam, err := s.members.IsSpam(r.Context(), userID)
	if err != nil {
		return nil, err
	}
	if isSpam {
		return nil, errSpamUser
	}
	user, err := s.logins.User(r.Context(), userID)
	if err != nil {
		return nil, err
	}
	if !user.Exists {
		return nil, errors.New("a WeChat member was deleted while they logged in")
	}
	// Only so that a new member's first screen has their points: without this, the job award pays them. Any login can
	// be the first that gets this far, and for a member who has been settled it only reads.
	if err := features.Get[*points.Store](s.Set).SettleNewMember(r.Context(), userID); err != nil {
		s.DB.Log.Warn("a new member's points were left for the job", "error", err)
	}
	member := auth.Identity{UserID: userID, Role: auth.Member, Site: site.Name}
	member.AccountHash = user.AccountHash
	expires := s.DB.Now().Add(wechatTokenLife).UTC().Truncate(time.Second)
	token, err := s.tokens.Mint(member, expires)
	return map[string]any{"token": token, "user_id": userID, "expires_at": expires}, err
}
