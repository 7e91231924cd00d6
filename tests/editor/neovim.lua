-- The language server in a real editor: nvim --clean -l tests/editor/neovim.lua, with plangate on the PATH.

local manual = table.concat(vim.fn.readfile("docs/guides/editors.md"), "\n")
assert(load(manual:match("```lua\n(.-)```")))()
vim.cmd("filetype on")

local function expect(what, expected, read)
  vim.wait(30000, function() return vim.deep_equal(read(), expected) end, 10)
  assert(vim.deep_equal(read(), expected), what .. ": got " .. vim.inspect(read()))
  io.write("ok: ", what, "\n")
end

local function faults()
  local describe = function(fault) return { fault.code, fault.lnum + 1, fault.end_col } end
  return vim.tbl_map(describe, vim.diagnostic.get(0))
end

local project = vim.fn.tempname()
local spec = project .. "/.kiro/specs/cards/"
vim.fn.mkdir(spec, "p")
vim.fn.mkdir(project .. "/.git")
vim.env.XDG_CACHE_HOME = project .. "/cache"
local requirements = vim.fn.readfile("docs/examples/shop/.kiro/specs/gift-cards/requirements.md")
vim.fn.writefile(requirements, spec .. "requirements.md")
vim.fn.writefile({ "- [ ] 1. Wrap 🎁🎁 _Requirements: 1.1, 1.2_" }, spec .. "tasks.md")
vim.cmd.edit(spec .. "requirements.md")

local glued = "Gifts are wrapped 🎁🎁.### Requirement 1"
vim.api.nvim_buf_set_lines(0, 4, 5, true, { glued })
expect("an unsaved fault is shown, up to the end of its line", { { "malformed-heading", 5, #glued } }, faults)

vim.api.nvim_win_set_cursor(0, { 5, 0 })
vim.lsp.buf.code_action({ apply = true })
local fixed = { "Gifts are wrapped 🎁🎁.", "", "### Requirement 1" }
expect("the quick fix is applied", fixed, function() return vim.fn.getline(5, 7) end)
expect("the fault is cleared", {}, faults)

vim.cmd("bwipeout!")
vim.cmd.edit(spec .. "tasks.md")
expect("the tasks form the outline", "1 Wrap 🎁🎁 _Requirements: 1.1, 1.2_", function()
  local params = { textDocument = vim.lsp.util.make_text_document_params() }
  return vim.tbl_get(vim.lsp.buf_request_sync(0, "textDocument/documentSymbol", params) or {}, 1, "result", 1, "name")
end)

vim.fn.writefile(vim.list_slice(requirements, 1, #requirements - 1), spec .. "requirements.md")
expect("a change on disk is noticed", { { "unknown-reference", 1, #vim.fn.getline(1) } }, faults)

vim.fn.search("1\\.1", "w")
vim.lsp.buf.definition()
expect("an id leads to its definition", requirements[#requirements - 1], vim.api.nvim_get_current_line)
io.write("6 passed, 0 failed\n")
