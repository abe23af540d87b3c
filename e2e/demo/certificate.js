// Only the issue id travels. The certificate looks its number up, so editing the address cannot forge one.
document.addEventListener('tally:issue', (event) => {
  const query = new URLSearchParams({ issue: /** @type {CustomEvent} */ (event).detail.issue_id });
  if (document.querySelector('#fail-first:checked')) query.set('fail', '1');
  location.assign(`/certificate.php?${query}`);
});
