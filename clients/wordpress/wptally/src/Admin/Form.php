<?php

namespace WPTally\Admin;

use WPTally\Plural;

/** Draws a form's fields in WordPress's style, filled with saved values or with what was typed and refused. */
final class Form
{
    public const NONCE = 'wptally';

    public Input $values;
    private string $faultyField;

    public function __construct(Input $values, string $faultyField = '')
    {
        $this->values = $values;
        $this->faultyField = $faultyField;
    }

    /**
     * A form that is posted to the screen that shows it.
     *
     * @param mixed ...$children
     */
    public static function post(...$children): Html
    {
        $nonce = self::hidden('_wpnonce', wp_create_nonce(self::NONCE));
        return Html::tag('form.wptally-form', ['method' => 'post'], $nonce, $children);
    }

    /**
     * A form that reloads a screen with its fields in the query.
     *
     * @param mixed ...$children
     */
    public static function get(string $section, ...$children): Html
    {
        return Html::tag('form', ['method' => 'get'], self::hidden('page', Menu::slug($section)), $children);
    }

    public static function hidden(string $name, string $value): Html
    {
        return Html::tag('input', ['type' => 'hidden', 'name' => $name, 'value' => $value]);
    }

    /** @param mixed ...$rows */
    public static function table(...$rows): Html
    {
        return Html::tag('table.form-table', ['role' => 'presentation'], $rows);
    }

    /**
     * @param string|null $for the name of the field that the label belongs to; null for a set of fields
     * @param mixed $fields
     * @param string|Html $help
     */
    public static function row(string $label, ?string $for, $fields, $help = ''): Html
    {
        $content = [$fields, $help ? Html::tag('p.description', $help) : null];
        $legend = Html::tag('legend.screen-reader-text', $label);
        return Html::tag(
            'tr',
            Html::tag('th', ['scope' => 'row'], $for ? Html::tag('label', ['for' => self::id($for)], $label) : $label),
            Html::tag('td', $for ? $content : Html::tag('fieldset', $legend, $content))
        );
    }

    public static function submit(string $label, ?string $cancelUrl = null): Html
    {
        return Html::tag(
            'p.submit',
            Html::tag('button.button.button-primary', ['id' => 'submit'], $label),
            $cancelUrl ? [' ', Html::link($cancelUrl, __('Cancel', 'wptally'), 'button')] : null
        );
    }

    /** @param array<string, mixed> $attributes */
    public function input(string $name, array $attributes = []): Html
    {
        $defaults = ['type' => 'text', 'class' => 'regular-text', 'value' => $this->values->raw($name)];
        return Html::tag('input', $attributes + $defaults + $this->commonAttributes($name));
    }

    /**
     * Not type=number, which silently drops full-width digits.
     *
     * @param array<int|string, string|null>|string|null $unit a text, or one from _n_noop(), whose form the script
     *     keeps right while typing
     */
    public function number(string $name, $unit = null): Html
    {
        $input = $this->input($name, ['class' => 'wptally-number', 'autocomplete' => 'off']);
        if (!is_array($unit)) {
            return Html::join($input, $unit === null ? null : " $unit");
        }
        $typed = $this->values->ascii($name);
        // A fraction takes the form of 2.
        $text = translate_nooped_plural($unit, preg_match('/^\d*$/', $typed) ? (int) $typed : 2);
        $plural = ['data-plural' => wp_json_encode(Plural::forScript($unit))];
        return Html::join($input, ' ', Html::tag('span.wptally-unit', $plural, $text));
    }

    public function hours(string $name): Html
    {
        /* translators: after a field that holds a number */
        return $this->number($name, _n_noop('hour', 'hours', 'wptally'));
    }

    /** A list's search field. The hint is also its label. */
    public function search(string $name, string $hint): Html
    {
        return $this->input($name, ['type' => 'search', 'class' => '', 'placeholder' => $hint, 'aria-label' => $hint]);
    }

    public function textarea(string $name): Html
    {
        $attributes = ['rows' => 3] + $this->commonAttributes($name);
        return Html::tag('textarea.regular-text.code', $attributes, $this->values->raw($name));
    }

    /** @param array<string, string> $labels by value */
    public function select(string $name, string $label, array $labels): Html
    {
        $options = [];
        foreach ($labels as $value => $text) {
            $isChosen = (string) $value === $this->values->raw($name);
            $options[] = Html::tag('option', ['value' => $value, 'selected' => $isChosen], $text);
        }
        return Html::tag('select', ['aria-label' => $label] + $this->commonAttributes($name), $options);
    }

    public function checkbox(string $name, string $label): Html
    {
        return self::choice('checkbox', $name, '1', $this->values->isOn($name), $label);
    }

    /**
     * A ticked value that $labels lacks, say of a plugin that is switched off, gets a box too, so that saving keeps it.
     *
     * @param array<string, string> $labels by value
     */
    public function checkboxes(string $name, array $labels): Html
    {
        $ticked = $this->values->choices($name);
        $boxes = [];
        foreach ($labels + array_combine($ticked, $ticked) as $value => $label) {
            $boxes[] = self::choice('checkbox', "{$name}[]", "$value", in_array("$value", $ticked, true), $label);
        }
        return Html::join($boxes);
    }

    /** @param array<int|string, string> $labels by value */
    public function radios(string $name, array $labels): Html
    {
        $radios = [];
        foreach ($labels as $value => $label) {
            $radios[] = self::choice('radio', $name, "$value", "$value" === $this->values->raw($name), $label);
        }
        return Html::join($radios);
    }

    private static function choice(string $type, string $name, string $value, bool $isOn, string $label): Html
    {
        $input = Html::tag('input', ['type' => $type, 'name' => $name, 'value' => $value, 'checked' => $isOn]);
        return Html::join(Html::tag('label', $input, " $label"), Html::tag('br'));
    }

    /** @return array<string, mixed> */
    private function commonAttributes(string $name): array
    {
        $fault = $name === $this->faultyField ? ['aria-invalid' => 'true', 'autofocus' => true] : [];
        return ['id' => self::id($name), 'name' => $name] + $fault;
    }

    private static function id(string $name): string
    {
        return 'wptally-' . strtr($name, ['[' => '-', ']' => '']);
    }
}
