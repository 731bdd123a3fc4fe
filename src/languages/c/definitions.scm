; Shared by C and C++. A declarator is captured whole: only taking it apart tells a function from a variable.

(function_definition declarator: (_) @name) @definition.function
; A macro that makes a function, as in `TEST(name) { ... }`
((compound_statement (function_definition type: (type_identifier) @name declarator: (parenthesized_declarator)) @definition.function) (#set! ignore))
(function_definition type: (type_identifier) @name declarator: (parenthesized_declarator)) @definition.function
(declaration declarator: (_) @name) @definition.variable
(field_declaration declarator: (_) @name) @definition.field

(struct_specifier name: (_) @name body: (_)) @definition.class
(union_specifier name: (_) @name body: (_)) @definition.class
(enum_specifier name: (_) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.constant

; A typedef holds the members only of a type that has no name of its own
(type_definition type: (enum_specifier !name body: (_) @body) . declarator: (_) @name) @definition.enum
(type_definition type: (_ !name body: (_) @body) . declarator: (_) @name) @definition.class
((type_definition type: (_ body: (_)? @body) declarator: (_) @name) @definition.type (#set! leaf))
((type_definition declarator: (_) @name) @definition.type (#set! leaf))

(preproc_def name: (_) @name) @definition.macro
(preproc_function_def name: (_) @name value: (_)? @body) @definition.macro

(preproc_include path: (_) @import)
