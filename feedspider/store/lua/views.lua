-- Put before lease.lua. A view is an index of the queues that a run may take from: lanes by the time at which they
-- open, and each lane's queues by rank. It is filled from the log of changed sites, so it can always be built anew.

-- The groups of the seeds that cover a site (nil if none does), and whether one is in the view's own scope.
local function seeds_of(view, site, place)
  local groups, is_in_scope = nil, false
  for _, name in ipairs({site, unpack(place.above or {})}) do
    local mask = call('HGET', P .. 'seeds:' .. name, 'groups')
    if mask then groups = bit.bor(groups or 0, tonumber(mask)) end
    is_in_scope = is_in_scope or (view.scoped and call('SISMEMBER', P .. 'scope:' .. view.id, name) == 1)
  end
  return groups, is_in_scope
end

-- Whether the view takes all of a site's links, and not only those of its groups. Also returns the seeds' groups.
local function takes_all(view, site, place, is_hub)
  local groups, is_in_scope = seeds_of(view, site, place)
  if is_hub then return view.hubs or is_in_scope, groups end
  return view.anywhere or is_in_scope or bit.band(groups or 0, view.mask) ~= 0, groups
end

local function offer(view, site)
  local place, is_hub, link_groups, pages =
    unpack(call('HMGET', P .. 'visit:' .. site, 'place', 'hub_listing', 'link_groups', 'pages'))
  if not place then return end
  place = cjson.decode(place)
  local is_in_group = not is_hub and bit.band(tonumber(link_groups or 0), view.mask) ~= 0
  if not (is_in_group or takes_all(view, site, place, is_hub)) then return end
  if call('EXISTS', P .. 'queue:links ' .. site) == 1 then
    schedule(view.id, fold(place.lane or site), 'links ' .. site, QUEUE_RANKS.links + tonumber(pages or 0))
  end
  for _, queue in ipairs(call('SMEMBERS', P .. 'queues:' .. site)) do
    local kind, _, lane = parts_of(queue)
    schedule(view.id, fold(lane), queue, QUEUE_RANKS[kind])
  end
end

-- Returns whether there is more to catch up with.
local function catch_up(view)
  local cursor = call('HGET', P .. 'cursors', view.id) or 0
  local changed = call('ZRANGEBYSCORE', P .. 'changed', '(' .. cursor, '+inf', 'WITHSCORES', 'LIMIT', 0, 500)
  for i = 1, #changed, 2 do offer(view, changed[i]) end
  if #changed > 0 then call('HSET', P .. 'cursors', view.id, changed[#changed]) end
  return #changed == 1000
end

-- Turn a tier's due feeds into jobs. Each stays in the late set until its poll is recorded.
local function promote(view)
  local due = call('ZRANGEBYSCORE', P .. 'due:' .. view.id, 0, view.due_by or now / 1000, 'WITHSCORES', 'LIMIT', 0, 500)
  for i = 1, #due, 2 do
    local feed, site, lane = string.match(due[i], '^(%S+) (%S+) ?(%S*)$')
    local member = string.format(POLL_MEMBER, cjson.encode(site), feed, cjson.encode(due[i]))
    call('ZREM', P .. 'due:' .. view.id, due[i])
    call('ZADD', P .. 'late:' .. view.id, due[i + 1], due[i])
    add_job({kind = 'duty', owner = view.id, lane = lane == '' and site or lane, member = member,
      rank = math.min(due[i + 1] * 1000, now)})
  end
  return #due == 1000
end
