((namespace_declaration name: (_) @name) @definition.module (#set! namespace))
(file_scoped_namespace_declaration name: (_) @name) @definition.module

(class_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type

(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(destructor_declaration name: (_) @name) @definition.method
(operator_declaration operator: _ @name) @definition.method
(conversion_operator_declaration type: (_) @name) @definition.method
(indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body) @definition.method
(local_function_statement name: (_) @name) @definition.function

(property_declaration name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @definition.field
(event_declaration name: (_) @name) @definition.field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field
(field_declaration (modifier "const") (variable_declaration (variable_declarator name: (_) @name))) @definition.constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field
(record_declaration (parameter_list (parameter name: (_) @name) @definition.field))
(enum_member_declaration name: (_) @name) @definition.constant

(attribute_list) @decorator

(using_directive (_) @import .)
((using_directive "global" (_) @import.global .) @_using (#match? @_using "^global\\s+using\\s+(global::)?[\\w.]+\\s*;"))
