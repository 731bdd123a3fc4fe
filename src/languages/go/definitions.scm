(function_declaration name: (_) @name) @definition.function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @container)) name: (_) @name) @definition.method
(method_elem name: (_) @name) @definition.method

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.class
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name) @definition.type
(field_declaration name: (field_identifier) @name) @definition.field

(var_spec name: (identifier) @name value: (expression_list . (func_literal body: (_) @body) .)) @definition.function
(var_spec name: (identifier) @name) @definition.variable
(const_spec (identifier) @name) @definition.constant

(import_spec path: (_) @import)
(package_clause (_) @package)
