package points

import (
	"strings"

	"wptally/wpdb"
)

// Object is a kind of thing that earns points.
type Object string

// The objects.
const (
	Post    Object = "post"
	Comment Object = "comment"
)

// objects is in the order in which their records are locked.
var objects = []Object{Post, Comment}

// Subject is one post or comment.
type Subject struct {
	Object Object
	ID     int64
}

// standing is what a WordPress status means for points.
type standing int

const (
	dormant standing = iota // a draft, a private post, or a comment that went with its post: nothing changes
	held
	live
	spam
	removed // trashed or deleted
)

// storage is how WordPress stores an object.
type storage struct {
	rows      wpdb.Span
	meta      wpdb.MetaTable
	standings map[string]standing
	words     *strings.Replacer
}

var storageOf = map[Object]storage{
	Post: {
		rows: wpdb.Posts, meta: wpdb.PostMeta,
		standings: map[string]standing{"publish": live, "spam": spam, "trash": removed},
		words: words(Post, "$table", "{posts} w", "$id", "w.ID", "$user", "w.post_author", "$type", "w.post_type",
			"$status", "w.post_status", "$post", "0", "$date", "w.post_date", "$live", "'publish'"),
	},
	Comment: {
		rows: wpdb.Comments, meta: wpdb.CommentMeta,
		standings: map[string]standing{"1": live, "0": held, "spam": spam, "trash": removed},
		words: words(Comment, "$table", "{comments} w", "$id", "w.comment_ID", "$user", "w.user_id", "$type", "w.comment_type",
			"$status", "w.comment_approved", "$post", "w.comment_post_ID", "$date", "w.comment_date", "$live", "'1'"),
	},
}

func words(object Object, pairs ...string) *strings.Replacer {
	name := string(object)
	hasMarker := "(SELECT 1 FROM {" + name + "meta} m WHERE m." + name + "_id = $id AND CAST(m.meta_key AS BINARY) = '" + markerKey + "' LIMIT 1) IS NOT NULL"
	return strings.NewReplacer(append(pairs, "$object", "'"+name+"'", "$marked", strings.NewReplacer(pairs...).Replace(hasMarker))...)
}

// sql lets one statement serve posts and comments: it fills in $table, $id and the other words above.
func (o Object) sql(statement string) string { return storageOf[o].words.Replace(statement) }

// records is our records of this object.
func (o Object) records() wpdb.Span {
	return wpdb.Span{Table: "{tally_subjects}", ID: "object_id", Where: o.sql("object = $object")}
}

func (o Object) subjects(ids []int64) []Subject {
	subjects := make([]Subject, len(ids))
	for i, id := range ids {
		subjects[i] = Subject{o, id}
	}
	return subjects
}
