<?php

namespace WPTally;

/** A call to award or spend points, in the terms of the sidecar's adjustment. */
final class Adjustment
{
    public const AWARD = 1;
    public const SPEND = -1;

    public int $userId;
    public int $delta;
    public string $reason;
    /** As the header Idempotency-Key has it. */
    public string $key;
    public string $type;

    /**
     * @param int $direction AWARD or SPEND
     * @param mixed $points
     * @return self|\WP_Error
     */
    public static function create(int $userId, int $direction, $points, string $reason, string $key, string $type)
    {
        // The sidecar sees only the signed amount, so it could not tell that spending -5 is a mistake.
        $isWhole = is_numeric($points) && (int) $points == $points;
        if (!$isWhole || (int) $points < 1) {
            $message = __('The points must be a whole number above 0.', 'wptally');
            return new \WP_Error('invalid_value', $message, ['status' => 422]);
        }
        $key = trim($key);
        if ($key === '') {
            $message = __('Moving points needs a key that names the occasion, such as "order-17".', 'wptally');
            return new \WP_Error('invalid_idempotency_key', $message, ['status' => 400]);
        }
        $adjustment = new self();
        $adjustment->userId = $userId;
        $adjustment->delta = $direction * (int) $points;
        $adjustment->reason = $reason;
        // A key that the API takes goes as it is, so that it names the same adjustment there and here.
        $adjustment->key = preg_match('/^[A-Za-z0-9_-]{16,128}$/', $key) ? $key : hash('sha256', $key);
        $adjustment->type = self::typeKey($type);
        return $adjustment;
    }

    /** Reads a point type's key as the sidecar does. */
    public static function typeKey(string $typed): string
    {
        $key = strtolower(trim($typed));
        return $key === '' ? PointType::BUILT_IN : $key;
    }

    /** @return array<string, mixed>|\WP_Error the ledger entry */
    public function send()
    {
        $body = ['delta' => $this->delta, 'reason' => $this->reason, 'type' => $this->type];
        $headers = ['Idempotency-Key' => $this->key];
        return Sidecar::aboutAnyUser('POST', "/v1/admin/users/$this->userId/adjustments", $body, $headers);
    }
}
