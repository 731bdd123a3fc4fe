(function_definition name: (_) @name) @definition.function
(class_definition name: (_) @name) @definition.class
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type

(assignment left: (identifier) @name right: (lambda body: (_) @body)) @definition.function
(assignment left: (identifier) @name) @definition.variable
(assignment left: (pattern_list (identifier) @name)) @definition.variable

(decorator) @decorator

(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import)
(import_from_statement module_name: (_) @import.from [(dotted_name) @import.member (wildcard_import) @import.member (aliased_import name: (_) @import.member)]
  (#set! separator "."))
((call function: [(identifier) @_callee (_ attribute: (_) @_callee)]
       arguments: (_ . (_ . (string_start) . (string_content) @import . (string_end))))
  (#any-of? @_callee "import_module" "__import__"))
