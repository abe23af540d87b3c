package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/api/wechat/wechattest"
	"wptally/e2e/site"
)

// miniProgramSite is a site whose WeChat login goes to a fake.
func miniProgramSite(t *testing.T) *testSite {
	fake := wechattest.Start()
	t.Cleanup(fake.Close)
	return newSite(t, site.Options{SidecarEnv: []string{
		"WPTALLY_WECHAT_URL=" + fake.URL, "WPTALLY_WECHAT_APPID=" + wechattest.AppID, "WPTALLY_WECHAT_SECRET=" + wechattest.Secret,
	}})
}

func TestMiniProgramClientAndComponent(t *testing.T) {
	t.Parallel()
	s := miniProgramSite(t)
	source, err := site.SourceDir()
	require.NoError(t, err)
	for _, file := range []string{"client.test.js", "poll.test.js"} {
		posts := phpValue[[]int64](s, `return array_map(fn ($n) => wp_insert_post(['post_title' => "Pattern $n", 'post_status' => 'publish']), range(1, 12));`)
		settings, err := json.Marshal(map[string]any{"url": s.URL + "/tally", "adminToken": s.Token(0, "admin"), "posts": posts})
		require.NoError(t, err)
		node := exec.CommandContext(t.Context(), "node", "--test", "--test-reporter=tap", filepath.Join(source, "clients/miniprogram/test", file))
		node.Env = append(os.Environ(), "TALLY_TEST="+string(settings))
		output, err := node.CombinedOutput()
		require.NoError(t, err, "%s needs `npm ci`, which `make test` runs\n%s", file, output)
		require.Regexp(t, `# pass [1-9]`, string(output))
	}
	s.wptally("verify")
}

func TestMiniProgramMemberIsTheSamePersonToWordPress(t *testing.T) {
	t.Parallel()
	s := miniProgramSite(t)
	login := func(openID string) int64 {
		reply := s.do(s.Guest(), "POST", "/tally/v1/wechat/login", map[string]string{"code": wechattest.Code(openID)}, 200)
		return decode[struct {
			UserID int64 `json:"user_id"`
		}](t, reply).UserID
	}
	const openID = "oGZUI0egBJY1zhBYw2KhdUfwVJJE"
	require.Equal(t, []any{float64(login(openID)), "subscriber", "微信用户_fwVJJE", false, false}, phpValue[[]any](s, `
		$user = get_user_by('login', $args[0]);
		$opens = fn ($password) => wp_check_password($password, $user->user_pass);
		return [$user->ID, $user->roles[0], $user->display_name, $opens('*') || $opens('') || $opens($args[0]), user_can($user, 'edit_posts')];`, openID))

	for role, adopted := range map[string]bool{"subscriber": true, "author": true, "editor": false, "administrator": false} {
		user := phpValue[int64](s, `return wp_insert_user(['user_login' => "o-$args[0]", 'user_pass' => wp_generate_password(), 'role' => $args[0]]);`, role)
		require.Equal(t, adopted, user == login("o-"+role), role)
	}
	for _, secret := range []string{openID, wechattest.Secret, wechattest.SessionKey} {
		require.NotContains(t, s.Sidecar.Log(), secret)
	}
}
