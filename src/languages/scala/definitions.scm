(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.class
(trait_definition name: (_) @name) @definition.interface
(enum_definition name: (_) @name) @definition.enum
(package_object name: (_) @name) @definition.module
(type_definition name: (_) @name) @definition.type

(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @definition.function

(given_definition name: (_) @name) @definition.variable
(compilation_unit [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @definition.variable)
(template_body [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @definition.variable)
(val_declaration name: (_) @name) @definition.variable
(var_declaration name: (_) @name) @definition.variable
(class_definition "case" class_parameters: (class_parameters (class_parameter name: (_) @name) @definition.field))
(class_parameter ["val" "var"] name: (_) @name) @definition.field
(simple_enum_case name: (_) @name) @definition.constant
(full_enum_case name: (_) @name) @definition.class

(annotation) @decorator

(import_declaration) @import
(package_clause name: (_) @package)
