<?php

// A printable certificate. It only looks its number up, so it may fail and be rendered again any number of times.

require __DIR__ . '/wp-load.php';

nocache_headers();
header('Referrer-Policy: no-referrer');

$issueId = is_string($_GET['issue'] ?? null) ? wp_unslash($_GET['issue']) : '';
$issue = wptally_get_issue('thanks', $issueId);
if (is_wp_error($issue) && $issue->get_error_data()['status'] === 404) {
    wp_die('There is no such certificate.', 'Certificate', 404);
}
if (is_wp_error($issue) || isset($_GET['fail'])) {
    wp_die('The certificate could not be drawn. Your number is safe.', 'Certificate', [
        'response' => 503,
        'link_url' => '?issue=' . rawurlencode($issueId),
        'link_text' => 'Try again',
    ]);
}
?>
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Certificate <?= esc_html($issue['formatted']) ?></title>
<style>
    @page { size: landscape; }
    body { margin: 1rem; color: #2b2416; font-family: "Sawarabi Mincho", serif; text-align: center; }
    main { max-width: 44rem; margin: 2rem auto; padding: 8% 1rem; border: 0.6rem double #a8842c; }
    h1 { font-size: clamp(1.5rem, 6vw, 3rem); font-weight: 400; }
    #number { font-size: 2rem; letter-spacing: 0.1em; }
    @media print { nav { display: none; } }
</style>
<main>
    <h1>Certificate of Thanks</h1>
    <p>With gratitude for your support of <?= esc_html(get_bloginfo('name')) ?>.</p>
    <p id="number">No. <?= esc_html($issue['formatted']) ?></p>
    <p><?= esc_html(wp_date('j F Y', strtotime($issue['issued_at']))) ?></p>
</main>
<nav><button onclick="print()">Print</button> <a href="/thanks/">Back</a></nav>
</html>
