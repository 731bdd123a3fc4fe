(class_declaration declaration_kind: "extension" name: (_) @name) @scope
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration name: (type_identifier) @name) @definition.class
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type

; Captured whole, since the grammar calls the return type a `name` too
[(function_declaration) (protocol_function_declaration)] @name @definition.function
(init_declaration "init" @name) @definition.method
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name (computed_property)? @body) @definition.method
(macro_declaration (simple_identifier) @name) @definition.macro

((statements (property_declaration (pattern (simple_identifier) @name)) @definition.variable) (#set! ignore))
(property_declaration (pattern (simple_identifier) @name) (computed_property)? @body) @definition.variable
(protocol_property_declaration (pattern (simple_identifier) @name)) @definition.field
(enum_entry name: (simple_identifier) @name) @definition.constant

(attribute) @decorator

(import_declaration (identifier) @import)
