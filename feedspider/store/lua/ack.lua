-- ARGV[3]: JSON, an Ack as frontier.py writes it.
-- Stores a job's results and reopens its lane, in one step. The results are stored once, however often and by however
-- many workers the job is acknowledged, and only the holder of the lease's token can open the lane.
local a = cjson.decode(ARGV[3])
local gate, queue = P .. 'gate:' .. a.lane, P .. 'q:' .. a.queue
local holder = call('GET', gate) == a.token
local owner = string.match(a.queue, '^%S+')
local crawling = string.sub(owner, 1, 1) ~= '@'
local site_key, owner_key = P .. 'site:' .. a.site.name, P .. 'site:' .. owner

local function store_results()
  if a.set_aside then return set_aside(a.queue, a.member, a.lane) end
  if not a.keep then
    remove(a.queue, a.member)
  elseif a.wait and a.queue == owner then
    call('HSET', owner_key, 'until', now + a.wait)
  elseif a.wait then
    call('ZADD', queue, 'XX', now + a.wait, a.member)
  end
  for _, new in ipairs(a.jobs or {}) do
    if not new.once or call('SADD', P .. 'done:' .. owner, mark(new.once)) == 1 then
      if new.once and call('HINCRBY', owner_key, 'candidates', 1) > a.limits.candidates then
        call('HSET', owner_key, 'dropped', 1)
      else
        add_job(new.owner, new.lane, new.member, new.wait and now + new.wait or new.rank, new.shelf)
      end
    end
  end
  if not crawling then return end
  for _, text in ipairs(a.done or {}) do call('SADD', P .. 'done:' .. a.site.name, mark(text)) end
  if (a.charge or a.facts or a.tally) and admit(a.site, a.limits, false) then
    set_fields(site_key, a.facts or {})
    for _, name in ipairs(a.tally or {}) do call('HINCRBY', site_key, name, 1) end
    if a.charge then
      call('HINCRBY', site_key, 'pages', 1)
      call('HDEL', site_key, 'parked', 'capped')  -- a run with higher caps has taken it up
      call('HINCRBY', P .. 'domain:' .. a.site.domain, '#pages', 1)
    end
  end
  if a.wait and not a.keep then call('HSET', owner_key, 'until', now + a.wait) end
  set_fields(owner_key, a.owner_facts or {})
  for _, name in ipairs(a.owner_tally or {}) do call('HINCRBY', owner_key, name, 1) end
  if a.park == 'site' then call('HSET', site_key, 'parked', a.cap) end
  if a.park == 'domain' then call('HSET', P .. 'domain:' .. a.site.domain, '#parked', a.cap) end
  for _, site in ipairs(a.links or {}) do add_links(site, a.limits) end
  if a.heir then add_seed(a.heir, a.limits, call('EXISTS', P .. 'scope:' .. a.view) == 1 and a.view or '') end
end

-- A link can be dropped as one of its site's worst while it is being fetched.
local dropped = holder and a.queue == owner and call('SISMEMBER', P .. 'done:' .. owner, mark(path_of(a.member))) == 0
if dropped or call('ZSCORE', queue, a.member) then store_results() end
call('HDEL', P .. 'strikes', mark(a.queue .. a.member))
if a.slow then call('SET', P .. 'slow:' .. a.site.name, 1, 'PX', a.slow) end
if a.hold then
  call('ZREMRANGEBYSCORE', P .. 'holds', 0, now)
  call('ZADD', P .. 'holds', 'GT', now + a.hold, (string.gsub(a.lane, '#%d+$', '')))
end
if holder then
  if a.rest then call('SET', gate, 'rest', 'PX', a.rest) else call('DEL', gate) end
  local waiting = P .. 'view:' .. a.view .. ':' .. a.lane
  if call('EXISTS', queue) == 0 then call('ZREM', waiting, a.queue) end
  if call('EXISTS', waiting) == 1 then
    local opens = a.rest and now + a.rest + 1 or now
    call('ZADD', P .. 'lanes:' .. a.view, opens, a.lane)
    -- While lanes queue for a worker, one that has begun goes first, since its connection is still open.
    -- About one turn in sixteen it goes to the back, so that every lane gets its start.
    if clock[2] % 16 ~= 0 then call('ZADD', P .. 'warm:' .. a.view, opens, a.lane) end
  else
    call('ZREM', P .. 'lanes:' .. a.view, a.lane)
  end
end
