// <tally-poll post-id="{{id}}" poll="difficulty" />

const { Ballot } = require('./ballot');

/** The `text` property replaces any of these. */
const TEXT = {
  loading: '加载中…',
  empty: '还没有人投票，来投第一票吧',
  total: '{n} 人已投票',
  sending: '提交中…',
  failed: '投票未成功，请再试一次',
  loadFailed: '投票加载失败',
  closed: '投票已结束',
  retry: '重试',
  withdraw: '撤回投票',
};

/** Kept out of `data`, which is copied to the view. @type {WeakMap<object, InstanceType<typeof Ballot>>} */
const ballots = new WeakMap();

Component({
  properties: {
    postId: { type: Number, value: 0 },
    poll: { type: String, value: 'difficulty' },
    text: { type: Object, value: {} },
  },

  data: {
    state: 'loading',
    question: '',
    options: /** @type {object[]} */ ([]),
    hasVotes: false,
    canWithdraw: false,
    status: '',
    words: TEXT,
  },

  observers: {
    'postId, poll, text'() {
      if (ballots.has(this)) this.start();
    },
  },

  lifetimes: {
    attached() {
      this.start();
    },
    detached() {
      ballots.delete(this);
    },
  },

  pageLifetimes: {
    // The member may have voted on another page meanwhile.
    show() {
      this.onRetry();
    },
  },

  methods: {
    start() {
      const { poll, postId } = this.data;
      const current = ballots.get(this);
      if (current?.poll !== poll || current.postId !== postId) {
        ballots.set(this, new Ballot(poll, postId, () => this.draw()));
        this.onRetry();
      }
      this.draw();
    },

    draw() {
      const ballot = ballots.get(this);
      if (!ballot) return;
      const { state, shown } = ballot;
      const definition = ballot.confirmed?.definition;
      const words = Object.assign({}, TEXT, this.data.text);
      const total = words.total.replace('{n}', String(shown?.total));
      const statuses = {
        loading: words.loading,
        empty: words.empty,
        results: total,
        sending: words.sending,
        failed: shown ? words.failed : words.loadFailed,
      };
      const isClosed = definition?.accepting_votes === false;
      this.setData({
        state,
        words,
        question: definition?.question ?? '',
        options: (definition?.options ?? []).map(({ key, label }) => ({
          key,
          label,
          percent: shown?.percent[key] ?? 0,
          mine: key === shown?.my_vote,
        })),
        hasVotes: Boolean(shown?.total),
        canWithdraw: Boolean(shown?.my_vote) && !isClosed,
        status: isClosed ? `${words.closed} · ${total}` : statuses[state],
      });
    },

    /** @param {WechatMiniprogram.BaseEvent} event from an option, or from "withdraw", which has no index */
    async onChoose(event) {
      const ballot = ballots.get(this);
      const option = ballot?.confirmed?.definition.options[event.currentTarget.dataset.index];
      if (await ballot?.choose(option?.key ?? null)) this.triggerEvent('vote', ballot?.shown);
    },

    onRetry() {
      // A page often sets the id a moment after the component appears.
      if (this.data.postId) ballots.get(this)?.read();
    },
  },
});
