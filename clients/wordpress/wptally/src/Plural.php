<?php

namespace WPTally;

/**
 * Lets a script choose a plural form by the translation's own rule, without loading WordPress's i18n library.
 * From 100 on, the rules look only at the last two digits, so a table for 0 to 199 answers for every number.
 */
final class Plural
{
    /**
     * @param array<int|string, string|null> $nooped from _n_noop()
     * @return array{forms: string[], table: string} the digit at place n is the index of n's form
     */
    public static function forScript(array $nooped): array
    {
        $texts = array_map(static fn (int $count): string => translate_nooped_plural($nooped, $count), range(0, 199));
        $forms = array_values(array_unique($texts));
        $indexes = array_map(static fn (string $text): int => array_search($text, $forms, true), $texts);
        return ['forms' => $forms, 'table' => implode('', $indexes)];
    }
}
