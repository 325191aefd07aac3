-- The library: sort n scores, rank n players by theirs, and join the names.

local n = tonumber(arg[1])
local players = {}
local seed = 42
for i = 1, n do
  seed = seed * 48271 % 2147483647
  players[i] = { name = "p" .. i - 1, score = seed }
end
local scores = {}
for i, p in ipairs(players) do
  scores[i] = p.score
end
table.sort(scores)
table.sort(players, function(a, b) return a.score > b.score end)
local names = {}
for i, p in ipairs(players) do
  names[i] = p.name
end
print(string.format("%d %s %d", scores[n // 2 + 1], players[1].name, #table.concat(names, ", ")))
