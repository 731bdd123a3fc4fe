; Shared by JavaScript, TypeScript and TSX.
; Each named node with children costs milliseconds to compile in these grammars, hence merged patterns and wildcards.

(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(class_declaration name: (_) @name) @definition.class
(method_definition name: (_) @name) @definition.method

; Functions and classes that take their name from what they are assigned to
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function) (class) @kind.class] @value) @definition.function
(assignment_expression
  left: [(identifier) (member_expression)] @name
  right: [(arrow_function) (function_expression) (generator_function) (class) @kind.class] @value) @definition.function
(pair key: [(property_identifier) (string)] @name value: [(arrow_function) (function_expression) (generator_function)] @value) @definition.method
(export_statement "default" @name value: [(arrow_function) (function_expression) (class) @kind.class] @value) @definition.function
(function_expression name: (_) @name) @definition.function
(class name: (_) @name) @definition.class

(export_statement declaration: (_ kind: "const"? @kind.constant (_ name: (identifier) @name @export) @definition.variable))
; As in `export const { auth, signIn } = setUp()`
(export_statement declaration: (_ kind: "const"? @kind.constant (_ name: [
  (object_pattern [(shorthand_property_identifier_pattern) @name @export (_ value: (identifier) @name @export)])
  (array_pattern (identifier) @name @export)]) @definition.variable))
; What `require` returns is imported, not defined
((program (_ kind: "const"? @kind.constant (variable_declarator name: (identifier) @name) @definition.variable))
  (#not-match? @definition.variable "^[\\w$]+\\s*=\\s*require\\("))
((program (_ (_ left: (member_expression) @name "=") @definition.variable)) (#match? @name "^(module\\.)?exports\\.[^.]+$"))

(decorator) @decorator

(export_specifier name: (_) @export)
(export_statement value: (identifier) @export)
((program (_ (_ left: (member_expression) @_target "="
                right: [(identifier) @export (_ [(shorthand_property_identifier) @export (_ value: (identifier) @export)])])))
  (#match? @_target "^(module\\.)?exports\\b"))

(import_statement source: (_) @import)
(export_statement source: (_) @import)
((call_expression function: [(import) (identifier)] @_callee arguments: (_ . (string) @import)) (#any-of? @_callee "import" "require"))
((new_expression constructor: (_) @_class arguments: (_ . (string) @import))
  (#any-of? @_class "URL" "Worker" "SharedWorker") (#match? @import "^.\\.\\.?/.*\\.[cm]?[jt]sx?.$"))
((call_expression function: (_ object: (meta_property)) @_glob arguments: (_ . [(string) @import (array (string) @import)]))
  (#match? @_glob "\\.glob$"))
