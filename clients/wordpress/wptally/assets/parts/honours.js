// Reads and draws members' ranks and badges. honours.d.ts describes it, and draw() needs rows.js.
globalThis.tallyHonours = (() => {
  const MAX_MEMBERS = 100;
  const MAX_BESIDE_NAME = 5;
  /** @type {Map<string, {users: Set<number>, reply: Promise<{members: TallyMember[]}>}>} by API and type */
  const batches = new Map();

  /** @type {typeof tallyHonours.drawImage} */
  const drawImage = (part, within, src, alt = '') =>
    part.set('.tally-image', { hidden: !src, alt, ...(src && { src }) }, within);

  /** The newest few, each as its image or else as its name. @type {typeof tallyHonours.draw} */
  const drawBadges = (part, within, member) => {
    const badges = [...(member?.badges ?? [])].sort((one, other) => other.at.localeCompare(one.at));
    const rest = badges.splice(MAX_BESIDE_NAME);
    part.set('.tally-member-badges', { hidden: !badges.length }, within);
    tallyRows(within.querySelector('.tally-member-badges'), badges, (row, { key, name, description, image }) => {
      row.dataset.key = key;
      row.title = description ? `${name}\n${description}` : name;
      drawImage(part, row, image, name);
      part.set('.tally-badge-name', { hidden: Boolean(image), textContent: name }, row);
    });
    const more = { textContent: `+${part.number(rest.length)}`, title: rest.map(({ name }) => name).join('\n') };
    part.set('.tally-more-badges', { hidden: !rest.length, ...more }, within);
  };

  return {
    readMe: (part) =>
      part
        .request(part.settings.type ? `/me?type=${part.settings.type}` : '/me')
        .catch((problem) => (problem.status === 401 ? null : Promise.reject(problem))),
    async readMember(part, user) {
      const { api, type = '' } = part.settings;
      const key = `${api} ${type}`; // Each site of a network has its own API.
      let batch = batches.get(key);
      if (!batch || (batch.users.size === MAX_MEMBERS && !batch.users.has(user))) {
        const users = new Set();
        // The short wait lets the rest of the page add its members.
        const reply = new Promise((resolve) => setTimeout(resolve)).then(() => {
          batches.delete(key);
          return part.request(`/members?ids=${[...users]}&type=${type}`);
        });
        batch = { users, reply };
        batches.set(key, batch);
      }
      batch.users.add(user);
      return (await batch.reply).members.find((member) => member.user_id === user);
    },
    draw(part, within, member) {
      const rank = member?.rank;
      part.set('.tally-member-rank', { hidden: !rank }, within);
      part.set('.tally-rank-name', { textContent: rank?.name ?? '' }, within);
      for (const element of within.querySelectorAll('.tally-member-rank')) {
        element.setAttribute('data-key', rank?.key ?? '');
        drawImage(part, element, rank?.image ?? null);
      }
      drawBadges(part, within, member);
    },
    drawImage,
  };
})();
