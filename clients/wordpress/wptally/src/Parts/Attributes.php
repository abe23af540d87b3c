<?php

namespace WPTally\Parts;

use WPTally\CountedPosts;
use WPTally\PointType;

/** Reads a shortcode's attributes, and gathers what is wrong with them for those who can fix it. */
final class Attributes
{
    private string $shortcode;
    private int $postId;
    /** @var array<string, mixed> */
    private array $defaults;
    /** @var array<string, mixed> */
    private array $values;
    /** @var string[] */
    private array $mistakes = [];

    /**
     * @param array<string, mixed> $defaults
     * @param array<int|string, mixed> $given
     * @param int $postId the post that the part stands in, if that is not the loop's
     */
    public function __construct(string $shortcode, array $defaults, array $given, int $postId)
    {
        $this->shortcode = $shortcode;
        $this->defaults = $defaults;
        $this->postId = $postId;
        $named = [];
        foreach ($given as $name => $value) {
            // A name without a value, as in [tally_counter button], comes as the value of a number.
            $named += is_int($name) ? [(string) $value => 'yes'] : [$name => $value];
        }
        $known = implode(', ', array_keys($defaults));
        foreach (array_keys(array_diff_key($named, $defaults, ['' => true])) as $name) {
            /* translators: 1: the name of a shortcode's attribute, 2: a list of such names */
            $this->mistakes[] = sprintf(__('“%1$s” is not an attribute. Use: %2$s.', 'wptally'), $name, $known);
        }
        $this->values = shortcode_atts($defaults, $named, $shortcode);
    }

    /** The value without blanks around it, or the default if that leaves nothing. */
    public function text(string $name): string
    {
        $value = $this->values[$name];
        $text = is_bool($value) ? ($value ? 'yes' : 'no') : trim((string) $value);
        return $text === '' ? (string) $this->defaults[$name] : $text;
    }

    /** Whether the attribute names something. As elsewhere in WordPress, 0 and false do not. */
    public function has(string $name): bool
    {
        return $this->values[$name] !== false && !in_array($this->text($name), ['', '0'], true);
    }

    public function key(string $name): string
    {
        return strtolower($this->text($name));
    }

    /**
     * @param string[] $choices
     * @return string|null null after a mistake
     */
    public function oneOf(string $name, array $choices): ?string
    {
        if (in_array($this->key($name), $choices, true)) {
            return $this->key($name);
        }
        /* translators: 1: the name of a shortcode's attribute, 2: a list of values */
        $this->mistakes[] = sprintf(__('“%1$s” must be one of: %2$s.', 'wptally'), $name, implode(', ', $choices));
        return null;
    }

    /** After a mistake it is the default. */
    public function flag(string $name): bool
    {
        $flag = filter_var($this->text($name), FILTER_VALIDATE_BOOLEAN, FILTER_NULL_ON_FAILURE);
        return $flag ?? ($this->oneOf($name, ['yes', 'no']) ?? $this->defaults[$name]) === 'yes';
    }

    /** After a mistake it is the nearest allowed number, or the default. */
    public function number(string $name, int $max): int
    {
        $text = $this->text($name);
        $number = max(1, min((int) $text ?: $this->defaults[$name], $max));
        if ($text !== (string) $number) {
            /* translators: 1: the name of a shortcode's attribute, 2: a number */
            $this->mistakes[] = sprintf(__('“%1$s” must be a whole number from 1 to %2$d.', 'wptally'), $name, $max);
        }
        return $number;
    }

    /** The key in the attribute `type`, or null after a mistake. Whether there is such a type, the sidecar says. */
    public function pointType(): ?string
    {
        if (preg_match(PointType::KEY_PATTERN, $this->key('type'))) {
            return $this->key('type');
        }
        $this->mistakes[] = __('“type” must be the key of a point type, as under Tally, Points.', 'wptally');
        return null;
    }

    /** The id of the post that the attribute names, or else of the current one. Null if that post is not counted. */
    public function post(string $name): ?int
    {
        $text = $this->text($name);
        $isNamed = $this->has($name);
        $id = $isNamed ? (int) $text : $this->currentPostId();
        if (($id > 0 && CountedPosts::has(get_post($id))) || Page::previews($id)) {
            return $id;
        }
        if ($isNamed) {
            /* translators: %s: what a shortcode gives as a post's id */
            $this->addMistake(sprintf(__('No published post that is counted has the id “%s”.', 'wptally'), $text));
        }
        return null;
    }

    /** The post that the part stands in, or 0. */
    public function currentPostId(): int
    {
        return $this->postId ?: CurrentPost::id();
    }

    public function addMistake(string $message): void
    {
        $this->mistakes[] = $message;
    }

    /** Returns the mistakes as HTML, which is empty for a visitor who cannot edit. */
    public function reportMistakes(): string
    {
        $html = '';
        foreach ($this->mistakes as $message) {
            do_action('wptally_shortcode_mistake', $this->shortcode, $message);
            $html .= sprintf('<p class="tally-error">[%s] %s</p>', $this->shortcode, esc_html($message));
        }
        return $html !== '' && Page::userCanEdit() ? Page::escapeBrackets($html) : '';
    }
}
