-- An author's few minutes in Neovim. Neovim itself turns every position into bytes.

local function await(what, holds)
  assert(vim.wait(30000, holds, 20), "gave up waiting for " .. what)
end

-- Puts the cursor on the first byte of a word of the first line.
local function point_at(word)
  local column = vim.fn.getline(1):find(word, 1, true) - 1
  vim.api.nvim_win_set_cursor(0, { 1, column })
  return column
end

local function ask(method, more)
  local parameters = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, 30000))
  return assert(answer.result, method .. " has no answer: " .. vim.inspect(answer))
end

local function session()
  vim.cmd("edit " .. vim.fn.fnameescape("o mar é/𠮷 fã.play"))
  local home, line = vim.api.nvim_get_current_buf(), vim.fn.getline(1)

  vim.fn.setline(1, (line:gsub("Tristão", "Trixy")))
  await("the error", function() return #vim.diagnostic.get(0) == 1 end)
  local found, column = vim.diagnostic.get(0)[1], point_at("Trixy")
  assert(found.col == column and found.end_col == column + 5, vim.inspect(found))

  vim.fn.setline(1, (line:gsub("Tristão", "Tri")))
  point_at(" 5")
  local items = vim.tbl_filter(function(item) return item.label == "Tristão" end, ask("completion").items)
  vim.lsp.util.apply_text_edits({ items[1].textEdit }, home, "utf-16")
  assert(vim.fn.getline(1) == line, vim.fn.getline(1))
  await("the error to go", function() return #vim.diagnostic.get(0) == 0 end)

  point_at("Tristão")
  assert(ask("hover").contents.value:find("# The shy one.", 1, true))
  assert(#ask("references", { context = { includeDeclaration = true } }) == 2)
  vim.lsp.buf.definition()
  await("the jump", function() return vim.fn.expand("%:t") == "cast.play" end)
  assert(vim.deep_equal(vim.api.nvim_win_get_cursor(0), { 2, 10 }))

  vim.lsp.buf.rename("海豚")
  await("the new name", function() return vim.fn.getline(2):find("海豚") ~= nil end)

  vim.api.nvim_set_current_buf(home)
  local edits = ask("formatting", { options = { tabSize = 8, insertSpaces = false } })
  vim.lsp.util.apply_text_edits(edits, home, "utf-16")
  vim.cmd("wall")
end

local done, why = xpcall(session, debug.traceback)
vim.fn.writefile(vim.split(done and "done" or why, "\n"), "verdict")
vim.cmd("qall!")
