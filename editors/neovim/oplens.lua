-- oplens for Neovim 0.11 or later. Put this file in ~/.config/nvim/plugin/.
-- A log is MLIR only if it holds the dumps of --mlir-print-ir-after-all.
local function log_type(_, buffer)
  for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, 5000, false) or {}) do
    if vim.startswith(line, '// -----// IR Dump ') then
      return 'mlir'
    end
  end
end
vim.filetype.add({ extension = { tc = 'tc' }, pattern = { ['.*%.log'] = log_type } })

vim.lsp.config('oplens', {
  cmd = { 'oplens', 'lsp' },
  -- The server leaves alone the YAML and Python that define no ops.
  filetypes = { 'mlir', 'yaml', 'python', 'tc' },
  root_markers = { '.oplens.yaml', '.git' },
})
vim.lsp.enable('oplens')

-- Runs the nearest lens at or above the cursor, and shows the result. On a dump's header, that
-- compares the dump with the one before.
vim.api.nvim_create_user_command('OplensEvaluate', function()
  local client = vim.lsp.get_clients({ bufnr = 0, name = 'oplens' })[1]
  if not client then
    return vim.notify('oplens is not attached to this buffer', vim.log.levels.WARN)
  end
  local line = vim.api.nvim_win_get_cursor(0)[1] - 1
  local params = { textDocument = vim.lsp.util.make_text_document_params() }
  client:request('textDocument/codeLens', params, function(_, lenses)
    lenses = lenses or {}
    table.sort(lenses, function(a, b) return a.range.start.line < b.range.start.line end)
    local nearest = lenses[1]
    for _, lens in ipairs(lenses) do
      if lens.range.start.line <= line then
        nearest = lens
      end
    end
    if not nearest then
      return vim.notify('There is nothing to evaluate here', vim.log.levels.WARN)
    end
    client:exec_cmd(nearest.command)
  end)
end, { desc = 'Evaluate the function or op at the cursor' })
