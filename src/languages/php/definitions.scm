((namespace_definition name: (_) @name) @definition.module (#set! namespace))
(class_declaration name: (_) @name) @definition.class
(trait_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum

(function_definition name: (_) @name) @definition.function
(method_declaration name: (_) @name) @definition.method
(assignment_expression
  left: (variable_name (name) @name)
  right: [(anonymous_function body: (_) @body) (arrow_function body: (_) @body)]) @definition.function

(const_declaration (const_element . (name) @name)) @definition.constant
(enum_case name: (_) @name) @definition.constant
((function_call_expression function: (name) @_callee arguments: (arguments . (argument (_ . (string_content) @name .)))) @definition.constant
  (#eq? @_callee "define"))
(property_declaration (property_element name: (variable_name (name) @name))) @definition.field
((property_promotion_parameter name: (variable_name (name) @name)) @definition.field (#set! sibling))

(attribute_list) @decorator

(namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @import))
(namespace_use_declaration (namespace_name) @import)
(namespace_use_declaration !type (namespace_name) @import.from (namespace_use_group (namespace_use_clause . (_) @import.member))
  (#set! separator "\\"))
(require_expression (_) @import)
(require_once_expression (_) @import)
(include_expression (_) @import)
(include_once_expression (_) @import)
