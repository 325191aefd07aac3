-- Text that is not ASCII: write n words, hash their code points, count the
-- letters, and turn each word back to front.

local function backwards(word)
  local out = ""
  for letter in word:gmatch(utf8.charpattern) do
    out = letter .. out
  end
  return out
end

local n = tonumber(arg[1])
local words = {}
for word in ("größe déjà ναός привет 東京 ありがとう שלום mañana 🌍 plain żółć"):gmatch("[^ ]+") do
  words[#words + 1] = word
end
local pieces = {}
local seed = 42
for i = 1, n do
  seed = seed * 48271 % 2147483647
  pieces[i] = words[seed % #words + 1]
end
local text = table.concat(pieces, " ") .. " "

local hash = 0
for _, code in utf8.codes(text) do
  hash = (hash * 31 + code) % 1000000007
end

local counts = {}
for letter in text:gmatch(utf8.charpattern) do
  counts[letter] = (counts[letter] or 0) + 1
end

local turned = {}
for word in text:gmatch("[^ ]+") do
  turned[#turned + 1] = backwards(word)
end
local mirrored = table.concat(turned)
print(string.format("%d %d %d %d", utf8.len(text), hash, counts["ö"] or 0, utf8.len(mirrored)))
