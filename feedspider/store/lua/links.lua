-- Put before the scripts that queue links.

local function make_site(site)
  call('HSET', P .. 'site:' .. site.name, 'origin', site.origin, 'lane', site.lane, 'domain', site.domain)
  call('HSET', P .. 'domain:' .. site.domain, site.name, 1)
  touch(site.name)
end

-- Whether the site is on record, or could be put there.
local function admit(site, limits, full)
  local key, domain = P .. 'site:' .. site.name, P .. 'domain:' .. site.domain
  local known = call('HMGET', key, 'origin', 'read', 'alternatives')
  if not known[1] then
    if not site.forced and (full or call('HLEN', domain) >= limits.subdomains) then
      if call('EXISTS', domain) == 1 then call('HSET', domain, '#dropped', 1) end
      return false
    end
    make_site(site)
  elseif not known[2] and known[1] ~= site.origin and not known[3] then
    call('HSET', key, 'alternatives', site.origin)
  end
  return true
end

-- Queue the links that have not been fetched. A link that is there already keeps its best worth and all its groups.
local function add_links(site, limits)
  local full = not site.forced and tonumber(call('HGET', P .. 'meta', 'links') or 0) >= limits.links
  if full then call('HSET', P .. 'meta', 'link_limit', limits.links) end
  if not admit(site, limits, full) or #site.members == 0 then return end
  local key, queue = P .. 'site:' .. site.name, P .. 'q:' .. site.name
  local marks = {}
  for i, member in ipairs(site.members) do marks[i] = mark(path_of(member)) end
  local done = call('SMISMEMBER', P .. 'done:' .. site.name, unpack(marks))
  local before = call('ZMSCORE', queue, unpack(site.members))
  local pairs_, counts, added, groups = {}, {}, 0, 0
  for i, member in ipairs(site.members) do
    local score, old = site.scores[i], tonumber(before[i])
    if done[i] == 0 and full and not old then
      call('HSET', key, 'dropped', 1)
    elseif done[i] == 0 then
      if old then
        score = math.max(score - score % MASKS, old - old % MASKS) + bit.bor(score % MASKS, old % MASKS)
        counts[old % MASKS] = (counts[old % MASKS] or 0) - 1
      else
        added = added + 1
      end
      counts[score % MASKS] = (counts[score % MASKS] or 0) + 1
      if score ~= old then
        pairs_[#pairs_ + 1], pairs_[#pairs_ + 2] = score, member
        groups = bit.bor(groups, score % MASKS)
      end
    end
  end
  if #pairs_ == 0 then return end
  call('ZADD', queue, unpack(pairs_))
  local excess = math.min(call('ZCARD', queue) - limits.kept, added)
  if excess > 0 and not site.forced then
    local worst = call('ZPOPMIN', queue, excess)
    for i = 2, #worst, 2 do counts[worst[i] % MASKS] = (counts[worst[i] % MASKS] or 0) - 1 end
    call('HSET', key, 'dropped', 1)
  end
  for mask, change in pairs(counts) do
    if change ~= 0 then count_link(mask, change) end
  end
  call('HSET', key, 'mask', bit.bor(groups, tonumber(call('HGET', key, 'mask') or 0)))
  touch(site.name)
end

-- Record a seed and queue its address. Sites that it covers and that are already known are offered to the views again.
local function add_seed(seed, limits, scope)
  local site = seed.site
  local key, record = P .. 'site:' .. site.name, P .. 'seed:' .. site.name
  admit(site, limits, false)
  if not seed.inherited and not call('HGET', key, 'read') then  -- the user asks for it, so it is tried at once
    set_fields(key, {origin = site.origin, alternatives = seed.alternatives, ['until'] = '', fails = ''})
    for origin in string.gmatch(site.origin .. ' ' .. seed.alternatives, '%S+') do
      if call('GETRANGE', P .. 'robots:' .. origin, 0, 0) == '!' then call('DEL', P .. 'robots:' .. origin) end
    end
  end
  if seed.hub then
    if tonumber(call('HGET', key, 'hub_due') or 0) > now then return touch(site.name) end
    local round = '#' .. clock[1]
    set_fields(key, {hub = site.members[1] .. round, hub_due = now + 86400000, pages = '', redirects = '', parked = ''})
    site.members[1] = site.members[1] .. round
    return add_links(site, limits)
  end
  call('HSET', record, 'groups', bit.bor(seed.groups, tonumber(call('HGET', record, 'groups') or 0)))
  if seed.organization ~= '' then
    call(seed.inherited and 'HSETNX' or 'HSET', record, (seed.inherited and '>' or '') .. seed.folder, seed.organization)
  end
  if scope ~= '' then call('SADD', P .. 'scope:' .. scope, site.name) end
  add_links(site, limits)
  touch(site.name)
  if seed.covers then
    local ending = '.' .. site.name
    for _, other in ipairs(call('HKEYS', P .. 'domain:' .. site.domain)) do
      if string.sub(other, -#ending) == ending then touch(other) end
    end
  end
end
