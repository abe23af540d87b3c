<?php

namespace WPTally\Parts;

use WPTally\Assets;
use WPTally\Config;
use WPTally\Relay;

/**
 * Something on a page that a script fills in. Its markup is the same for every visitor and holds no number or nonce,
 * so it can be cached for any length of time. assets/parts/base.js starts it.
 */
abstract class Part
{
    /** Names the shortcode, the block, the class of the outer element and the files in assets/parts. */
    public const NAME = '';
    /** The shortcode's attributes, with their defaults. */
    protected const ATTRIBUTES = [];
    /** The files in assets/parts that the part's own script needs. */
    protected const HELPERS = [];
    protected const TAG = 'div';

    /**
     * What the script needs to know, or null if the part is not shown.
     *
     * @return array<string, mixed>|null
     */
    abstract protected static function settings(Attributes $given): ?array;

    /**
     * The part's words, as plain text. One that is named as a problem's code explains that problem.
     *
     * @param array<string, mixed> $settings
     * @return array<string, string|array{forms: string[], table: string}>
     */
    abstract protected static function text(array $settings): array;

    /**
     * What the outer element holds. Keep inline elements apart from block ones, or wpautop() adds paragraphs.
     *
     * @param array<string, mixed> $settings with `text`
     */
    abstract protected static function body(array $settings): string;

    public static function shortcode(): string
    {
        return 'tally_' . strtr(static::NAME, '-', '_');
    }

    /**
     * Returns the HTML, and enqueues what it needs.
     *
     * @param array<int|string, mixed> $attributes as the shortcode takes them
     * @param int $postId the post that the part stands in, if that is not the loop's
     */
    public static function render(array $attributes = [], int $postId = 0): string
    {
        if (!Page::runsScripts()) {
            return '';
        }
        $given = new Attributes(static::shortcode(), static::ATTRIBUTES, $attributes, $postId);
        $settings = static::settings($given);
        return $given->reportMistakes() . ($settings === null ? '' : self::markup($settings));
    }

    /** Whether some rendered HTML already has this part for a post. */
    public static function isIn(string $html, int $postId): bool
    {
        return strpos($html, 'tally-' . static::NAME . "\" data-tally-post=\"$postId\"") !== false;
    }

    /**
     * Turns the block's attributes into the shortcode's.
     *
     * @param array<string, mixed> $attributes
     * @return array<string, mixed>
     */
    public static function fromBlock(array $attributes): array
    {
        return array_intersect_key($attributes, static::ATTRIBUTES);
    }

    /**
     * The words of the block's own script, assets/blocks/NAME.js. A control's label is named as its attribute.
     *
     * @return array<string, string>
     */
    public static function editorText(): array
    {
        return [];
    }

    /**
     * Links and buttons that stand beside the part's sentence.
     *
     * @param array<string, mixed> $settings with `text`
     */
    protected static function actions(array $settings): string
    {
        return self::hiddenButton('tally-retry', $settings['text']['retry']);
    }

    /** A button that the script shows when it applies. */
    protected static function hiddenButton(string $class, string $label): string
    {
        return "<button type=\"button\" class=\"tally-button $class\" hidden>" . esc_html($label) . '</button>';
    }

    /**
     * The script shows it to a guest, and login-link.js gives it its address.
     *
     * @param array<string, mixed> $settings with `text`
     */
    protected static function loginLink(array $settings): string
    {
        return '<a class="tally-login" hidden>' . esc_html($settings['text']['login']) . '</a>';
    }

    /**
     * @param array<string, mixed> $settings
     * @return array<string, int|string> the outer element's
     */
    protected static function htmlAttributes(array $settings): array
    {
        return ['class' => 'tally-part tally-' . static::NAME]
            + (isset($settings['post']) ? ['data-tally-post' => $settings['post']] : []);
    }

    /** @return string[] files in assets/parts, without their ending */
    protected static function scripts(): array
    {
        return [...static::HELPERS, static::NAME];
    }

    /** @return string[] as scripts() */
    public static function styles(): array
    {
        return ['base', static::NAME];
    }

    /** @param array<string, mixed> $settings */
    private static function markup(array $settings): string
    {
        $text = static::text($settings) + self::sharedText();
        $settings['text'] = (array) apply_filters('wptally_part_text', $text, static::NAME, $settings) + $text;
        $body = Page::escapeBrackets(static::body($settings));
        $body = apply_filters('wptally_part_html', $body, static::NAME, $settings);
        $attributes = '';
        foreach (static::htmlAttributes($settings) as $name => $value) {
            $attributes .= sprintf(' %s="%s"', $name, Page::escapeBrackets(esc_attr($value)));
        }
        Page::enqueueScript();
        $styles = Page::enqueueStyles(static::styles());
        do_action('wptally_part_rendered', static::NAME, $settings);
        $note = Page::escapeBrackets(self::note($settings));
        return sprintf('%s<%s%s>%s%s</%2$s>', $styles, static::TAG, $attributes, $body, $note);
    }

    /**
     * The place for the part's sentence, and its settings. These name scripts and addresses, so they have an element
     * of their own: WordPress lets any author write data attributes, but no unknown element.
     *
     * @param array<string, mixed> $settings
     */
    private static function note(array $settings): string
    {
        $settings += [
            'name' => static::NAME,
            'api' => Config::usesRelay() ? Relay::apiForPages() : Config::publicUrl('/v1'),
            'locale' => Page::locale(),
            'preview' => Page::isPreview(),
            'scripts' => array_map(static fn (string $name) => Assets::url("parts/$name.js"), static::scripts()),
            'styles' => array_map(static fn (string $name) => Assets::url("parts/$name.css"), static::styles()),
        ];
        // Hex escapes keep a text's "&quot;" from being decoded into the JSON.
        $json = wp_json_encode($settings, JSON_HEX_AMP | JSON_HEX_TAG | JSON_UNESCAPED_SLASHES);
        return sprintf(
            '<%1$s class="tally-note"><span class="tally-status tally-%2$s-status"></span> %3$s'
            . '<tally-settings data-json="%4$s" hidden></tally-settings></%1$s>',
            static::TAG,
            static::NAME,
            static::actions($settings),
            esc_attr($json)
        );
    }

    /** @return array<string, string> */
    private static function sharedText(): array
    {
        return [
            'retry' => __('Try again', 'wptally'),
            'login_required' => __('Log in to see this.', 'wptally'),
            'site_private' => __('Your account may not see this.', 'wptally'),
        ];
    }
}
