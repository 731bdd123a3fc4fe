; Runs ahead of c.scm.

((namespace_definition name: (_) @name) @definition.module (#set! namespace))
(class_specifier name: (_) @name body: (_)) @definition.class
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.interface
((friend_declaration (function_definition declarator: (_) @name) @definition.function) (#set! sibling))
; A macro that takes a block, such as a loop
((compound_statement (function_definition !type declarator: (_) @name) @definition.function) (#set! ignore))
((friend_declaration (declaration declarator: (_) @name) @definition.variable) (#set! ignore))

(template_declaration "template" @decorator parameters: (_) @decorator)
