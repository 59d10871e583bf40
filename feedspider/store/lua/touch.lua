-- ARGV[3] and on: sites. Offers each to the views again.
for i = 3, #ARGV do touch(ARGV[i]) end
