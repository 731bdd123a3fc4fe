(class_definition name: (_) @name) @definition.class
(mixin_application_class . (identifier) @name) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.class
(extension_declaration name: (_) @name) @definition.class
(extension_declaration !name class: (type_identifier) @name) @scope
(extension_type_declaration name: (_) @name) @definition.class
(enum_declaration name: (_) @name) @definition.enum
(type_alias "typedef" . (type_identifier) @name "=") @definition.type
(type_alias (type_identifier) @name . (type_parameters)? . (formal_parameter_list)) @definition.type

; In this grammar a body is the next sibling of its signature. The signature is captured whole to find its name.
((method_signature . (_) @name) @definition.method . (function_body) @body)
(program [(function_signature) (getter_signature) (setter_signature)] @name @definition.function . (function_body)? @body)
(lambda_expression parameters: (function_signature) @name) @definition.function
(declaration
  [(function_signature) (getter_signature) (setter_signature) (operator_signature) (constructor_signature)
   (constant_constructor_signature) (factory_constructor_signature) (redirecting_factory_constructor_signature)] @name) @definition.method

(declaration (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)])) @definition.field
(static_final_declaration . (identifier) @name) @definition.constant
(program (initialized_identifier_list (initialized_identifier . (identifier) @name) @definition.variable))
(enum_constant name: (_) @name) @definition.constant

(annotation) @decorator

(uri) @import
