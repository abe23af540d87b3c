<?php

namespace WPTally;

/** The visitor's own balance. The markup is the same for members and guests, so it may be cached. */
final class MyPoints
{
    /** @param array<string, mixed> $options `position`: yes, the default, or no */
    public static function render(array $options = []): string
    {
        $withPosition = filter_var($options['position'] ?? true, FILTER_VALIDATE_BOOLEAN);
        return PointsAssets::attach(sprintf(
            '<span class="tally-my-points" data-tally-my-points="%s">···</span>',
            $withPosition ? 'position' : 'balance'
        ));
    }
}
