; A block's name is its type and labels together.

((config_file (body (block . (identifier) @name . (string_lit) @name . (block_start) @body) @definition.variable))
  (#match? @definition.variable "^(variable|output)\\b"))
((config_file (body (block . (identifier) @name . (string_lit) @name . (block_start) @body) @definition.module))
  (#match? @definition.module "^module\\b"))
(config_file (body (block . (identifier) @name (string_lit) @name . (block_start) @body) @definition.class))
((block . (identifier) @_type (body (attribute . (identifier) @name) @definition.variable)) (#eq? @_type "locals"))
(config_file (body (attribute . (identifier) @name) @definition.variable))

((block . (identifier) @_type (body (attribute . (identifier) @_key (expression) @import)))
  (#any-of? @_type "module" "terraform") (#eq? @_key "source"))
