(function_declaration name: (_) @name) @definition.function
(test_declaration [(string (string_content) @name) (identifier) @name] (block) @body) @definition.function

(variable_declaration "const" . (identifier) @name [(struct_declaration "{" @body) (union_declaration "{" @body) (opaque_declaration "{" @body)]) @definition.class
(variable_declaration "const" . (identifier) @name [(enum_declaration "{" @body) (error_set_declaration "{" @body)]) @definition.enum

((variable_declaration "const" . (identifier) @name) @definition.constant
  (#match? @definition.constant "^const \\w+ = @import\\(") (#set! ignore))
((block (variable_declaration ["const" "var"] . (identifier) @name) @definition.variable) (#set! ignore))
(variable_declaration "const" . (identifier) @name) @definition.constant
(variable_declaration "var" . (identifier) @name) @definition.variable
(enum_declaration (container_field name: (_) @name) @definition.constant)
(container_field name: (_) @name) @definition.field

((builtin_function (builtin_identifier) @_callee (arguments . (string) @import)) (#eq? @_callee "@import"))
