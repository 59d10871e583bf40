-- ARGV[3]: JSON, a list of jobs as add_job takes them. Queues them. Safe to repeat.
for _, job in ipairs(cjson.decode(ARGV[3])) do add_job(job) end
