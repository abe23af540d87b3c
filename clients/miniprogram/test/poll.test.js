const assert = require('node:assert/strict');
const { test } = require('node:test');
const { admin, newPhone, newPost, show, tally, until } = require('./wechat');

const texts = (poll, selector) => poll.querySelectorAll(selector).map((node) => node.dom.textContent.trim());
const reaches = (poll, state) => until(() => poll.querySelector(`.poll-${state}`));
const tap = (poll, index) => poll.querySelectorAll('.option')[index].dispatchEvent('tap');
const votesSent = (phone) =>
  phone.requests.filter((line) => line.includes('/vote')).map((line) => line.split(' ').pop());

/** Holds back votes until the test calls each one's function with a way to send it. */
function holdVotes(phone) {
  const held = [];
  phone.network = (send, line) =>
    line.includes('/vote')
      ? new Promise((resolve) => held.push((through = (go) => go()) => resolve(through(send))))
      : send();
  return held;
}

async function showNew(properties) {
  const postId = newPost();
  const poll = show({ postId, ...properties });
  await reaches(poll, 'empty');
  return { poll, postId };
}

test('it loads, invites, takes a vote and gives it back', async () => {
  newPhone();
  const poll = show({ postId: newPost() });
  assert.deepEqual(texts(poll, '.status'), ['加载中…']);
  await reaches(poll, 'empty');
  assert.deepEqual(texts(poll, '.label'), ['Easy', 'Medium', 'Hard']);
  assert.deepEqual(texts(poll, '.status'), ['还没有人投票，来投第一票吧']);
  assert.deepEqual(texts(poll, '.bar'), []);

  let announced;
  poll.addEventListener('vote', (event) => {
    announced = event.detail;
  });
  tap(poll, 1);
  await until(() => announced?.my_vote === 'mid');
  assert.deepEqual(texts(poll, '.percent'), ['0%', '100%', '0%']);
  assert.deepEqual(texts(poll, '.status'), ['1 人已投票']);
  poll.querySelector('.withdraw').dispatchEvent('tap');
  await reaches(poll, 'empty');
});

test('it updates at the tap, sends one vote at a time and ends on the last tap', async () => {
  const postId = newPost();
  for (const option of ['easy', 'mid']) {
    newPhone();
    await tally.vote(postId, option);
  }
  const phone = newPhone();
  const poll = show({ postId });
  await reaches(poll, 'results');
  const held = holdVotes(phone);

  for (const index of [0, 1, 0, 2]) tap(poll, index);
  await until(() => held.length && texts(poll, '.label')[2] === '✓ Hard');
  assert.equal(poll.data.state, 'sending');
  assert.deepEqual(texts(poll, '.percent'), ['34%', '33%', '33%']);
  assert.deepEqual(votesSent(phone), ['easy']);
  held[0]();
  await until(() => held[1]);
  assert.equal(texts(poll, '.label')[2], '✓ Hard');
  held[1]();
  await reaches(poll, 'results');
  assert.deepEqual(votesSent(phone), ['easy', 'hard']);
  assert.deepEqual(texts(poll, '.percent'), ['34%', '33%', '33%']);
  assert.equal((await tally.polls([postId])).posts[0].my_vote, 'hard');
});

test('it rolls back a failed vote, and finds one whose reply was lost', async () => {
  const phone = newPhone();
  const { poll } = await showNew({ text: { failed: 'Try again' } });
  const held = holdVotes(phone);
  tap(poll, 0);
  await until(() => held[0]);
  held[0](() => Promise.reject(new Error('offline')));
  await reaches(poll, 'failed');
  assert.deepEqual(texts(poll, '.status'), ['Try again']);
  assert.deepEqual(texts(poll, '.mine').concat(texts(poll, '.bar')), []);

  tap(poll, 2);
  await until(() => held[1]);
  held[1]((send) => send().then(() => Promise.reject(new Error('interrupted'))));
  await reaches(poll, 'results');
  assert.equal(texts(poll, '.label')[2], '✓ Hard');
});

test('a poll that failed to load can be retried', async () => {
  const phone = newPhone();
  phone.network = () => Promise.reject(new Error('offline'));
  const poll = show({ postId: newPost() });
  await reaches(poll, 'failed');
  phone.network = (send) => send();
  poll.querySelector('.retry').dispatchEvent('tap');
  await reaches(poll, 'empty');
});

test('a list takes one request, and a reused component follows its post', async () => {
  const phone = newPhone();
  const ids = [newPost(), newPost(), newPost()];
  await tally.vote(ids[2], 'easy');
  const polls = ids.map((postId) => show({ postId }));
  await reaches(polls[2], 'results');
  assert.deepEqual(phone.requests.slice(2), [`GET /v1/polls/difficulty?posts=${ids}`]);

  polls[2].setData({ postId: ids[0] });
  await reaches(polls[2], 'empty');
});

test('a poll that closed meanwhile says so', async () => {
  const phone = newPhone();
  const options = ['1', '2'].map((key) => ({ key, label: `${key} 星` }));
  await admin('PUT', '/v1/admin/polls/stars', { question: '几星？', options });
  const { poll } = await showNew({ poll: 'stars' });
  await admin('PUT', '/v1/admin/polls/stars', { open: false });
  tap(poll, 0);
  await until(() => texts(poll, '.status')[0].includes('投票已结束'));
  assert.deepEqual(votesSent(phone), ['1']);
  assert.deepEqual(texts(poll, '.mine'), []);
});
