; Runs ahead of C's. A method is named by the first part of its selector.

[(class_interface . (identifier) @name) (class_implementation . (identifier) @name)] @definition.class
(protocol_declaration . (identifier) @name) @definition.interface
(method_declaration . (method_type)? . (identifier) @name) @definition.method
(method_definition . (method_type)? . (identifier) @name (compound_statement) @body) @definition.method
(struct_declaration (struct_declarator . (_) @name)) @definition.field
