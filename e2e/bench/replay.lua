-- Sends each request of a file once, until the file or the time runs out, and then waits for every reply.
-- Left to itself wrk would hang up on the requests in flight, and nobody could say how many writes were acknowledged.
local ffi = require("ffi")
ffi.cdef([[
  typedef struct { long seconds, microseconds; } moment;
  int gettimeofday(moment *, void *);
  int getpid(void);
  int kill(int, int);
]])
local SIGINT = 2

local moment = ffi.new("moment")
local function now()
  ffi.C.gettimeofday(moment, nil)
  return tonumber(moment.seconds) + tonumber(moment.microseconds) / 1e6
end

local requests, busy, duration, started, worker = {}, 0, 0, nil, nil
sent, elapsed = -1, 0 -- Global, so that done can fetch them from the worker.

function setup(thread) worker = thread end

function init(args)
  busy, duration = tonumber(args[2]), tonumber(args[3])
  local file = assert(io.open(args[1], "rb"))
  for length in file:lines() do
    requests[#requests + 1] = file:read(tonumber(length))
  end
end

function request()
  if sent < 0 then -- wrk asks for one request only to check its form.
    sent = 0
    return requests[1]
  end
  started = started or now()
  elapsed = now() - started
  if sent < #requests and elapsed < duration then
    sent = sent + 1
    return requests[sent]
  end
  -- This connection has had its last reply. When all have, wrk ends itself.
  busy = busy - 1
  if busy == 0 then ffi.C.kill(ffi.C.getpid(), SIGINT) end
  return ""
end

function done(summary, latency)
  io.write(string.format('\nresult {"sent":%d,"answered":%d,"refused":%d,"seconds":%f,"p99":%d}\n',
    worker:get("sent"), summary.requests, summary.errors.status, worker:get("elapsed"), latency:percentile(99) * 1000))
end
