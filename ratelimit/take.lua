-- Takes a token from each bucket in KEYS, in order. ARGV[1] is the time that
-- one token takes to refill. Times are in microseconds.
--
-- A bucket is stored as the time at which it is full, and expires then. For each,
-- the answer is how long it takes to fill once the token is gone. More than a
-- minute means that there was none to take.
local perToken, minute = tonumber(ARGV[1]), 60e6
local clock = redis.call('TIME')
local now = clock[1] * 1e6 + clock[2]
local answers = {}
for i, key in ipairs(KEYS) do
  local fullIn = math.max((tonumber(redis.call('GET', key)) or 0) - now, 0) + perToken
  if fullIn <= minute then
    redis.call('SET', key, string.format('%d', now + fullIn), 'PX', string.format('%d', math.ceil(fullIn / 1000)))
  end
  answers[i] = fullIn
end
return answers
