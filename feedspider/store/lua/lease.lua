-- ARGV[3]: JSON {views, count, token, lease_ms, recheck_ms, kept, fair, suspect}.
-- Takes the best job of up to `count` open lanes, and closes each lane to all workers until the job is acknowledged or
-- the lease runs out. A job stays in its queue meanwhile, so a dead worker loses nothing.
-- Returns the milliseconds until a lane next opens (-1: no work is left), then JSON and a feed record for each lease.
local request = cjson.decode(ARGV[3])
local SUSPECT, SET_ASIDE = 2, 4  -- strikes at which a job runs apart from other suspects, and is given up
local budget = 2000  -- steps, so that a call never keeps Redis for long

local function site_facts(view, site)
  local f = call('HMGET', P .. 'site:' .. site, 'pages', 'read', 'redirects', 'fails', 'hub', 'alternatives',
    'origin', 'domain', 'until', 'parked', 'failure')
  local facts = {pages = tonumber(f[1]), read = tonumber(f[2]), redirects = tonumber(f[3]), fails = tonumber(f[4]),
    hub = f[5] or nil, alternatives = f[6] or nil, failure = f[11] or nil}
  if not f[8] then return facts, {} end
  local domain = call('HMGET', P .. 'domain:' .. f[8], '#pages', '#parked')
  local all, seeded = takes_all(view, site, f[8], f[5])
  facts.domain_pages, facts.seeded = tonumber(domain[1]), seeded
  local domain_full = seeded == 0 and not f[5] and tonumber(domain[2] or 0) >= view.max_domain_pages
  return facts, {origin = f[7], all = all, wait = tonumber(f[9]), domain_full = domain_full,
    parked = f[10] and (f[5] or tonumber(f[10]) >= view.max_pages)}
end

-- Each of these returns a lease; or nil and the time to come back; or nil alone if the queue has nothing for the view.

local function next_page(view, site)
  local facts, state = site_facts(view, site)
  if state.domain_full then call('HSET', P .. 'site:' .. site, 'capped', 1) end
  if not state.origin or state.parked or state.domain_full then return end
  local resume = math.max(state.wait or 0, now + call('PTTL', P .. 'slow:' .. site))
  if resume > now then return nil, resume end
  local skipped, size = 0, 1
  while true do
    local best = call('ZREVRANGE', P .. 'q:' .. site, skipped, skipped + size - 1, 'WITHSCORES')
    if #best == 0 then return end
    for i = 1, #best, 2 do
      local path, found_on, tries = string.match(best[i], '^([^\t]*)\t?([^\t]*)\t?(.*)$')
      local url, score = state.origin .. string.match(path, '^[^#]*'), tonumber(best[i + 1])
      local worth = math.floor(score / MASKS)
      if call('SISMEMBER', P .. 'done:' .. site, mark(path)) == 1 then
        remove(site, best[i])
      elseif (state.all or bit.band(score % MASKS, view.mask) ~= 0)
        and allows(view, url, found_on, facts.hub or worth >= START) then
        local worst = call('ZREVRANGE', P .. 'q:' .. site, request.kept - 1, request.kept - 1, 'WITHSCORES')[2]
        facts.floor = worst and math.floor(worst / MASKS) or nil
        return {member = best[i], score = score, facts = facts,
          job = {kind = 'page', url = url, site = site, found_on = found_on, tries = tonumber(tries)}}
      else
        skipped = skipped + 1
      end
    end
    size = 100
  end
end

local function guesses_must_wait(owner)
  for _, name in ipairs(call('HKEYS', P .. 'site:' .. owner)) do
    if string.match(name, '^q:%S+$') then return true end
  end
end

local function is_pointless(job, owner)
  if job.kind == 'head' then return call('HEXISTS', P .. 'pending', job.entry) == 0 end
  if job.guess and call('HEXISTS', P .. 'site:' .. owner, 'offers') == 1 then return true end
  if job.limit and tonumber(call('HGET', P .. 'site:' .. owner, 'miss:' .. (job.family or '')) or 0) >= job.limit then
    call('HSET', P .. 'site:' .. owner, 'dropped', 1)
    return true
  end
end

local function next_job(view, queue)
  local key, owner, skipped = P .. 'q:' .. queue, string.match(queue, '^%S+'), 0
  local crawling = string.sub(owner, 1, 1) ~= '@'
  if string.sub(queue, -2) == ' ?' and guesses_must_wait(owner) then return end
  while true do
    local first = call('ZRANGE', key, skipped, skipped, 'WITHSCORES')
    if #first == 0 then return end
    if tonumber(first[2]) > now then return nil, tonumber(first[2]) end
    local member, job = first[1], cjson.decode(first[1])
    local lease = {member = member, job = job, facts = {pages = 0}}
    if job.kind == 'candidate' then
      lease.known = call('HGET', index_key(job.index)) or nil
      lease.done = crawling and call('SISMEMBER', P .. 'done:' .. job.site, mark(job.url)) == 1
    end
    local slow = call('PTTL', P .. 'slow:' .. job.site)
    if is_pointless(job, owner) or (lease.done and not lease.known and not job.fallback) then
      remove(queue, member)
    elseif job.kind == 'candidate' and not allows(view, job.url, job.found_on or '') then
      skipped = skipped + 1
    elseif slow > 0 and crawling then
      return nil, now + slow
    elseif slow > 0 then  -- the lane's other sites need not wait
      call('ZADD', key, now + slow, member)
    else
      if crawling and job.kind == 'candidate' then lease.facts = site_facts(view, job.site) end
      return lease
    end
  end
end

local function next_in_lane(view, lane)
  local waiting = P .. 'view:' .. view.id .. ':' .. lane
  while budget > 0 do
    budget = budget - 1
    local queue = call('ZRANGEBYSCORE', waiting, TIMED, now, 'LIMIT', 0, 1)[1]
    if queue then
      call('ZADD', waiting, 0, queue)
    else
      local first = call('ZRANGE', waiting, 0, 0, 'WITHSCORES')
      if #first == 0 then return end
      if tonumber(first[2]) > now then return nil, tonumber(first[2]) end
      queue = first[1]
    end
    local is_pages = not string.find(queue, ' ')
    local lease, later = (is_pages and next_page or next_job)(view, queue)
    local strike = lease and mark(queue .. lease.member)
    local strikes = lease and tonumber(call('HGET', P .. 'strikes', strike) or 0)
    if later then
      call('ZADD', waiting, later, queue)
    elseif not lease then
      call('ZREM', waiting, queue)
    elseif strikes >= SET_ASIDE then
      call('HDEL', P .. 'strikes', strike)
      set_aside(queue, lease.member, lane)
    elseif strikes >= SUSPECT and not request.suspect then
      return nil, now + 200
    else
      -- One suspect at a time, or the jobs that share a worker with the culprit would share its fate.
      if strikes >= SUSPECT then request.suspect = false end
      if is_pages then call('ZADD', waiting, 2 + (lease.facts.pages or 0), queue) end
      call('HSET', P .. 'strikes', strike, strikes + 1)
      lease.queue, lease.strikes = queue, strikes
      return lease
    end
  end
  return nil, now
end

-- When to come back to a lane that this view may not use now.
local function closed_until(view, lane)
  local held = tonumber(call('ZSCORE', P .. 'holds', (string.gsub(lane, '#%d+$', ''))) or 0)
  if held > now then
    -- A platform's lanes must not all come back in the same instant.
    return held + (string.find(lane, '#') and mark(lane .. held) % math.ceil((held - now) / 4) or 0)
  end
  local gate, wanted = call('GET', P .. 'gate:' .. lane), tonumber(call('GET', P .. 'wanted:' .. lane) or 9)
  if not gate then
    if wanted < view.rank then return now + request.recheck_ms end
    if wanted < 9 then call('DEL', P .. 'wanted:' .. lane) end
    return
  end
  local left = call('PTTL', P .. 'gate:' .. lane) + 1
  if string.match(gate, '^%S+') == view.id then return now + left end  -- its ack will bring the time forward
  if gate ~= 'rest' then left = math.min(left, request.recheck_ms) end
  if view.rank < 9 and view.rank <= wanted then call('SET', P .. 'wanted:' .. lane, view.rank, 'PX', left + 1000) end
  return now + left
end

local function lease_one(view, number)
  local lanes, warm = P .. 'lanes:' .. view.id, P .. 'warm:' .. view.id
  while budget > 0 do
    budget = budget - 1
    local lane = call('ZRANGEBYSCORE', warm, 0, now, 'LIMIT', 0, 1)[1]
    if lane then call('ZREM', warm, lane) else lane = call('ZRANGEBYSCORE', lanes, 0, now, 'LIMIT', 0, 1)[1] end
    if not lane then return end
    local lease, later = nil, closed_until(view, lane)
    if not later then lease, later = next_in_lane(view, lane) end
    if lease then
      lease.view, lease.lane, lease.token = view.id, lane, view.id .. ' ' .. request.token .. number
      call('SET', P .. 'gate:' .. lane, lease.token, 'PX', request.lease_ms)
      call('ZADD', lanes, now + request.lease_ms, lane)
      return lease
    end
    if later then call('ZADD', lanes, later, lane) else call('ZREM', lanes, lane) end
  end
end

local reply, behind, open = {-1}, false, {}
for i, view in ipairs(request.views) do
  view.narrowed = #view.include + #view.require + #view.exclude > 0
  if string.sub(view.id, 1, 1) ~= '@' then
    behind = catch_up(view) or behind
  elseif view.promote_until ~= 0 then
    behind = promote(view) or behind
  end
  open[i] = view
end
local taken = 0
while taken < request.count and #open > 0 do
  local lease = lease_one(open[1], taken)
  if lease then
    taken = taken + 1
    local feed = lease.known or lease.job.feed
    reply[#reply + 1] = cjson.encode(lease)
    reply[#reply + 1] = feed and call('HGET', P .. 'feeds', feed) or ''
    if request.fair then table.insert(open, table.remove(open, 1)) end
  else
    table.remove(open, 1)
  end
end
for _, view in ipairs(request.views) do
  -- Dropping a job can release a site's guesses.
  if string.sub(view.id, 1, 1) ~= '@' and taken == 0 then behind = catch_up(view) or behind end
  local first = call('ZRANGE', P .. 'lanes:' .. view.id, 0, 0, 'WITHSCORES')[2]
  local wait = behind and 0 or first and math.max(first - now, 0)
  if wait and (reply[1] < 0 or wait < reply[1]) then reply[1] = wait end
end
return reply
