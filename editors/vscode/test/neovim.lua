-- Prints what Neovim gets from the shipped set-up: test.lua SET-UP FILE
local shown
vim.lsp.handlers['window/showMessage'] = function(_, params)
  shown = params.message
end
dofile(arg[1])
vim.cmd.edit(arg[2])

assert(vim.wait(1120000, function() return #vim.diagnostic.get(0) > 0 end), 'no diagnostics came')
io.write(vim.diagnostic.get(0)[1].code, '\n')

vim.cmd.OplensEvaluate()
assert(vim.wait(20000, function() return shown ~= nil end), 'no result came')
io.write(shown, '\n')
