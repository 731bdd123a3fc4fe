(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(module_declaration name: (_) @name) @definition.module

(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(compact_constructor_declaration name: (_) @name) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method

(enum_constant name: (_) @name) @definition.constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @definition.constant
(field_declaration declarator: (variable_declarator name: (_) @name)) @definition.variable
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @definition.field))

[(annotation) (marker_annotation)] @decorator

(import_declaration) @import
(package_declaration [(identifier) (scoped_identifier)] @package)
