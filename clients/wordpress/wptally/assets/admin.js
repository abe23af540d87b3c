// Helps the forms on Tally's screens in wp-admin, which also work without it.
(() => {
  'use strict';

  // Long enough for a double click, and short enough to try again after pressing Stop.
  const REPEAT_MS = 3000;

  for (const form of document.querySelectorAll('.wptally-form')) {
    let sentAt = Number.NEGATIVE_INFINITY;
    form.addEventListener('submit', (event) => {
      if (event.timeStamp - sentAt < REPEAT_MS) event.preventDefault();
      else sentAt = event.timeStamp;
    });
  }

  for (const unit of document.querySelectorAll('.wptally-unit')) {
    const field = /** @type {HTMLInputElement} */ (unit.previousElementSibling);
    /** @type {{forms: string[], table: string}} as src/Plural.php writes it */
    const { forms, table } = JSON.parse(unit.getAttribute('data-plural') ?? '');
    field.addEventListener('input', () => {
      const typed = field.value.normalize('NFKC').replace(/\s|[,.](?=\d{3})/g, '');
      const count = /^\d{0,15}$/.test(typed) ? Number(typed) : 2; // A fraction takes the form of 2.
      unit.textContent = forms[Number(table[count < 100 ? count : 100 + (count % 100)])];
    });
  }

  // The list of a poll's options, or of ranks, ends in spare rows that are hidden.
  const addRow = document.querySelector('#wptally-add-option, #wptally-add-rank');
  addRow?.addEventListener('click', () => {
    const [next, ...rest] = document.querySelectorAll(':is(.wptally-options, .wptally-ranks) li[hidden]');
    next.removeAttribute('hidden');
    /** @type {HTMLElement} */ (next.querySelector('input[type=text]')).focus();
    addRow.toggleAttribute('disabled', rest.length === 0);
  });
})();
