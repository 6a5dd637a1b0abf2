-- Gives one token back to the bucket KEYS[1]. ARGV[1] and the stored value are as in take.lua.
local clock = redis.call('TIME')
local now = clock[1] * 1e6 + clock[2]
local fullIn = (tonumber(redis.call('GET', KEYS[1])) or 0) - now - tonumber(ARGV[1])
if fullIn > 0 then
  redis.call('SET', KEYS[1], string.format('%d', now + fullIn), 'PX', string.format('%d', math.ceil(fullIn / 1000)))
else
  redis.call('DEL', KEYS[1])
end
return 0
