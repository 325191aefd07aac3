-- Text taken apart and put together: n lines of a server's log are written,
-- split and added up by page.

local function line_for(seed)
  local status = seed % 13 == 0 and 500 or 200
  return string.format("GET /page/%d %d %d", seed // 32 % 400, status, seed // 8 % 9000)
end

local function count_line(pages, line)
  local path, status, size = line:match("^%S+ (%S+) (%d+) (%d+)$")
  local page = pages[path]
  if not page then
    page = { hits = 0, bytes = 0, errors = 0 }
    pages[path] = page
  end
  page.hits = page.hits + 1
  page.bytes = page.bytes + tonumber(size)
  if tonumber(status) >= 500 then
    page.errors = page.errors + 1
  end
end

local n = tonumber(arg[1])
local pages = {}
local seed = 99
for _ = 1, n do
  seed = seed * 48271 % 2147483647
  count_line(pages, line_for(seed))
end
local count, bytes, errors, most = 0, 0, 0, 0
for _, page in pairs(pages) do
  count = count + 1
  bytes = bytes + page.bytes
  errors = errors + page.errors
  most = math.max(most, page.hits)
end
print(string.format("%d %d %d %d", count, bytes, errors, most))
