-- ARGV[3]: JSON, a finished job as acks.py writes it.
-- Stores the job's results and reopens its lane, in one step. The results are stored once, however often and by however
-- many workers the job is acknowledged, and only the holder of the lease's token can open the lane.
local ack = cjson.decode(ARGV[3])
local gate, queue = P .. 'gate:' .. ack.lane, P .. 'queue:' .. ack.queue
local is_holder = call('GET', gate) == ack.token
local kind, owner = parts_of(ack.queue)

local function settle_job()
  if ack.fate == 'done' then
    remove(ack.queue, ack.member)
  elseif ack.wait and kind ~= 'links' then
    call('ZADD', queue, 'XX', now + ack.wait, ack.member)
  end
  if ack.wait and kind == 'links' then call('SET', P .. 'wait:' .. owner, 1, 'PX', ack.wait) end
end

local function add_jobs()
  for _, job in ipairs(ack.jobs or {}) do
    if not job.once then
      add_job(job)
    elseif call('SADD', P .. 'done:' .. owner, mark(job.once)) == 1 then
      if call('HINCRBY', P .. 'visit:' .. owner, 'candidates', 1) <= ack.limits.candidates then
        add_job(job)
      else
        call('HSET', P .. 'visit:' .. owner, 'dropped', 'true')
      end
    end
  end
end

local function write_sites()
  for _, text in ipairs(ack.fetched or {}) do
    call('SADD', P .. 'done:' .. ack.site.name, mark(text))
    if ack.for_this_round then call('SADD', P .. 'round:' .. ack.site.name, mark(text)) end
  end
  if ack.site_change and admit(ack.site, ack.limits, false) then
    write_state(ack.site.name, ack.site_change)
    local pages = ack.site_change.add and ack.site_change.add.pages
    if pages then call('HINCRBY', P .. 'domain:' .. ack.site.domain, 'pages read', pages) end
  end
  if ack.owner_change then write_state(owner, ack.owner_change) end
  if ack.tenant and call('HEXISTS', P .. 'tenants:' .. owner, ack.tenant[1]) == 1 then
    call('HSET', P .. 'tenants:' .. owner, unpack(ack.tenant))
  end
  if ack.streak == 'longer' then call('HINCRBY', P .. 'refusals:' .. owner, ack.family, 1) end
  if ack.streak == 'ended' then call('HDEL', P .. 'refusals:' .. owner, ack.family) end
  for _, site in ipairs(ack.links or {}) do add_links(site, ack.limits) end
end

local function hold(name, length)
  call('ZREMRANGEBYSCORE', P .. 'holds', 0, now)
  call('ZADD', P .. 'holds', 'GT', now + length, name)
end

-- Each 429 that follows a hold takes the next of the rule's steps. Those that were in flight together count once.
local function hold_longer(name, least, rule)
  local key = P .. 'limited:' .. name
  local step = held_until(name) and 0 or rule.steps[math.min(call('INCR', key), #rule.steps)]
  hold(name, math.max(least, step))
  call('PEXPIRE', key, held_until(name) - now + rule.memory)
end

local function slow_down()
  local domain, rule = string.gsub(ack.lane, '#%d+$', ''), ack.rate_limit
  if ack.slow then call('SET', P .. 'slow:' .. ack.site.name, 1, 'PX', ack.slow) end
  if ack.is_served then call('DEL', P .. 'limited:' .. domain, P .. 'limited:' .. (ack.address or domain)) end
  if not rule then return ack.hold and hold(domain, ack.hold) end
  hold_longer(domain, ack.hold, rule)
  if not ack.address then return end
  local limiting = P .. 'limiting:' .. ack.address
  keep_until(limiting, domain, now + rule.window)
  if count_of(limiting) >= rule.domains then hold_longer(ack.address, math.min(ack.hold, rule.steps[#rule.steps]), rule) end
end

local function open_lane()
  if ack.rest then call('SET', gate, 'rest', 'PX', ack.rest) else call('DEL', gate) end
  local waiting = P .. 'view:' .. ack.view .. ':' .. ack.lane
  -- If the site has changed since the lease, the reason to leave its queue may be gone.
  local leaves = ack.fate == 'leave' and tonumber(call('ZSCORE', P .. 'changed', owner)) == ack.version
  if leaves or call('EXISTS', queue) == 0 then call('ZREM', waiting, ack.queue) end
  if call('EXISTS', waiting) == 0 then return call('ZREM', P .. 'lanes:' .. ack.view, ack.lane) end
  local opens = ack.rest and now + ack.rest + 1 or now
  call('ZADD', P .. 'lanes:' .. ack.view, opens, ack.lane)
  -- While lanes queue for a worker, one that has begun goes first, since its connection is still open.
  -- About one turn in sixteen it goes to the back, so that every lane gets its start.
  if clock[2] % 16 ~= 0 then call('ZADD', P .. 'warm:' .. ack.view, opens, ack.lane) end
end

-- A link can be dropped as one of its site's worst while it is being fetched.
local was_dropped = is_holder and kind == 'links'
  and call('SISMEMBER', P .. 'done:' .. owner, mark(path_of(ack.member))) == 0
if ack.fate == 'set aside' then
  set_aside(ack.queue, ack.member)
elseif was_dropped or call('ZSCORE', queue, ack.member) then
  settle_job()
  add_jobs()
  if kind ~= 'duty' then write_sites() end
end
call('HDEL', P .. 'unanswered', mark(ack.queue .. ack.member))
slow_down()
if ack.address then free_slot(ack.address, ack.token, ack.rest, ack.address_limits) end
if is_holder then open_lane() end
