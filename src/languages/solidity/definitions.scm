[(contract_declaration name: (_) @name) (library_declaration name: (_) @name) (struct_declaration name: (_) @name)] @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_value) @name @definition.constant
[(function_definition name: (_) @name) (modifier_definition name: (_) @name) (constructor_definition "constructor" @name)] @definition.function
[(event_definition name: (_) @name) (error_declaration name: (_) @name) (user_defined_type_definition name: (_) @name)] @definition.type
[(state_variable_declaration name: (_) @name) (struct_member name: (_) @name)] @definition.field
(constant_variable_declaration name: (_) @name) @definition.constant

(import_directive source: (_) @import)
