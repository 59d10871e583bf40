-- Put before the scripts that write sites and queue their links.

-- Whether the site is on record, or could be put there. `site` is {name, domain, origin, place, forced}.
local function admit(site, limits, is_full)
  local key, domain = P .. 'visit:' .. site.name, P .. 'domain:' .. site.domain
  local origin = call('HGET', key, 'origin')
  if origin then
    if origin ~= site.origin and call('HEXISTS', key, 'pages_read') == 0 then call('HSETNX', key, 'linked_as', site.origin) end
    return true
  end
  if not site.forced and (is_full or call('HLEN', domain) >= limits.subdomains) then
    if call('EXISTS', domain) == 1 then call('HSET', domain, 'sites dropped', 1) end
    return false
  end
  call('HSET', key, 'origin', site.origin, 'place', site.place)
  call('HSET', domain, site.name, 1)
  touch(site.name)
  return true
end

-- `change` is {set, unset, add}, as states.py works it out.
local function write_state(name, change)
  local key = P .. 'visit:' .. name
  for field, value in pairs(change.set or {}) do call('HSET', key, field, value) end
  for _, field in ipairs(change.unset or {}) do call('HDEL', key, field) end
  if change.set and change.set.stop then call('ZADD', P .. 'leftovers', now, name) end
  for field, amount in pairs(change.add or {}) do call('HINCRBY', key, field, amount) end
end

local function drop_links(name)
  local queue = P .. 'queue:links ' .. name
  local scored, counts = call('ZRANGE', queue, 0, -1, 'WITHSCORES'), {}
  for i = 2, #scored, 2 do counts[scored[i] % MASKS] = (counts[scored[i] % MASKS] or 0) + 1 end
  for mask, count in pairs(counts) do count_link(mask, -count) end
  return call('DEL', queue) == 1
end

local function links_stored()
  return tonumber(call('HGET', P .. 'meta', 'links') or 0)
end

-- From half the limit on, the sites that stopped longest ago lose the links that they have left.
local function make_room(limits)
  for _ = 1, 20 do
    if 2 * links_stored() < limits.links then return true end
    local name = call('ZPOPMIN', P .. 'leftovers')[1]
    if not name then break end
    local key = P .. 'visit:' .. name
    if call('HEXISTS', key, 'stop') == 1 and drop_links(name) then call('HSET', key, 'gave_way', 'true') end
  end
  return false
end

-- A link that is there already keeps its best worth and all its groups.
local function joined(score, old)
  return math.max(score - score % MASKS, old - old % MASKS) + bit.bor(score % MASKS, old % MASKS)
end

-- Queue those of `site.members` that have not been fetched, with `site.scores`. The worst beyond the limit are dropped.
local function add_links(site, limits)
  local is_tight = not site.forced and not make_room(limits)
  local is_full = is_tight and links_stored() >= limits.links
  if is_full then call('HSET', P .. 'meta', 'link_limit', limits.links) end
  if not admit(site, limits, is_full) or not site.members then return end
  local key, queue = P .. 'visit:' .. site.name, P .. 'queue:links ' .. site.name
  local marks = {}
  for i, member in ipairs(site.members) do marks[i] = mark(path_of(member)) end
  local fetched = call('SMISMEMBER', P .. 'done:' .. site.name, unpack(marks))
  local before = call('ZMSCORE', queue, unpack(site.members))
  local written, counts, added, groups = {}, {}, 0, 0
  local function count(score, change) counts[score % MASKS] = (counts[score % MASKS] or 0) + change end
  for i, member in ipairs(site.members) do
    local old = tonumber(before[i])
    local score = old and joined(site.scores[i], old) or site.scores[i]
    if fetched[i] == 0 and is_full and not old then
      call('HSET', key, 'dropped', 'true')
    elseif fetched[i] == 0 and score ~= old then
      if old then count(old, -1) else added = added + 1 end
      count(score, 1)
      written[#written + 1], written[#written + 2] = score, member
      groups = bit.bor(groups, score % MASKS)
    end
  end
  if #written == 0 then return end
  call('ZADD', queue, unpack(written))
  local size = call('ZCARD', queue)
  local excess = is_tight and size - KEPT_WHEN_TIGHT or math.min(size - limits.kept, added)
  if excess > 0 and not site.forced then
    local worst = call('ZPOPMIN', queue, excess)
    for i = 2, #worst, 2 do count(worst[i], -1) end
    call('HSET', key, 'dropped', 'true')
  end
  for mask, change in pairs(counts) do
    if change ~= 0 then count_link(mask, change) end
  end
  call('HSET', key, 'link_groups', bit.bor(groups, tonumber(call('HGET', key, 'link_groups') or 0)))
  touch(site.name)
end
