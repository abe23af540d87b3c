package imports

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

const (
	// mentionsSellTag is a condition on a column of text.
	mentionsSellTag = " LIKE '%[mycred_sell_this%'"
	// paidSourceKey is on the posts whose paid part has been imported.
	paidSourceKey = "_tally_paid_source"
	elementorKey  = "_elementor_edit_mode"
)

// myCredSales is the settings of myCred's add-on Sell Content, and the posts that it sells.
type myCredSales struct {
	settings stored
	// currencies are the point types that it takes, and setups their settings.
	currencies []string
	setups     map[string]stored
	// sellsWholePosts is false while the add-on or all its currencies are off. Those posts are public already.
	sellsWholePosts bool
	// lastPost is the highest id that a filter can have put on sale.
	lastPost int64

	posts []soldPost
}

// soldPost is a post that myCred sells, or did until an earlier import.
type soldPost struct {
	id       int64
	postType string
	// parts is how many shortcodes it has. With none it is sold whole.
	parts                      int
	wasImported, usesElementor bool
	// offers has its price in each currency that it can be bought with.
	offers []offer
}

type offer struct {
	currency string
	price    float64
}

func (im *importer) readSales(ctx context.Context) (*myCredSales, error) {
	core, err := im.myCredSettings(ctx, myCredDefault)
	if err != nil {
		return nil, err
	}
	s := &myCredSales{settings: core.at("sell_content"), setups: map[string]stored{}, lastPost: math.MaxInt64}
	if s.currencies = s.settings.at("type").list(); len(s.currencies) == 0 {
		s.currencies = []string{myCredDefault}
	}
	for _, key := range s.currencies {
		if s.setups[key], err = im.storedOption(ctx, "mycred_sell_this_"+key); err != nil {
			return nil, err
		}
		s.sellsWholePosts = s.sellsWholePosts || s.setups[key].at("status").text() != "disabled"
	}
	hasAddOn, err := im.hasMyCredAddOn(ctx, "sell-content")
	if err != nil {
		return nil, err
	}
	s.sellsWholePosts = s.sellsWholePosts && hasAddOn
	progress, err := storedProgress.Load(ctx, im.DB)
	if err != nil {
		return nil, err
	}
	isActive, err := im.isActive(ctx, "mycred")
	if err != nil {
		return nil, err
	}
	if progress.LastSoldPost != nil && !isActive {
		s.lastPost = *progress.LastSoldPost
	}
	return s, im.walk(ctx, "looking for paid content", posts, func(chunk wpdb.Chunk) error {
		return im.findSoldPosts(ctx, s, chunk)
	})
}

// filter says which posts of a type are sold whole: all, manual, include, exclude, a taxonomy, or "" for none. Where
// settings are missing it errs towards locking.
func (s *myCredSales) filter(postType string) string {
	isEnabled := func(currency string) bool { return s.setups[currency].at("status").text() == "enabled" }
	switch by := s.settings.at("filters", postType, "by").text(); {
	case !s.settings.exists():
		return "manual"
	case !slices.Contains(s.settings.at("post_types").list(), postType):
		return ""
	case by != "":
		return by
	case slices.ContainsFunc(s.currencies, isEnabled):
		return "all"
	}
	return "manual"
}

// saleKey is the post meta that holds a post's own status, price and expiry in a currency.
func saleKey(currency string) string { return ofMyCredType("myCRED_sell_content", "_", currency) }

func (s *myCredSales) metaKeys() (keys []string) {
	for _, currency := range s.currencies {
		keys = append(keys, saleKey(currency))
	}
	return keys
}

func (im *importer) findSoldPosts(ctx context.Context, s *myCredSales, chunk wpdb.Chunk) error {
	type row struct {
		id             int64
		postType, text string
	}
	rows, err := wpdb.Select(ctx, im.DB, func(r *row) []any { return []any{&r.id, &r.postType, &r.text} }, `
		SELECT ID, post_type, IF(post_content`+mentionsSellTag+`, post_content, '') FROM {posts}
		WHERE ID BETWEEN ? AND ? AND post_type <> 'revision' AND post_status <> 'auto-draft' ORDER BY ID`,
		chunk.First, chunk.Last)
	if err != nil || len(rows) == 0 {
		return err
	}
	ids := make([]int64, len(rows))
	for i, r := range rows {
		ids[i] = r.id
	}
	meta, err := wp.PostMeta.Read(ctx, im.DB, ids, append(s.metaKeys(), paidSourceKey, elementorKey)...)
	if err != nil {
		return err
	}
	for _, r := range rows {
		_, parts := splitSoldParts(r.text)
		post := soldPost{id: r.id, postType: r.postType, parts: len(parts)}
		_, post.wasImported = meta.Get(r.id, paidSourceKey)
		post.usesElementor = meta.Contains(r.id, elementorKey, "builder")
		isChosen := s.readOffers(&post, meta)
		isWhole, err := im.isSoldWhole(ctx, s, post, isChosen)
		if err != nil {
			return err
		}
		if isWhole || post.parts > 0 {
			s.posts = append(s.posts, post)
		}
	}
	return nil
}

// setup returns a post's status, price or expire in a currency. Its own counts only where posts are chosen by hand.
func (s *myCredSales) setup(post int64, postType, currency, field string, meta *wp.Meta) stored {
	text, _ := meta.Get(post, saleKey(currency))
	if own := decodeStored(text).at(field); own.exists() && s.filter(postType) == "manual" {
		return own
	}
	return s.setups[currency].at(field)
}

// readOffers also reports whether the post was put on sale by hand.
func (s *myCredSales) readOffers(post *soldPost, meta *wp.Meta) (isChosen bool) {
	for _, currency := range s.currencies {
		text, _ := meta.Get(post.id, saleKey(currency))
		isChosen = isChosen || decodeStored(text).at("status").text() == "enabled"
		price := s.setup(post.id, post.postType, currency, "price", meta).number()
		if s.setup(post.id, post.postType, currency, "status", meta).text() != "disabled" && price > 0 {
			post.offers = append(post.offers, offer{currency, price})
		}
	}
	return isChosen
}

func (im *importer) isSoldWhole(ctx context.Context, s *myCredSales, post soldPost, isChosen bool) (bool, error) {
	if !s.sellsWholePosts || post.parts > 0 {
		return false, nil
	}
	filter, list := s.filter(post.postType), s.settings.at("filters", post.postType, "list").list()
	switch {
	case filter == "manual":
		return isChosen, nil
	case filter == "" || post.id > s.lastPost:
		return false, nil
	case filter == "include" || filter == "exclude":
		return slices.Contains(list, fmt.Sprint(post.id)) == (filter == "include"), nil
	case filter == "all" || strings.HasPrefix(filter, "-"): // myCred finds no such taxonomy, and so excludes nothing.
		return true, nil
	}
	return wpdb.Value[bool](ctx, im.DB, `
		SELECT TRUE FROM {term_relationships} r JOIN {term_taxonomy} x ON x.term_taxonomy_id = r.term_taxonomy_id
		JOIN {terms} t ON t.term_id = x.term_id WHERE r.object_id = ? AND x.taxonomy = ? AND t.slug IN (?) LIMIT 1`,
		post.id, filter, list)
}
