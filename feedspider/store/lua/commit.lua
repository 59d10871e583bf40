-- ARGV[3]: JSON, a change as records.py writes it; ARGV[4]: the feed's new record; ARGV[5] and on: its entries' texts.
-- Writes a feed, its index slots, its place in the schedule and its new entries in one step, but only if the records
-- and the slots that the decision was made from are still as they were read. Returns 1 if so, else 0.
local change = cjson.decode(ARGV[3])
local SHARED_SLOT = 8  -- ids kept for one entry, title, site or family
local INLINE = 16  -- a domain with more feeds gets a set of its own

local function is_as_read()
  for id, digest in pairs(change.read) do
    if redis.sha1hex(call('HGET', P .. 'records', id) or '') ~= digest then return false end
  end
  for slot, value in pairs(change.slots_read or {}) do
    if (call('HGET', index_key(slot)) or '') ~= value then return false end
  end
  return true
end

local function index(slot, kind)
  local key, field = index_key(slot)
  local ids = kind ~= 'url' and call('HGET', key, field)
  if not ids then return call('HSET', key, field, change.id) end
  if ids == IN_A_SET then return call('SADD', P .. 'index:' .. slot, change.id) end
  if string.find(ids, change.id, 1, true) then return end
  local count = (#ids + 1) / (#change.id + 1)
  if kind == 'domain' and count >= INLINE then
    for id in string.gmatch(ids .. ' ' .. change.id, '%S+') do call('SADD', P .. 'index:' .. slot, id) end
    call('HSET', key, field, IN_A_SET)
  elseif kind == 'domain' or count < SHARED_SLOT then
    call('HSET', key, field, ids .. ' ' .. change.id)
  end
end

local function unindex(slot)
  local key, field = index_key(slot)
  local rest = string.match((string.gsub(call('HGET', key, field) or '', ' ?' .. change.id, '')), '%S.*')
  if rest then call('HSET', key, field, rest) else call('HDEL', key, field) end
end

-- Notes that this feed carries the story, and returns as JSON the others that have done so.
local function earlier_feeds(entry)
  local key, others, is_named = P .. 'stories:' .. entry.story, {}, {[change.id] = true}
  for _, sign in ipairs(entry.signs) do
    local ids = call('HGET', key, sign) or ''
    local is_repeat = string.find(ids, change.id, 1, true)  -- this feed says it again, so it is news again
    for id in string.gmatch(is_repeat and '' or ids, '%S+') do
      if not is_named[id] then others[#others + 1], is_named[id] = '"' .. id .. '"', true end
    end
    call('HSET', key, sign, is_repeat and change.id or ids .. ' ' .. change.id)
  end
  call('PEXPIRE', key, STORY_MS)
  return table.concat(others, ',')
end

local function add_entry(entry, text)
  text = text .. ',"earlier_in":[' .. (entry.story and earlier_feeds(entry) or '') .. '],"link_status":'
  local status = entry.story and call('HGET', P .. 'stories:' .. entry.story, 'link status')
  if status or not entry.check then return publish(text, status or 'null') end
  call('RPUSH', P .. 'pending:' .. entry.story, text)
  call('ZADD', P .. 'unchecked', 'NX', now, entry.story)
  add_job(entry.check)
end

if not is_as_read() then return 0 end
call('HSET', P .. 'records', change.id, ARGV[4])
for _, id in ipairs(change.deleted or {}) do call('HDEL', P .. 'records', id) end
for mask, amount in pairs(change.listed or {}) do call('HINCRBY', P .. 'listed', mask, amount) end
for cause, amount in pairs(change.failing or {}) do call('HINCRBY', P .. 'failing', cause, amount) end
for _, place in ipairs(change.unschedule or {}) do
  call('ZREM', P .. 'due:' .. place[1], place[2])
  call('ZREM', P .. 'late:' .. place[1], place[2])
end
if change.schedule then call('ZADD', P .. 'due:' .. change.schedule[1], change.schedule[3], change.schedule[2]) end
if change.unindexed then unindex(change.unindexed) end
for slot, kind in pairs(change.slots or {}) do index(slot, kind) end
for i, entry in ipairs(change.entries or {}) do add_entry(entry, ARGV[4 + i]) end
return 1
