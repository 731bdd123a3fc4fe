((module_definition name: (_) @name) @definition.module (#set! namespace))
(abstract_definition (type_head) @name) @definition.type
(primitive_definition (type_head) @name) @definition.type
(struct_definition (type_head) @name @header) @definition.class
(struct_definition [(identifier) @name (typed_expression . (identifier) @name)] @definition.field)
(function_definition (signature) @name @header) @definition.function
(macro_definition (signature) @name @header) @definition.macro
(assignment . [(call_expression) (where_expression) (typed_expression . (call_expression))] @name @header) @definition.function
(const_statement (assignment . (_) @name)) @definition.constant

(using_statement [(identifier) @import (selected_import . (_) @import)])
(import_statement [(identifier) @import (selected_import . (_) @import)])
((call_expression . (identifier) @_loader (argument_list (string_literal) @import)) (#eq? @_loader "include"))
