; For TypeScript and TSX. Runs ahead of ecmascript.scm.

(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(type_alias_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.enum
(internal_module name: (_) @name) @definition.module
((module name: (string) @name) @definition.module (#set! namespace))
(module name: (_) @name) @definition.module

(function_signature name: (_) @name) @definition.function
(method_signature name: (_) @name) @definition.method
(abstract_method_signature name: (_) @name) @definition.method

(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]? @value @kind.method) @definition.field
(interface_body (property_signature name: (_) @name) @definition.field)
(type_alias_declaration value: (object_type (property_signature name: (_) @name) @definition.field))
(enum_body name: (_) @name @definition.constant)
(enum_assignment name: (_) @name) @definition.constant
(ambient_declaration (_ (variable_declarator name: (identifier) @name) @definition.variable))

(import_require_clause source: (_) @import)
