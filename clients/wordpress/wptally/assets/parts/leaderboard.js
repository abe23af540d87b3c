// Fills in the members with the most points.
tallyParts.leaderboard = (part) => {
  /** @typedef {TallyMember & {position: number, name: string, points: number, is_me: boolean}} Leader */

  const reload = part.load(async () => {
    /** @type {{type: TallyPointType, members: Leader[]}} */
    const { type, members } = await part.request(`/leaderboard?${new URLSearchParams(part.settings.query)}`);
    tallyRows(part.root.querySelector('ol'), members, (row, member) => {
      const { position, user_id, name, points, is_me } = member;
      // The sidecar calls a member without a public name "Member 7".
      const shownName = name === `Member ${user_id}` ? part.text('unnamed', String(user_id)) : name;
      row.ariaCurrent = is_me ? 'true' : null;
      part.set('.tally-position', { textContent: part.number(position) }, row);
      part.set('.tally-name', { textContent: shownName }, row);
      part.set('.tally-you', { hidden: !is_me }, row);
      part.set('.tally-score', { textContent: tallyWords.amount(part, points, type) }, row);
      tallyHonours.draw(part, row, member);
    });
    if (members.length) return undefined;
    return type.name ? 'namedEmpty' : 'empty';
  });
  part.listen('balance', reload);
};
