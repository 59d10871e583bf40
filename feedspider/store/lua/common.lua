-- Put before every script, after the constants that scripts.py defines. docs/architecture.md describes the keys.
-- ARGV[1]: the key prefix. ARGV[2]: the number of lanes that a platform has.
local P, PLATFORM_LANES = ARGV[1], tonumber(ARGV[2])
local call = redis.call
local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

-- 52 bits, so that a set of these stays a compact set of integers.
local function mark(text)
  return tonumber(string.sub(redis.sha1hex(text), 1, 13), 16)
end

-- A stored link starts with its path.
local function path_of(member)
  return string.match(member, '^[^\t]*')
end

-- A queue's name is its kind, its owner and, unless it holds links, its lane.
local function parts_of(queue)
  return string.match(queue, '^(%S+) (%S+) ?(%S*)$')
end

local function fold(lane)
  local platform, slot = string.match(lane, '^(.*)#(%d+)$')
  return platform and platform .. '#' .. slot % PLATFORM_LANES or lane
end

-- Tell every view, present or future, that the site has something new.
local function touch(site)
  call('ZADD', P .. 'changed', call('HINCRBY', P .. 'meta', 'sequence', 1), site)
end

local function schedule(view, lane, queue, rank)
  call('ZADD', P .. 'view:' .. view .. ':' .. lane, rank, queue)
  call('ZADD', P .. 'lanes:' .. view, 'LT', now, lane)
end

local function count_link(score, change)
  call('HINCRBY', P .. 'queued', score % MASKS, change)
  call('HINCRBY', P .. 'meta', 'links', change)
end

-- `job` is {kind, owner, lane, member} with a `rank`, or a `wait` in milliseconds.
local function add_job(job)
  local lane = fold(job.lane)
  local queue = job.kind .. ' ' .. job.owner .. ' ' .. lane
  call('ZADD', P .. 'queue:' .. queue, 'LT', job.wait and now + job.wait or job.rank, job.member)
  if job.kind == 'duty' then
    schedule(job.owner, lane, queue, 0)
  else
    call('SADD', P .. 'queues:' .. job.owner, queue)
    touch(job.owner)
  end
end

local function remove(queue, member)
  local key = P .. 'queue:' .. queue
  local kind, owner = parts_of(queue)
  local score = call('ZSCORE', key, member)
  if not score then return end
  call('ZREM', key, member)
  if kind == 'links' then
    count_link(tonumber(score), -1)
  elseif kind ~= 'duty' and call('EXISTS', key) == 0 then
    call('SREM', P .. 'queues:' .. owner, queue)
    touch(owner)  -- other jobs may have been waiting for these
  end
end

local function set_aside(queue, member)
  local score = call('ZSCORE', P .. 'queue:' .. queue, member)
  if not score then return end
  call('HSET', P .. 'set-aside', cjson.encode({queue, member}), score)
  remove(queue, member)
  local kind, owner = parts_of(queue)
  if kind ~= 'duty' then
    call('HINCRBY', P .. 'visit:' .. owner, 'set_aside', 1)
  else
    call('ZREM', P .. 'late:' .. owner, cjson.decode(member).job.scheduled_as or '')
  end
end

-- A slot of the feed index is a field in one of many small hashes.
local function index_key(slot)
  return P .. 'index:' .. string.sub(slot, 1, 4), tonumber(string.sub(slot, 5), 16)
end
