// Gathers the polls that a page shows at the same moment into one request.

/** @import { Definition, PollList, PollResult } from '../types' */

const tally = require('../index');

const MAX_POSTS = 100;

/** The request that is about to go out, by poll. @type {Map<string, { posts: number[], reply: Promise<PollList> }>} */
const gathering = new Map();

/** @param {string} poll */
function gather(poll) {
  /** @type {number[]} */
  const posts = [];
  const reply = new Promise((resolve) => setTimeout(resolve, 0)).then(() => {
    gathering.delete(poll);
    return tally.polls(posts, poll);
  });
  gathering.set(poll, { posts, reply });
  return { posts, reply };
}

/**
 * @param {string} poll
 * @param {number} postId
 * @returns {Promise<{ definition: Definition, result: PollResult }>}
 */
async function load(poll, postId) {
  const open = gathering.get(poll);
  const request = open && open.posts.length < MAX_POSTS ? open : gather(poll);
  request.posts.push(postId);
  const { definition, posts } = await request.reply;
  const result = posts.find((post) => post.post_id === postId);
  if (!result) throw new tally.TallyError(404, 'post_not_found', `Post ${postId} is not published.`);
  return { definition, result };
}

module.exports = { load };
