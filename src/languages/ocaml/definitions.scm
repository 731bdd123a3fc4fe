(module_binding (module_name) @name) @definition.module
(module_type_definition (module_type_name) @name) @definition.interface
(type_binding name: (_) @name) @definition.type
(constructor_declaration (constructor_name) @name) @definition.constant
(field_declaration (field_name) @name) @definition.field
(class_binding (class_name) @name) @definition.class
(method_definition (method_name) @name) @definition.method
(external . [(value_name) (parenthesized_operator)] @name) @definition.function
(value_specification . [(value_name) (parenthesized_operator)] @name (function_type)? @kind.function) @definition.variable
(let_binding pattern: [(value_name) (parenthesized_operator)] @name . (parameter)) @definition.function
(let_binding pattern: (value_name) @name body: [(fun_expression) (function_expression)]) @definition.function
(let_binding pattern: (value_name) @name) @definition.variable

(open_module module: (_) @import)
