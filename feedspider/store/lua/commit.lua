-- ARGV[3]: JSON, a change as catalogue.py writes it; ARGV[4]: the feed's new record.
-- Writes a feed, its index slots, its place in the schedule and its new entries in one step, but only if the records
-- and the slots that the decision was made from are still as they were read. Returns 1 if so, else 0.
local c = cjson.decode(ARGV[3])
local SHARED_SLOT = 8  -- ids kept for one entry or one title
local INLINE = 16  -- a domain with more feeds gets a set of its own
local SAME_ENTRY_MS = 2 * 86400000

for id, digest in pairs(c.read) do
  if redis.sha1hex(call('HGET', P .. 'feeds', id) or '') ~= digest then return 0 end
end
for slot, value in pairs(c.slots_read or {}) do
  if (call('HGET', index_key(slot)) or '') ~= value then return 0 end
end

call('HSET', P .. 'feeds', c.id, ARGV[4])
for _, id in ipairs(c.deleted or {}) do call('HDEL', P .. 'feeds', id) end
for name, change in pairs(c.tally or {}) do call('HINCRBY', P .. 'tally', name, change) end
for _, place in ipairs(c.unschedule or {}) do
  call('ZREM', P .. 'due:' .. place[1], place[2])
  call('ZREM', P .. 'late:' .. place[1], place[2])
end
if c.schedule then call('ZADD', P .. 'due:' .. c.schedule[1], c.schedule[3], c.schedule[2]) end

for slot, kind in pairs(c.slots or {}) do
  local key, field = index_key(slot)
  local ids = kind ~= 'url' and call('HGET', key, field)
  if not ids then
    call('HSET', key, field, c.id)
  elseif ids == '*' then
    call('SADD', P .. 'index:' .. slot, c.id)
  elseif not string.find(ids, c.id, 1, true) then
    local count = (#ids + 1) / (#c.id + 1)
    if kind == 'domain' and count >= INLINE then
      for id in string.gmatch(ids .. ' ' .. c.id, '%S+') do call('SADD', P .. 'index:' .. slot, id) end
      call('HSET', key, field, '*')
    elseif kind == 'domain' or count < SHARED_SLOT then
      call('HSET', key, field, ids .. ' ' .. c.id)
    end
  end
end

for _, entry in ipairs(c.entries or {}) do
  -- A story that a site puts in two of its feeds is one entry.
  local first = entry.story and call('SET', P .. 'story:' .. entry.story, c.id, 'NX', 'GET', 'PX', SAME_ENTRY_MS)
  if not first or first == c.id then
    if entry.check then
      call('HSET', P .. 'pending', entry.key, entry.text)
      call('ZADD', P .. 'pending:since', now, entry.key)
      add_job('@head', entry.lane, entry.check, now)
    else
      publish(entry.text .. 'null}')
    end
  end
end
return 1
