package unlocks

import (
	"context"
	"maps"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/batch"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

// PostUnlocked is the event of a purchase.
const PostUnlocked = "post.unlocked"

// Order is a member's request to buy a paid part.
type Order struct {
	Visit
	// Shown is the price that the member has agreed to. Without a Type it is in whichever the post has.
	Shown Price
}

// Receipt is the state after an order. IsNew is false if the member could read the part already, and paid nothing.
type Receipt struct {
	State
	IsNew bool
}

// Buy takes the price, pays the author's share and gives the right to read, all in one commit. It refuses with
// ErrNothingToUnlock, or a Conflict if the price is not the one shown or the balance is too low.
func (s *Store) Buy(ctx context.Context, order Order) (Receipt, error) {
	return s.orders.Do(ctx, order)
}

func (s *Store) flush(ctx context.Context, orders []Order) ([]batch.Result[Receipt], error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	results := make([]batch.Result[Receipt], len(orders))
	err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		locked, err := s.lockForOrders(ctx, tx, site, orders)
		if err != nil {
			return err
		}
		for i, order := range orders {
			results[i].Value, results[i].Err = locked.take(order)
		}
		if err := locked.save(ctx, tx); err != nil {
			return err
		}
		for i, order := range orders {
			if receipt := &results[i].Value; receipt.Type != nil {
				receipt.Balance = new(locked.accounts.Balance(order.UserID, receipt.Type.Key))
			}
		}
		return nil
	})
	return results, err
}

// lockedOrders is all that decides a batch of orders. The lock on a member's account is also the one on their rights.
type lockedOrders struct {
	accounts *ledger.Accounts
	parts    map[int64]paidPart
	bought   purchases
	// shares is the author's percentage, by point type.
	shares map[string]int64

	// sold is the new rights. Their entries need their ids, so until save the balances lack what is in spent.
	sold  []Right
	spent map[account]int64
}

type account struct {
	user      int64
	pointType string
}

func (s *Store) lockForOrders(ctx context.Context, tx *wpdb.Tx, site *wp.Site, orders []Order) (
	l *lockedOrders, err error,
) {
	var visits []Visit
	var users, posts []int64
	for _, order := range orders {
		visits, users, posts = append(visits, order.Visit), append(users, order.UserID), append(posts, order.PostID)
	}
	l = &lockedOrders{shares: map[string]int64{}, spent: map[account]int64{}}
	l.parts, err = readPaidParts(ctx, tx, site, wpdb.SortedUnique(posts))
	if err != nil {
		return nil, err
	}
	for _, part := range l.parts {
		if part.author != 0 {
			users = append(users, part.author)
		}
	}
	// A repeat also takes the lock, whose write makes its commit wait until the first one is on disk.
	l.accounts, err = s.ledger.Lock(ctx, tx, users)
	if err != nil {
		return nil, err
	}
	if err := s.identities.RequireRecognized(ctx, tx, wp.Post, slices.Collect(maps.Keys(l.parts))); err != nil {
		return nil, err
	}
	for _, part := range l.parts {
		key := part.price.Type
		if _, isKnown := l.shares[key]; !isKnown && slices.Contains(l.accounts.Types.Keys(), key) {
			l.shares[key], err = s.rules.AuthorShare(ctx, tx, key)
			if err != nil {
				return nil, err
			}
		}
	}
	l.bought, err = readPurchases(ctx, tx, visits)
	return l, err
}

// take decides one order.
func (l *lockedOrders) take(order Order) (Receipt, error) {
	state, err := l.bought.stateOf(order.Visit, l.parts, l.accounts.Types)
	part := l.parts[order.PostID]
	price := part.price
	payer := account{order.UserID, price.Type}
	balance := l.accounts.Balance(payer.user, payer.pointType) - l.spent[payer]
	switch {
	case err != nil || state.Unlocked:
		return Receipt{State: state}, err
	case state.Price == nil:
		return Receipt{}, ErrNothingToUnlock
	case !l.accounts.UserExists(order.UserID):
		return Receipt{}, wp.ErrUserNotFound
	case order.Shown.Amount != price.Amount || order.Shown.Type != "" && order.Shown.Type != price.Type:
		return Receipt{}, wpdb.Refuse(wpdb.Conflict, "price_changed", "The price is now %s.", price)
	case balance < price.Amount:
		return Receipt{}, wpdb.Refuse(wpdb.Conflict, "insufficient_points",
			"The balance is %d, which is less than %d.", balance, price.Amount)
	}

	right := Right{UserID: order.UserID, PostID: order.PostID, Type: price.Type, Price: price.Amount}
	if l.accounts.UserExists(part.author) {
		right.AuthorID, right.Share = part.author, price.Amount*l.shares[price.Type]/100
	}
	l.sold = append(l.sold, right)
	l.spent[payer] += price.Amount
	l.bought[memberAndPost{order.UserID, order.PostID}] = true
	state.Unlocked, state.Access = true, AsBuyer
	return Receipt{State: state, IsNew: true}, nil
}

func (l *lockedOrders) save(ctx context.Context, tx *wpdb.Tx) error {
	if len(l.sold) == 0 {
		return l.accounts.Save(ctx)
	}
	var rows, keys wpdb.Rows
	for _, r := range l.sold {
		rows.Add(r.UserID, r.PostID, r.Type, r.Price, r.AuthorID, r.Share, l.accounts.Now)
		keys.Add(r.UserID, r.PostID)
	}
	tx.Queue("INSERT INTO {tally_unlocks} (user_id, post_id, type, price, author_id, share, at) VALUES ?", rows)
	stored, err := selectRights(ctx, tx, "WHERE (user_id, post_id) IN (?) AND is_current ORDER BY id", keys)
	if err != nil {
		return err
	}
	for _, r := range stored {
		r.addEntries(l.accounts, purchase)
		l.accounts.Announce(r.UserID, PostUnlocked, map[string]any{
			"unlock_id": r.ID, "post_id": r.PostID, "type": r.Type, "price": r.Price,
			"author_id": r.AuthorID, "share": r.Share,
		})
	}
	return l.accounts.Save(ctx)
}
