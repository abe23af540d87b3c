// Fills in a comment's like button. After a change it fires `tally:comment-like` with the comment's likes.
(() => {
  /** @typedef {{comment_id: number, likes: number, my_reaction: string | null}} Likes */

  const BUTTON = '.tally-comment-like-button';
  const MAX_COMMENTS = 100;
  /** @type {Map<string, {comments: Set<number>, reply: Promise<{comments: Likes[]}>, isExplained?: boolean}>} */
  const batches = new Map(); // by API, because each site of a network has its own

  /** Parts that ask at the same moment share a request. @param {TallyPart} part */
  const joinRequest = (part) => {
    const { api, comment } = part.settings;
    let batch = batches.get(api);
    if (!batch || batch.comments.size === MAX_COMMENTS) {
      const comments = new Set();
      const reply = new Promise((resolve) => setTimeout(resolve)).then(() => {
        batches.delete(api);
        return part.request(`/comment-stats?comments=${[...comments]}`);
      });
      batch = { comments, reply };
      batches.set(api, batch);
    }
    batch.comments.add(comment);
    return batch;
  };

  tallyParts['comment-like'] = (part) => {
    const { comment, preview } = part.settings;
    /** @type {Likes | undefined} */
    let saved;
    /** @type {boolean | undefined} A choice that is not saved yet. */
    let wanted;
    const isLiked = () => wanted ?? Boolean(saved?.my_reaction);
    /** @param {{comments: Likes[]}} reply */
    const ownIn = ({ comments }) => comments.find((likes) => likes.comment_id === comment);

    const draw = () => {
      part.set(BUTTON, { ariaPressed: isLiked(), disabled: preview || !saved });
      if (!saved) return;
      const count = saved.likes + Number(isLiked()) - Number(Boolean(saved.my_reaction));
      part.set('.tally-count', { textContent: part.number(count) });
    };

    const save = async () => {
      const like = wanted;
      if (like === undefined) return;
      part.say('');
      const findOut = async () => {
        const likes = ownIn(await joinRequest(part).reply);
        if (!likes) throw {}; // The comment has been hidden since, so there is no telling.
        return Boolean(likes.my_reaction) === like && likes;
      };
      try {
        saved = await part.write(`/comments/${comment}/reaction`, { method: like ? 'PUT' : 'DELETE' }, findOut);
        part.emit('comment-like', saved ?? {});
      } catch (problem) {
        part.say(part.explain(problem, 'failed'));
      }
      if (wanted === like) wanted = undefined;
      draw();
    };

    draw();
    const reload = part.load(async () => {
      const request = joinRequest(part);
      try {
        saved = ownIn(await request.reply) ?? (preview ? { comment_id: 0, likes: 0, my_reaction: null } : undefined);
      } catch (problem) {
        // One comment says so for all, and its "Try again" is for all.
        if (request.isExplained) return 'nothing';
        request.isExplained = true;
        throw problem;
      }
      draw();
      return saved ? undefined : 'nothing';
    });
    part.onClick('.tally-retry', () => part.emit('comment-retry', {}));
    part.listen('comment-retry', () => part.root.dataset.state === 'empty' && reload());
    part.listen('comment-like', (likes) => {
      if (likes.comment_id !== comment) return;
      saved = likes;
      draw();
    });
    part.onClick(BUTTON, () => {
      wanted = !isLiked();
      draw();
      part.inTurn(save);
    });
  };
})();
