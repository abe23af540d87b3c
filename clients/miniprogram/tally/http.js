// Requests to the sidecar and to WordPress, and the login that they carry.

/** @import { Call, Method, Session } from './types' */

const TIMEOUT_MS = 15000;
const UPLOAD_TIMEOUT_MS = 60000;
const MINUTE_MS = 60000;
/** How many minutes to wait after a refusal that another try at once would only repeat. */
const LOGIN_PAUSES = new Map([
  ['wechat_login_off', 5],
  ['wechat_wrong_appid', 5],
  ['wechat_misconfigured', 5],
  ['login_blocked', 5],
  ['invalid_code', 1],
  ['wechat_error', 1],
  ['wechat_rate_limited', 1],
]);
const USUAL_PATH = /\/(tally|wp-content\/plugins\/wptally\/relay\.php\?route=)$/;

let baseUrl = '';
let restUrl = '';
/** @type {Promise<Session> | undefined} */
let loggingIn;
/** @type {{ error: TallyError, until: number } | undefined} */
let loginPause;

/** A failed call. `code` is the API's or `bad_reply`. With a `status` of 0, no reply came or nothing was sent. */
class TallyError extends Error {
  /** @param {number} status @param {string} code @param {string} message @param {number} [retryAfter] seconds */
  constructor(status, code, message, retryAfter) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfter = retryAfter;
    /** True if it was the login that failed, so that the call itself changed nothing. */
    this.duringLogin = false;
  }
}

/** @param {string} url */
const tidy = (url) => url.trim().replace(/\/+$/, '');

/**
 * @param {{ baseUrl: string, restUrl?: string }} options where the sidecar is, as in `https://example.com/tally` or
 *   the plugin's `…/relay.php?route=`, and WordPress's REST API, which by default is that site's `/wp-json`
 */
function configure(options) {
  baseUrl = tidy(options.baseUrl).replace(/\/relay\.php(\?route)?$/, '/relay.php?route=');
  restUrl = tidy(options.restUrl ?? (USUAL_PATH.test(baseUrl) ? baseUrl.replace(USUAL_PATH, '/wp-json') : ''));
  loginPause = undefined;
}

/** A token is kept by address, so that a test site's is never sent to the live one. */
const storageKey = () => `wptally:${baseUrl}`;

/** @returns {Session | undefined} */
const storedSession = () => wx.getStorageSync(storageKey()) || undefined;

/** @param {string} path the sidecar's if it begins with /v1/, else WordPress's @param {Call['query']} query */
function address(path, query = {}) {
  if (!baseUrl) throw new Error('Call tally.configure({ baseUrl }) first, in app.js.');
  const root = path.startsWith('/v1/') ? baseUrl : restUrl;
  if (!root) throw new Error('Give tally.configure() a restUrl, such as https://example.com/wp-json.');
  const pairs = Object.keys(query)
    .filter((name) => query[name] !== undefined && query[name] !== null)
    .map((name) => `${name}=${encodeURIComponent(String(query[name])).replace(/%2C/g, ',')}`);
  // Without pretty permalinks, WordPress's root ends in ?rest_route=
  return root + path + (pairs.length ? (root.includes('?') ? '&' : '?') + pairs.join('&') : '');
}

/** wx.uploadFile gives text, where wx.request gives an object. @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

/**
 * @param {Method} method
 * @param {string} path
 * @param {Call} [call]
 * @param {Session} [session]
 * @returns {Promise<any>}
 */
function send(method, path, { query, data, file, header: given } = {}, session = undefined) {
  return new Promise((resolve, reject) => {
    const url = address(path, query);
    const header = { ...given, ...(session && { Authorization: `Bearer ${session.token}` }) };
    /**
     * This runs for every status. A body that is not JSON is a proxy's page.
     * @param {{ statusCode: number, data: any }} response
     */
    const success = ({ statusCode, data: body }) => {
      const parsed = typeof body === 'string' ? parse(body) : body;
      const reply = typeof parsed === 'object' && parsed ? parsed : undefined;
      if (statusCode < 300 && reply) return resolve(reply);
      const detail = reply?.detail ?? reply?.message ?? `${url} answered ${statusCode}, and not as wptally does.`;
      reject(new TallyError(statusCode, reply?.code ?? 'bad_reply', detail, reply?.retry_after));
    };
    /** @param {{ errMsg: string }} failure */
    const fail = ({ errMsg }) => reject(new TallyError(0, 'network', errMsg));
    if (file) wx.uploadFile({ ...file, url, formData: data, header, timeout: UPLOAD_TIMEOUT_MS, success, fail });
    else wx.request({ url, method, data, header, timeout: TIMEOUT_MS, success, fail });
  });
}

/** @param {unknown} error */
const isUnauthorized = (error) => error instanceof TallyError && error.status === 401;

/** @returns {Promise<Session>} */
async function exchangeNewCode() {
  const code = await new Promise((resolve, reject) => {
    wx.login({
      success: (reply) => resolve(reply.code),
      fail: ({ errMsg }) => reject(new TallyError(0, 'login_failed', errMsg)),
    });
  });
  const session = await send('POST', '/v1/wechat/login', { data: { code } });
  wx.setStorageSync(storageKey(), session);
  return session;
}

/** Logs in, and remembers a refusal that will last. */
async function startLogin() {
  try {
    // A code that has expired or was spent is worth one more try.
    return await exchangeNewCode().catch((error) =>
      isUnauthorized(error) ? exchangeNewCode() : Promise.reject(error),
    );
  } catch (error) {
    if (error instanceof TallyError) {
      error.duringLogin = true;
      loginPause = { error, until: Date.now() + (LOGIN_PAUSES.get(error.code) ?? 0) * MINUTE_MS };
    }
    throw error;
  }
}

/**
 * Returns the stored session while it lasts, or logs in. Calls made meanwhile share that login.
 *
 * @param {Session} [refused] a session that the sidecar no longer takes
 * @returns {Promise<Session>}
 */
async function login(refused) {
  const stored = storedSession();
  if (stored && stored.token !== refused?.token && Date.parse(stored.expires_at) > Date.now()) return stored;
  if (loginPause && Date.now() < loginPause.until) throw loginPause.error;
  if (!loggingIn) loggingIn = startLogin();
  try {
    return await loggingIn;
  } finally {
    loggingIn = undefined;
  }
}

/**
 * Sends a request as the member, and once more with a new token after a 401. Every write is safe to repeat.
 *
 * @param {Method} method
 * @param {string} path
 * @param {Call} [call]
 */
async function sendAsMember(method, path, call = {}) {
  /** @param {Session} [refused] @returns {Promise<any>} */
  const attempt = async (refused) => {
    /** @type {unknown} */
    let loginError;
    const session = await login(refused).catch((error) => {
      if (!call.orGuest?.(error)) throw error;
      loginError = error;
      return undefined;
    });
    try {
      return await send(method, path, call, session);
    } catch (error) {
      if (!isUnauthorized(error) || refused) throw error;
      // Where a guest is refused, the cause is the failed login.
      if (!session) throw loginError;
      return attempt(session);
    }
  };
  return attempt();
}

/** For `orGuest`, where a guest's reply is better than none. */
const always = () => true;

/** For `orGuest`. After a temporary failure, one person would count twice. @param {{ code: string }} error */
const isLoginOff = (error) => error.code === 'wechat_login_off';

module.exports = { TallyError, always, configure, isLoginOff, login, send, sendAsMember, storageKey };
