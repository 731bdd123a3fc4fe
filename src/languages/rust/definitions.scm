(function_item name: (_) @name) @definition.function
(function_signature_item name: (_) @name) @definition.function
(macro_definition name: (_) @name) @definition.macro

(struct_item name: (_) @name) @definition.class
(union_item name: (_) @name) @definition.class
(enum_item name: (_) @name) @definition.enum
(trait_item name: (_) @name) @definition.interface
(type_item name: (_) @name) @definition.type
(associated_type name: (_) @name) @definition.type
(mod_item name: (_) @name) @definition.module
(impl_item type: (_) @name) @scope

(const_item name: (_) @name) @definition.constant
(static_item name: (_) @name) @definition.variable
(enum_variant name: (_) @name) @definition.constant
(field_declaration name: (_) @name) @definition.field

(attribute_item) @decorator

(use_declaration argument: (_) @import)
(extern_crate_declaration name: (_) @import)
