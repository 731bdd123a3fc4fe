; Shared by JavaScript, TypeScript and TSX.

(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(class_declaration name: (_) @name) @definition.class
(method_definition name: (_) @name) @definition.method

; Functions and classes that take their name from what they are assigned to
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @definition.function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
((assignment_expression left: (member_expression) @_target right: (function_expression name: (_) @name body: (_) @body)) @definition.function
  (#eq? @_target "module.exports"))
((assignment_expression left: (member_expression) @_target right: (class name: (_) @name body: (_) @body)) @definition.class
  (#eq? @_target "module.exports"))
(assignment_expression
  left: (member_expression) @name
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @definition.function
(assignment_expression
  left: (identifier) @name
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]) @definition.function
(assignment_expression left: [(identifier) (member_expression)] @name right: (class body: (_) @body)) @definition.class
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @definition.method
(export_statement "default" @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function
(export_statement "default" @name value: (class body: (_) @body)) @definition.class
(arguments (function_expression name: (_) @name) @definition.function)
(return_statement (function_expression name: (_) @name) @definition.function)
(parenthesized_expression (function_expression name: (_) @name) @definition.function)
(arrow_function body: (function_expression name: (_) @name) @definition.function)
(assignment_expression left: [(identifier) (subscript_expression)] right: (function_expression name: (_) @name) @definition.function)
(return_statement (class name: (_) @name) @definition.class)

; What `require` returns is imported, not defined
((variable_declarator
  name: (identifier) @name
  value: [(call_expression function: (identifier) @_callee) (member_expression object: (call_expression function: (identifier) @_callee))]) @definition.variable
  (#eq? @_callee "require") (#set! ignore))
(export_statement (lexical_declaration "const" (variable_declarator name: (identifier) @name) @definition.constant))
(export_statement (_ (variable_declarator name: (identifier) @name @export) @definition.variable))
(program (lexical_declaration "const" (variable_declarator name: (identifier) @name) @definition.constant))
(program (_ (variable_declarator name: (identifier) @name) @definition.variable))
((program (expression_statement (assignment_expression left: (member_expression) @name) @definition.variable))
  (#match? @name "^(module\\.)?exports\\.[^.]+$"))

(decorator) @decorator

(export_statement !source (export_clause (export_specifier name: (_) @export)))
(export_statement value: (identifier) @export)
((assignment_expression
  left: (member_expression) @_target
  right: [(identifier) @export (object [(shorthand_property_identifier) @export (pair value: (identifier) @export)])])
  (#match? @_target "^(module\\.)?exports\\b"))

(import_statement source: (_) @import)
(export_statement source: (_) @import)
(call_expression function: (import) arguments: (arguments . (string) @import))
((call_expression function: (identifier) @_callee arguments: (arguments . (string) @import)) (#eq? @_callee "require"))
