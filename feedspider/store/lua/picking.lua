-- Put before lease.lua. Picks the next member of one queue, with all that its decision will need.
-- next_link and next_job return a lease; or nil and the time to come back; or nil alone if there is nothing to take.

-- Each value of a site's hash is JSON, so the whole is an object. It is also returned as a table.
local function state_of(site)
  local flat, pieces, fields = call('HGETALL', P .. 'visit:' .. site), {}, {}
  for i = 1, #flat, 2 do
    pieces[#pieces + 1] = '"' .. flat[i] .. '":' .. flat[i + 1]
    fields[flat[i]] = flat[i + 1]
  end
  return '{' .. table.concat(pieces, ',') .. '}', fields
end

-- Also returns whether the view takes all of the site's links.
local function site_lease(view, site)
  local state, fields = state_of(site)
  local lease = {site_state = state, pages = tonumber(fields.pages or 0)}
  if not fields.place then return lease end
  local place, all = cjson.decode(fields.place), nil
  all, lease.seed_mask = takes_all(view, site, place, fields.hub_listing)
  lease.domain_pages = tonumber(call('HGET', P .. 'domain:' .. (place.domain or site), 'pages read') or 0)
  return lease, all
end

local function is_passed_over(view, queue, member, score)
  return view.has_terms and call('HGET', P .. 'passed:' .. view.id .. ':' .. queue, member) == score
end

local function next_link(view, queue, site, kept)
  local pause = math.max(call('PTTL', P .. 'wait:' .. site), call('PTTL', P .. 'slow:' .. site))
  if pause > 0 then return nil, now + pause end
  local key, skipped, size = P .. 'queue:' .. queue, 0, 1
  local lease, all = site_lease(view, site)
  while true do
    local best = call('ZREVRANGE', key, skipped, skipped + size - 1, 'WITHSCORES')
    if #best == 0 then return end
    for i = 1, #best, 2 do
      local member, score = best[i], best[i + 1]
      if call('SISMEMBER', P .. 'done:' .. site, mark(path_of(member))) == 1 then
        remove(queue, member)
      elseif (all or bit.band(score % MASKS, view.mask) ~= 0) and not is_passed_over(view, queue, member, score) then
        lease.member, lease.score = member, tonumber(score)
        lease.least_score = tonumber(call('ZREVRANGE', key, kept - 1, kept - 1, 'WITHSCORES')[2])
        return lease
      else
        skipped = skipped + 1
      end
    end
    size = 100
  end
end

local function has_plain_jobs(site)
  for _, queue in ipairs(call('SMEMBERS', P .. 'queues:' .. site)) do
    if parts_of(queue) == 'jobs' then return true end
  end
  return false
end

local function job_lease(view, kind, owner, queued)
  local job, lease = queued.job, {}
  if kind ~= 'duty' then
    lease = site_lease(view, queued.site)
    lease.owner_state = queued.site ~= owner and state_of(owner) or nil
    lease.owner_is_busy = kind == 'guesses' and has_plain_jobs(owner)
    lease.refusals = job.family and tonumber(call('HGET', P .. 'refusals:' .. owner, job.family)) or nil
    lease.is_settled = queued.slot and call('SISMEMBER', P .. 'done:' .. queued.site, mark(job.url)) == 1
  elseif job.story then
    lease.is_settled = call('EXISTS', P .. 'pending:' .. job.story) == 0
  end
  lease.feed = queued.slot and call('HGET', index_key(queued.slot)) or job.feed
  return lease
end

local function next_job(view, queue, kind, owner)
  local key, skipped = P .. 'queue:' .. queue, 0
  while true do
    local member, score = unpack(call('ZRANGE', key, skipped, skipped, 'WITHSCORES'))
    if not member then return end
    if tonumber(score) > now then return nil, tonumber(score) end
    local queued = cjson.decode(member)
    local slow = call('PTTL', P .. 'slow:' .. queued.site)
    if is_passed_over(view, queue, member, score) then
      skipped = skipped + 1
    elseif slow > 0 and kind ~= 'duty' then
      return nil, now + slow
    elseif slow > 0 then  -- the lane's other sites need not wait
      call('ZADD', key, now + slow, member)
    else
      local lease = job_lease(view, kind, owner, queued)
      lease.member = member
      return lease
    end
  end
end
