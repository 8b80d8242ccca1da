-- Returns `import`, with which gpush's embedded Lua loads its private modules.
require "gpush"

return debug.getregistry()["gpush.import"]
