package polls_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/feature"
	"wptally/wpdb/polls"
	"wptally/wpdb/wp"
	"wptally/wpdb/wpdbtest"
)

func (s *site) unmirrored() []string {
	return s.Strings("SELECT post_id FROM {tally_poll_tallies} WHERE unmirrored ORDER BY post_id")
}

func (s *site) refresh(db *wp.DB) *feature.Run {
	run := feature.NewRun(db, feature.RunOptions{})
	require.NoError(s.t, newStore(db).Feature().Tasks[feature.Refresh](s.t.Context(), run))
	return run
}

func TestRefreshReadsOnlyTheTalliesThatChanged(t *testing.T) {
	s := newSite(t)
	s.refresh(s.DB)
	s.Exec(`INSERT INTO {tally_poll_tallies} (post_id, poll, counts, anonymous, version, unmirrored)
		SELECT 1000 + n, 'difficulty', '{}', '{}', 1, FALSE FROM ` + wpdbtest.Series(5000))
	post := s.AddPost(1, "publish")
	s.vote(polls.Difficulty, post, 1, "easy")

	require.Less(t, s.RowsRead(func(db *wp.DB) { s.refresh(db) }), int64(500))
	require.Equal(t, []string{"1"}, s.Meta("post", post, "difficulty_total"))
	require.Empty(t, s.unmirrored())
}

func TestATallyThatFailsOrChangesWhileItIsMirroredWaitsForTheNextRun(t *testing.T) {
	s := newSite(t)
	s.refresh(s.DB)
	s.Exec("INSERT INTO {posts} (ID) VALUES (1), (2), (3)")
	for post := range int64(3) {
		s.vote(polls.Difficulty, post+1, 1, "easy")
	}
	s.Exec(`CREATE TRIGGER meanwhile BEFORE INSERT ON {postmeta} FOR EACH ROW
		IF NEW.meta_key = 'difficulty_total' AND NEW.post_id = 1 THEN SIGNAL SQLSTATE '45000';
		ELSEIF NEW.meta_key = 'difficulty_total' AND NEW.post_id = 2 THEN
			UPDATE {tally_poll_tallies} SET version = version + 1 WHERE post_id = 2;
		END IF`)
	require.Error(t, s.refresh(s.DB).Err())
	require.Equal(t, []string{"1", "2"}, s.unmirrored())

	s.Exec("DROP TRIGGER meanwhile")
	require.NoError(t, s.refresh(s.DB).Err())
	require.Empty(t, s.unmirrored())
}

func TestAPollsTotalsAreTheSumOfItsNodes(t *testing.T) {
	s := newSite(t)
	post := s.AddPost(1, "publish")
	s.vote(polls.Difficulty, post, 1, "hard")
	s.vote(polls.Difficulty, post, 2, "easy")
	s.Exec("UPDATE {tally_poll_totals} SET node = 7") // As if another node had counted those.
	s.vote(polls.Difficulty, post, 1, "easy")
	s.verified()

	poll, _, err := s.store.Define(t.Context(), polls.Difficulty, func(d *polls.Definition) error {
		d.Options = []polls.Option{{Key: "easy", Label: "Easy"}, {Key: "mid", Label: "Medium"}}
		return nil
	})
	require.NoError(t, err, "hard has 1 vote on one node and -1 on the other")
	require.Equal(t, polls.Counts{"easy": 2, "mid": 0}, poll.Overview().Stats)
	s.verified()
}

func TestHidingResultsRemovesAMirrorThatAnotherInstanceIsWriting(t *testing.T) {
	s := newSite(t)
	s.refresh(s.DB)
	post := s.AddPost(1, "publish")
	s.vote(polls.Difficulty, post, 1, "easy")
	s.Exec(`CREATE TRIGGER paused BEFORE INSERT ON {postmeta} FOR EACH ROW
		IF NEW.meta_key = 'difficulty_total' THEN DO GET_LOCK(DATABASE(), 60); END IF`)
	pause, err := s.WordPress.Conn(t.Context())
	require.NoError(t, err)
	defer pause.Close()
	_, err = pause.ExecContext(t.Context(), "DO GET_LOCK(DATABASE(), 60)")
	require.NoError(t, err)
	isRunning := func(condition string) bool {
		return s.Int(`SELECT COUNT(*) FROM information_schema.processlist
			WHERE db = DATABASE() AND id <> CONNECTION_ID() AND `+condition) > 0
	}
	startRefresh := func(ctx context.Context) chan error {
		ended := make(chan error, 1)
		go func() { ended <- s.feature.Tasks[feature.Refresh](ctx, feature.NewRun(s.DB, feature.RunOptions{})) }()
		return ended
	}

	ctx, stop := context.WithCancel(t.Context())
	writer := startRefresh(ctx)
	require.Eventually(t, func() bool { return isRunning("state = 'User lock'") }, time.Minute, 10*time.Millisecond)
	stop() // Its commit is under way. It will not go on to repair the post itself.
	_, _, err = s.store.Define(t.Context(), polls.Difficulty, func(d *polls.Definition) error {
		d.Results = polls.ResultsAfterClose
		return nil
	})
	require.NoError(t, err)
	hider := startRefresh(t.Context())
	require.Eventually(t, func() bool { return len(hider) > 0 || isRunning("info LIKE '%lock.polls.mirrors%'") },
		time.Minute, 10*time.Millisecond)
	_, err = pause.ExecContext(t.Context(), "DO RELEASE_LOCK(DATABASE())")
	require.NoError(t, err)

	<-writer
	require.NoError(t, <-hider)
	require.Empty(t, s.Meta("post", post, "difficulty_total"))
}
