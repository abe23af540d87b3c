// What a poll and the archive of polls share. polls.d.ts describes it.
globalThis.tallyPollView = (() => {
  const STORAGE_KEY = 'wptally-voter';
  // Reads send it too. Without an id, a guest would see the ballot of someone else at their address.
  const newId = Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(16).padStart(8, '0')).join('');

  const storedId = () => {
    try {
      return localStorage.getItem(STORAGE_KEY)?.match(/^[\w-]{16,128}$/)?.[0];
    } catch {
      return undefined;
    }
  };

  /** @type {typeof tallyPollView} */
  const view = {
    headers: () => ({ 'Tally-Voter': storedId() ?? newId }),
    becomeVoter() {
      try {
        if (!storedId()) localStorage.setItem(STORAGE_KEY, newId);
      } catch {
        // Where the browser refuses to store it, the id lasts for this page.
      }
    },
    drawOption(part, row, { key, label }, { percent, total }) {
      const share = percent?.[key] ?? 0;
      const hidden = !percent || !total;
      const textContent = hidden ? '' : part.number(share / 100, { style: 'percent', maximumFractionDigits: 1 });
      row.dataset.option = key;
      row.style.setProperty('--tally-share', `${share}%`);
      part.set('.tally-poll-label', { textContent: label }, row);
      part.set('.tally-poll-bar', { hidden }, row);
      part.set('.tally-poll-percent', { hidden, textContent }, row);
    },
    describe(part, poll, result) {
      if (poll.state === 'scheduled') {
        const format = new Intl.DateTimeFormat(part.settings.locale, { dateStyle: 'medium', timeStyle: 'short' });
        return part.text('scheduled', format.format(Date.parse(poll.opens_at)));
      }
      const mine = poll.options.filter(({ key }) => result.my_votes.includes(key)).map(({ label }) => label);
      const count = part.text(poll.max_choices > 1 ? 'voters' : 'total', result.voters);
      const facts = [
        poll.state === 'closed' && part.text('closed'),
        poll.state === 'open' && !result.total ? part.text('empty') : count,
        mine.length && part.text('mine', mine.join(part.text('separator'))),
        !result.percent && part.text(poll.results),
      ];
      return facts.filter(Boolean).join(' · ');
    },
  };
  return view;
})();
