(function_declaration name: (_) @name parameters: (_) @header) @definition.function
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression) (bracket_index_expression field: (string))] @name)
  (expression_list . value: (function_definition parameters: (_) @header))) @definition.function
(field name: [(identifier) (string)] @name value: (function_definition parameters: (_) @header)) @definition.function

((assignment_statement (variable_list name: (identifier) @name) (expression_list . value: (function_call name: (identifier) @_callee))) @definition.variable
  (#eq? @_callee "require") (#set! ignore))
(chunk (variable_declaration (assignment_statement (variable_list name: (identifier) @name)) @definition.variable))
(chunk (assignment_statement (variable_list name: [(identifier) (dot_index_expression)] @name)) @definition.variable)

((function_call name: (identifier) @_callee arguments: (arguments . (string content: (_) @import) .))
  (#eq? @_callee "require"))
