-- ARGV[3]: JSON {views, count, token, lease_ms, recheck_ms, kept, in_turn, takes_suspect, limits}.
-- Takes the best job of up to `count` open lanes, and closes each lane to all workers until the job is acknowledged or
-- the lease runs out. A job stays in its queue meanwhile, so a dead worker loses nothing. If the lane's address is
-- known, the lease needs a slot there too.
-- Returns the milliseconds until a lane next opens (-1: no work is left), then four values for each lease: JSON, the
-- states of its site and of its owner, and a feed's record.
local request = cjson.decode(ARGV[3])
local budget = 2000  -- steps, so that a call never keeps Redis for long

-- The queue whose turn it is; or nil and the time to come back.
local function next_queue(waiting)
  local queue = call('ZRANGEBYSCORE', waiting, TIMED, now, 'LIMIT', 0, 1)[1]
  if queue then
    call('ZADD', waiting, 0, queue)
    return queue
  end
  local first, rank = unpack(call('ZRANGE', waiting, 0, 0, 'WITHSCORES'))
  if first and tonumber(rank) > now then return nil, tonumber(rank) end
  return first
end

local function next_in_lane(view, lane)
  local waiting = P .. 'view:' .. view.id .. ':' .. lane
  while budget > 0 do
    budget = budget - 1
    local queue, later = next_queue(waiting)
    if not queue then return nil, later end
    local kind, owner = parts_of(queue)
    local lease
    if kind == 'links' then
      lease, later = next_link(view, queue, owner, request.kept)
    else
      lease, later = next_job(view, queue, kind, owner)
    end
    local job = lease and mark(queue .. lease.member)
    local unanswered = lease and tonumber(call('HGET', P .. 'unanswered', job) or 0)
    if later then
      call('ZADD', waiting, later, queue)
    elseif not lease then
      call('ZREM', waiting, queue)
    elseif unanswered >= SET_ASIDE_AT then
      call('HDEL', P .. 'unanswered', job)
      set_aside(queue, lease.member)
    elseif unanswered >= SUSPECT_AT and not request.takes_suspect then
      return nil, now + 200
    else
      -- One suspect at a time, or the jobs that share a worker with the culprit would share its fate.
      if unanswered >= SUSPECT_AT then request.takes_suspect = false end
      if kind == 'links' then call('ZADD', waiting, QUEUE_RANKS.links + lease.pages + 1, queue) end
      call('HSET', P .. 'unanswered', job, unanswered + 1)
      lease.queue, lease.unanswered = queue, unanswered
      lease.version = kind ~= 'duty' and tonumber(call('ZSCORE', P .. 'changed', owner)) or nil
      return lease
    end
  end
  return nil, now
end

-- When to come back to a lane that this view may not use now.
local function closed_until(view, lane)
  local held = held_until((string.gsub(lane, '#%d+$', '')))
  if held then
    -- A platform's lanes must not all come back in the same instant.
    return held + (string.find(lane, '#') and mark(lane .. held) % math.ceil((held - now) / 4) or 0)
  end
  local gate, wanted = call('GET', P .. 'gate:' .. lane), tonumber(call('GET', P .. 'wanted:' .. lane) or CRAWL_RANK)
  if not gate then
    if wanted < view.rank then return now + request.recheck_ms end
    if wanted < CRAWL_RANK then call('DEL', P .. 'wanted:' .. lane) end
    return
  end
  local left = call('PTTL', P .. 'gate:' .. lane) + 1
  if string.match(gate, '^%S+') == view.id then return now + left end  -- its ack will bring the time forward
  if gate ~= 'rest' then left = math.min(left, request.recheck_ms) end
  if view.rank < CRAWL_RANK and view.rank <= wanted then call('SET', P .. 'wanted:' .. lane, view.rank, 'PX', left + 1000) end
  return now + left
end

-- When to come back to a lane whose address has no room. An ack there may bring the time forward.
local function crowded_until(view, lane, address)
  local held = held_until(address)
  if held then return held end
  local line, waiter, wanted = P .. 'line:' .. address, view.id .. ' ' .. lane, P .. 'wanted-at:' .. address
  local is_duty = view.rank < CRAWL_RANK
  if has_room(address, request.limits, is_duty and 0 or call('EXISTS', wanted)) then
    call('ZREM', line, waiter)
    return
  end
  local rested = call('ZRANGEBYSCORE', P .. 'resting:' .. address, now + 1, '+inf', 'WITHSCORES', 'LIMIT', 0, 1)[2]
  -- The longer the line, the less often its lanes look for themselves.
  local wait = (rested and rested - now or request.recheck_ms) + math.min(10 * call('ZCARD', line), 30000)
  call('ZADD', line, 'NX', view.rank * 10 * TIMED + now, waiter)
  call('PEXPIRE', line, wait + 30000)
  if is_duty then call('SET', wanted, 1, 'PX', wait + 1000) end
  return now + wait
end

local function lease_one(view, number)
  local lanes, warm = P .. 'lanes:' .. view.id, P .. 'warm:' .. view.id
  while budget > 0 do
    budget = budget - 1
    local lane = call('ZRANGEBYSCORE', warm, 0, now, 'LIMIT', 0, 1)[1]
    if lane then call('ZREM', warm, lane) else lane = call('ZRANGEBYSCORE', lanes, 0, now, 'LIMIT', 0, 1)[1] end
    if not lane then return end
    local lease, later = nil, closed_until(view, lane)
    local address = not later and call('GET', P .. 'address:' .. lane)
    if address then later = crowded_until(view, lane, address) end
    if not later then lease, later = next_in_lane(view, lane) end
    if lease then
      lease.view, lease.lane, lease.token = view.id, lane, view.id .. ' ' .. request.token .. number
      call('SET', P .. 'gate:' .. lane, lease.token, 'PX', request.lease_ms)
      call('ZADD', lanes, now + request.lease_ms, lane)
      if address then
        lease.address = address
        take_slot(address, lease.token, request.lease_ms)
      end
      return lease
    end
    if later then call('ZADD', lanes, later, lane) else call('ZREM', lanes, lane) end
  end
end

local reply, is_behind, open, taken = {-1}, false, {}, 0

local function add_to_reply(lease)
  local site, owner = lease.site_state or '{}', lease.owner_state or ''
  local record = lease.feed and call('HGET', P .. 'records', lease.feed) or ''
  lease.site_state, lease.owner_state = nil, nil
  for _, value in ipairs({cjson.encode(lease), site, owner, record}) do reply[#reply + 1] = value end
end

for i, view in ipairs(request.views) do
  if view.is_crawl then is_behind = catch_up(view) or is_behind end
  if view.is_tier then is_behind = promote(view) or is_behind end
  open[i] = view
end
while taken < request.count and #open > 0 do
  local lease = lease_one(open[1], taken)
  if lease then
    taken = taken + 1
    add_to_reply(lease)
    if request.in_turn then table.insert(open, table.remove(open, 1)) end
  else
    table.remove(open, 1)
  end
end
for _, view in ipairs(request.views) do
  -- Setting a job aside can release others.
  if view.is_crawl and taken == 0 then is_behind = catch_up(view) or is_behind end
  local first = call('ZRANGE', P .. 'lanes:' .. view.id, 0, 0, 'WITHSCORES')[2]
  local wait = is_behind and 0 or first and math.max(first - now, 0)
  if wait and (reply[1] < 0 or wait < reply[1]) then reply[1] = wait end
end
return reply
