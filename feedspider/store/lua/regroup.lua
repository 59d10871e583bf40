-- ARGV[3]: JSON, a list of sites as add_links takes them. Adds groups to those of the links that are still queued.
for _, site in ipairs(cjson.decode(ARGV[3])) do
  local members, scores = {}, {}
  for i, member in ipairs(site.members) do
    if call('ZSCORE', P .. 'queue:links ' .. site.name, member) then
      members[#members + 1], scores[#scores + 1] = member, site.scores[i]
    end
  end
  site.members, site.scores = members, scores
  if #members > 0 then add_links(site, {kept = math.huge}) end
end
