package unlocks

import (
	"context"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

// ErrNothingToUnlock does not say which of its causes it is, because that would tell of unpublished posts.
var ErrNothingToUnlock = wpdb.Refuse(wpdb.NotFound, "nothing_to_unlock",
	"There is no published post with this id that has a paid part for sale.")

// Access says why a member may read a paid part. It is empty if they may not.
type Access string

// The reasons.
const (
	AsBuyer  Access = "buyer"
	AsAuthor Access = "author"
	AsEditor Access = "editor"
)

// Visit is a caller at a post.
type Visit struct {
	// UserID is 0 for a guest.
	UserID, PostID int64
	// IsStaff says that WordPress has vouched for the caller as an editor. The user's stored roles do not count:
	// WordPress shows an editor who holds a member token only what they have bought.
	IsStaff bool
}

// State is a paid part as one caller sees it.
type State struct {
	PostID   int64  `json:"post_id"`
	Unlocked bool   `json:"unlocked"`
	Access   Access `json:"access,omitempty"`
	// Price and Type are nil while the part is not for sale. Balance is of that type, and also nil for a guest.
	Price   *int64       `json:"price"`
	Type    *ledger.Type `json:"type"`
	Balance *int64       `json:"balance"`
}

// State tells a caller the price of a paid part, and whether they may read it. It refuses with ErrNothingToUnlock.
func (s *Store) State(ctx context.Context, visit Visit) (State, error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return State{}, err
	}
	if _, err := s.identities.Recognize(ctx, wp.Post, []int64{visit.PostID}); err != nil {
		return State{}, err
	}
	parts, err := readPaidParts(ctx, s.db, site, []int64{visit.PostID})
	if err != nil {
		return State{}, err
	}
	types, err := ledger.LoadTypes(ctx, s.db)
	if err != nil {
		return State{}, err
	}
	bought, err := readPurchases(ctx, s.db, []Visit{visit})
	if err != nil {
		return State{}, err
	}
	state, err := bought.stateOf(visit, parts, types)
	if err != nil || state.Type == nil || visit.UserID == 0 {
		return state, err
	}
	balance, err := wpdb.Value[int64](ctx, s.db,
		"SELECT balance FROM {tally_accounts} WHERE user_id = ? AND type = ?", visit.UserID, state.Type.Key)
	state.Balance = &balance
	return state, err
}

// memberAndPost is what a right is for.
type memberAndPost struct{ user, post int64 }

func memberAndPostFields(m *memberAndPost) []any { return []any{&m.user, &m.post} }

// purchases is who has a current right to which post, among the callers of some visits.
type purchases map[memberAndPost]bool

func readPurchases(ctx context.Context, q wpdb.Querier, visits []Visit) (purchases, error) {
	bought := purchases{}
	var pairs wpdb.Rows
	for _, visit := range visits {
		if visit.UserID != 0 {
			pairs.Add(visit.UserID, visit.PostID)
		}
	}
	if pairs.Len() == 0 {
		return bought, nil
	}
	rows, err := wpdb.Select(ctx, q, memberAndPostFields,
		"SELECT user_id, post_id FROM {tally_unlocks} WHERE (user_id, post_id) IN (?) AND is_current", pairs)
	for _, row := range rows {
		bought[row] = true
	}
	return bought, err
}

// stateOf leaves out the balance.
func (bought purchases) stateOf(visit Visit, parts map[int64]paidPart, types ledger.Types) (State, error) {
	state := State{PostID: visit.PostID}
	part, exists := parts[visit.PostID]
	switch {
	case !exists:
		return state, ErrNothingToUnlock
	case bought[memberAndPost{visit.UserID, visit.PostID}]:
		state.Access = AsBuyer
	case visit.UserID != 0 && visit.UserID == part.author:
		state.Access = AsAuthor
	case visit.IsStaff:
		state.Access = AsEditor
	case !part.isShown:
		return state, ErrNothingToUnlock
	}
	state.Unlocked = state.Access != ""
	if pointType, err := types.Find(part.price.Type); err == nil && part.isShown && part.price.Amount > 0 {
		state.Price, state.Type = &part.price.Amount, &pointType
	}
	return state, nil
}
