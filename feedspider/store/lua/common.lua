-- Put before every script. ARGV[1] is the key prefix, ARGV[2] the number of lanes that a platform has.
local P, PLATFORM_LANES = ARGV[1], tonumber(ARGV[2])
local call = redis.call
local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

-- In a queue, a score from here up is a time to wait for, and a lower one is a rank.
local TIMED = 1e12
-- A link's score is its worth times this, plus the mask of its groups.
local MASKS = 65536

-- 52 bits, so that a set of these stays a compact set of integers.
local function mark(text)
  return tonumber(string.sub(redis.sha1hex(text), 1, 13), 16)
end

-- A link is stored as its path, then after tabs where it was found and how often it has failed.
local function path_of(member)
  return string.match(member, '^[^\t]*')
end

local function fold(lane)
  local platform, slot = string.match(lane, '^(.*)#(%d+)$')
  return platform and platform .. '#' .. slot % PLATFORM_LANES or lane
end

-- Tell every view, present or future, that the site has work.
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

-- A queue is named "SITE" for pages, and "OWNER LANE" for other jobs. Guesses have " ?" after that, and retries " !".
local function add_job(owner, lane, member, score, shelf)
  local tail = fold(lane) .. (shelf or '')
  call('ZADD', P .. 'q:' .. owner .. ' ' .. tail, 'LT', score, member)
  if string.sub(owner, 1, 1) == '@' then
    schedule(owner, fold(lane), owner .. ' ' .. tail, 0)
  else
    call('HSET', P .. 'site:' .. owner, 'q:' .. tail, 1)
    touch(owner)
  end
end

local function remove(queue, member)
  local key = P .. 'q:' .. queue
  local owner, tail = string.match(queue, '^(%S+) (.*)$')
  local score = call('ZSCORE', key, member)
  if not score then return false end
  call('ZREM', key, member)
  if not owner then
    count_link(tonumber(score), -1)
  elseif string.sub(owner, 1, 1) ~= '@' and call('EXISTS', key) == 0 then
    call('HDEL', P .. 'site:' .. owner, 'q:' .. tail)
    touch(owner)  -- its guesses may have been waiting for this
  end
  return true
end

local function set_aside(queue, member, lane)
  local score = call('ZSCORE', P .. 'q:' .. queue, member)
  if not score then return end
  call('HSET', P .. 'aside', cjson.encode({queue, member, lane}), score)
  remove(queue, member)
  local owner = string.match(queue, '^%S+')
  if string.sub(owner, 1, 1) ~= '@' then
    call('HINCRBY', P .. 'site:' .. owner, 'aside', 1)
  elseif cjson.decode(member).slot then
    call('ZREM', P .. 'late:' .. string.sub(owner, 2), cjson.decode(member).slot)
  end
end

local function set_fields(key, fields)
  for name, value in pairs(fields) do
    if value == '' then call('HDEL', key, name) else call('HSET', key, name, value) end
  end
end

-- A slot of the feed index is a field in one of many small hashes.
local function index_key(slot)
  return P .. 'index:' .. string.sub(slot, 1, 4), tonumber(string.sub(slot, 5), 16)
end

local function publish(text)
  call('XADD', P .. 'entries', '*', 'entry', text)
  call('HINCRBY', P .. 'meta', 'stream_bytes', #text)
end
