<?php

namespace WPTally\Parts;

/** A part about one member: the visitor, the post's author, or the user with an id. */
abstract class OfMember extends Part
{
    protected const HELPERS = ['honours', 'login-link', 'rows', 'words'];

    public static function styles(): array
    {
        return ['base', 'honours', static::NAME];
    }

    public static function editorText(): array
    {
        return [
            'user' => __('Member', 'wptally'),
            'me' => __('The visitor', 'wptally'),
            'author' => __('The post’s author', 'wptally'),
        ];
    }

    /** @return array{user: int, loginUrl: string}|null with 0 for the visitor, and null if there is no such member */
    protected static function member(Attributes $given): ?array
    {
        $named = $given->key('user');
        $id = $named === 'author' ? self::author($given) : (int) $named;
        if ($named === 'me' || ($id > 0 && get_userdata($id))) {
            return ['user' => $id, 'loginUrl' => wp_login_url()];
        }
        if ($named !== 'author') {
            $given->addMistake(__('“user” must be me, author, or the ID of a user.', 'wptally'));
        }
        return null;
    }

    /** On an author's archive, outside its loop, it is that author. */
    private static function author(Attributes $given): int
    {
        $postId = $given->currentPostId() ?: Page::ownPostId();
        $author = $postId ? get_post_field('post_author', $postId) : (is_author() ? get_queried_object_id() : 0);
        // A template in the editor has no post.
        return (int) $author ?: (Page::isPreview() ? get_current_user_id() : 0);
    }
}
