-- Tables with lists, in a table with string keys: n short documents are split into
-- words, and each word keeps its count and the documents that hold it.

local function seen_in(entry, document)
  entry.count = entry.count + 1
  if entry.latest ~= document then
    entry.latest = document
    entry.documents[#entry.documents + 1] = document
  end
end

local function add_document(index, document, text)
  for word in text:gmatch("[^ ]+") do
    local entry = index[word]
    if not entry then
      entry = { count = 0, latest = -1, documents = {} }
      index[word] = entry
    end
    seen_in(entry, document)
  end
end

local n = tonumber(arg[1])
local index = {}
local seed = 11
for document = 0, n - 1 do
  local parts = { "the" }
  for _ = 1, 12 do
    seed = seed * 48271 % 2147483647
    parts[#parts + 1] = "w" .. seed % 3000 % (seed // 4096 % 3000 + 1)
  end
  add_document(index, document, table.concat(parts, " "))
end
local words, uses_in_all, check_sum = 0, 0, 0
for _, entry in pairs(index) do
  words = words + 1
  uses_in_all = uses_in_all + entry.count
  for _, document in ipairs(entry.documents) do
    check_sum = check_sum + document
  end
end
print(string.format("%d %d %d", words, uses_in_all, check_sum))
