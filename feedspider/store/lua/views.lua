-- Put before lease.lua. A view is an index of the queues that a run may take from: lanes by the time at which they
-- open, and each lane's queues by rank. It is filled from the log of changed sites, so it can always be built anew.
local START = 1000  -- scoring.START
local GUESS_RANK = 12  -- guesses wait until about this many pages have had their chance to name a feed

-- The groups of the seeds that cover a site, and whether one of them is in the view's own scope.
local function seeds_of(view, site, domain)
  local groups, scoped = 0, false
  while site do
    groups = bit.bor(groups, tonumber(call('HGET', P .. 'seed:' .. site, 'groups') or 0))
    scoped = scoped or (view.scoped and call('SISMEMBER', P .. 'scope:' .. view.id, site) == 1)
    site = string.match(site, '^[^:]*') ~= domain and string.match(site, '^[^.]*%.(.*)$')
  end
  return groups, scoped
end

-- Whether the view takes all of a site's links, and not only those of its groups.
local function takes_all(view, site, domain, hub)
  local groups, scoped = seeds_of(view, site, domain)
  if hub then return view.hubs or scoped, groups end
  return view.anywhere or scoped or bit.band(groups, view.mask) ~= 0, groups
end

local function offer(view, site)
  local flat, facts, queues = call('HGETALL', P .. 'site:' .. site), {}, {}
  for i = 1, #flat, 2 do
    if string.sub(flat[i], 1, 2) == 'q:' then queues[#queues + 1] = string.sub(flat[i], 3) end
    facts[flat[i]] = flat[i + 1]
  end
  if not facts.lane then return end
  local in_group = not facts.hub and bit.band(tonumber(facts.mask or 0), view.mask) ~= 0
  if not (in_group or takes_all(view, site, facts.domain, facts.hub)) then return end
  if call('EXISTS', P .. 'q:' .. site) == 1 then
    schedule(view.id, fold(facts.lane), site, 1 + tonumber(facts.pages or 0))
  end
  for _, tail in ipairs(queues) do
    schedule(view.id, fold(string.match(tail, '^%S+')), site .. ' ' .. tail, string.find(tail, ' ') and GUESS_RANK or 0)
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
  local tier = string.sub(view.id, 2)
  local limit = view.promote_until < 0 and now / 1000 or view.promote_until
  local due = call('ZRANGEBYSCORE', P .. 'due:' .. tier, 0, limit, 'WITHSCORES', 'LIMIT', 0, 500)
  for i = 1, #due, 2 do
    local feed, site, lane = string.match(due[i], '^(%S+) (%S+) ?(%S*)$')
    if lane == '' then lane = site end
    local member = '{"kind":"poll","feed":"' .. feed .. '","site":' .. cjson.encode(site)
      .. ',"slot":' .. cjson.encode(due[i]) .. '}'
    call('ZREM', P .. 'due:' .. tier, due[i])
    call('ZADD', P .. 'late:' .. tier, due[i + 1], due[i])
    add_job(view.id, lane, member, math.min(due[i + 1] * 1000, now))
  end
  return #due == 1000
end

local function has_any(text, terms)
  for _, term in ipairs(terms) do
    if string.find(text, term, 1, true) then return true end
  end
  return false
end

local function meets_terms(view, url)
  for _, term in ipairs(view.require) do
    if not string.find(url, term, 1, true) then return false end
  end
  return #view.include == 0 or has_any(url, view.include)
end

-- What a matching page offers as its feeds matches too. An exempt address need only escape `exclude`.
local function allows(view, url, found_on, exempt)
  if not view.narrowed then return true end
  url = string.lower(url)
  if has_any(url, view.exclude) then return false end
  return exempt or meets_terms(view, url) or (found_on ~= '' and meets_terms(view, string.lower(found_on)))
end
