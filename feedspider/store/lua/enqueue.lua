-- ARGV[3]: JSON [{owner, lane, member, rank}]. Queues jobs that belong to no site's crawl. Safe to repeat.
for _, new in ipairs(cjson.decode(ARGV[3])) do
  add_job(new.owner, new.lane, new.member, new.rank)
end
