//go:build cluster

package cluster

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/e2e/faults"
	"wptally/e2e/site"
)

// pollRace is a poll that is reached through two nodes. The link to the slow one can hold a statement back.
type pollRace struct {
	*faults.Rig
	t           *testing.T
	link        *faults.Link
	quick, slow *faults.Instance
}

const racePoll = "/v1/admin/polls/race"

func newPollRace(t *testing.T) pollRace {
	r := pollRace{Rig: faults.NewRig(t, nodes[0]), t: t, link: faults.NewLink(t, nodes[1].Addr)}
	r.quick, r.slow = r.Serve(nodes[0].Addr, faults.NoJobs...), r.Serve(r.link.Addr, faults.NoJobs...)
	require.Equal(t, http.StatusCreated, r.send(r.quick.Admin, http.MethodPut, racePoll, withOptions("a", "b", "c")))
	return r
}

func withOptions(keys ...string) []byte {
	options := make([]string, len(keys))
	for i, key := range keys {
		options[i] = fmt.Sprintf(`{"key":%q,"label":%[1]q}`, key)
	}
	return []byte(`{"question":"Which?","options":[` + strings.Join(options, ",") + `]}`)
}

// send returns 0 if there is no reply.
func (r pollRace) send(client *site.Client, method, path string, body any) (status int) {
	reply, _ := client.Do(method, path, body)
	return reply.Status
}

func (r pollRace) vote(through *faults.Instance, member int64, method, option string) (status int) {
	return r.send(through.Client().Bearer(r.Token(member, "member")), method, "/v1/posts/1/polls/race/vote",
		map[string]string{"option": option})
}

// overtake holds the slow request back before a statement while the quick one succeeds, and returns its status.
func (r pollRace) overtake(statement string, slow, quick func() int) (status int) {
	r.link.StallAt(statement)
	done := make(chan int, 1)
	go func() { done <- slow() }()
	r.link.AwaitTrap()
	require.Equal(r.t, http.StatusOK, quick())
	r.link.Resume()
	status = <-done
	r.quick.RequireVerified()
	return status
}

func TestTwoNodesVotesOnOnePostAreBothCounted(t *testing.T) {
	for _, hasTally := range []bool{false, true} {
		t.Run(fmt.Sprint("the post has a tally: ", hasTally), func(t *testing.T) {
			r := newPollRace(t)
			for _, through := range []*faults.Instance{r.quick, r.slow} {
				require.Equal(t, http.StatusOK, r.vote(through, 1, http.MethodPut, "a"))
				require.Equal(t, http.StatusOK, r.vote(through, 1, http.MethodDelete, ""))
			}
			if !hasTally {
				r.Exec("DELETE FROM {tally_poll_votes}")
				r.Exec("DELETE FROM {tally_poll_tallies}")
			}
			status := r.overtake("anonymous_extra_choices, version) VALUES",
				func() int { return r.vote(r.slow, 2, http.MethodPut, "b") },
				func() int { return r.vote(r.quick, 3, http.MethodPut, "b") })
			require.Equal(t, http.StatusOK, status)
			reply, err := r.slow.Admin.Do(http.MethodGet, racePoll, nil)
			require.NoError(t, err)
			require.Contains(t, reply.Body, `"stats":{"a":0,"b":2,"c":0}`)
		})
	}
}

func TestAVoteOnAnotherNodeStopsAnEditThatDoesNotFitIt(t *testing.T) {
	for method, body := range map[string]any{http.MethodPut: withOptions("a", "b"), http.MethodDelete: nil} {
		for _, isNodesFirst := range []bool{true, false} {
			t.Run(fmt.Sprint(method, ", the node's first vote: ", isNodesFirst), func(t *testing.T) {
				r := newPollRace(t)
				through := map[bool]*faults.Instance{true: r.slow, false: r.quick}[isNodesFirst]
				require.Equal(t, http.StatusOK, r.vote(through, 1, http.MethodPut, "a"))
				require.Equal(t, http.StatusOK, r.vote(through, 1, http.MethodDelete, ""))
				// The edit has read that the option has no votes, and is about to write.
				write := map[string]string{http.MethodPut: "SET question", http.MethodDelete: "DELETE FROM"}[method]
				status := r.overtake(write,
					func() int { return r.send(r.slow.Admin, method, racePoll, body) },
					func() int { return r.vote(r.quick, 2, http.MethodPut, "c") })
				require.Equal(t, http.StatusConflict, status)
			})
		}
	}
}

func TestAnEditOnAnotherNodeStopsAVoteThatDoesNotFitIt(t *testing.T) {
	for name, edit := range map[string]struct {
		method string
		body   any
		status int
	}{
		"close":  {http.MethodPut, []byte(`{"open":false}`), http.StatusConflict},
		"drop":   {http.MethodPut, withOptions("a", "b"), http.StatusUnprocessableEntity},
		"delete": {http.MethodDelete, nil, http.StatusNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			r := newPollRace(t)
			require.Equal(t, http.StatusOK, r.vote(r.slow, 1, http.MethodPut, "a"))
			require.Equal(t, http.StatusOK, r.vote(r.slow, 1, http.MethodDelete, ""))
			// The post has its tally and the node its totals, so this vote leaves the poll's row as it is.
			status := r.overtake("anonymous_extra_choices, version) VALUES",
				func() int { return r.vote(r.slow, 2, http.MethodPut, "c") },
				func() int { return r.send(r.quick.Admin, edit.method, racePoll, edit.body) })
			require.Equal(t, edit.status, status)
		})
	}
}
