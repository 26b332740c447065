// Headless Neovim, set up as docs/editor.md says, drives `mustcov lsp`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { Folder, ROOT, STANDARD } from "./scratch.mjs";

const [, SETUP] = readFileSync(join(ROOT, "docs/editor.md"), "utf8").match(
  /```lua\n(.*?)```/s,
);

const STEPS = `
local function wait_for(what, is_there) assert(vim.wait(60000, is_there), "no " .. what) end
local function codes() return vim.tbl_map(function(it) return it.code end, vim.diagnostic.get(0)) end
local function has_hint(label)
  return function()
    local first = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
    return first ~= nil and first.inlay_hint.label == label
  end
end

vim.cmd.edit("STANDARD.md")
wait_for("verdict", has_hint("manual"))

vim.api.nvim_buf_set_lines(0, 2, 3, true, { "Clay MUST be wedged twice." })
wait_for("diagnostic", function() return vim.deep_equal(codes(), { "changed-clause" }) end)
wait_for("pending hint", has_hint("pending"))

vim.api.nvim_win_set_cursor(0, { 3, 0 })
vim.lsp.buf.code_action({ apply = true, filter = function(it) return vim.startswith(it.title, "Accept this change") end })
wait_for("end of the diagnostic", function() return #codes() == 0 end)
wait_for("renewed verdict", has_hint("manual"))
vim.cmd.write()
`;

test("an edit in Neovim gets a diagnostic, and its code action settles it", () => {
  const files = {
    "STANDARD.md": STANDARD,
    "mustcov.toml": '[[standard]]\npath = "STANDARD.md"\n',
  };
  const folder = new Folder(files, {
    PATH: `${dirname(process.env.MUSTCOV)}:${process.env.PATH}`,
  });
  folder.ok(
    "mustcov set --section Pottery --disposition manual --note 'By eye.'",
  );

  const home = new Folder({ "steps.lua": SETUP + STEPS });
  folder.ok(`"$NVIM_PROGRAM" --clean --headless -l ${home.path}/steps.lua`, {
    HOME: home.path,
  });
  assert.match(folder.ok("mustcov list --disposition manual"), /wedged twice/);
  folder.ok("mustcov check");
});
