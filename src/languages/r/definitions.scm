(binary_operator lhs: [(identifier) (string) (extract_operator)] @name operator: ["<-" "<<-" "="] rhs: (function_definition) @value) @definition.function
((binary_operator lhs: (identifier) @name rhs: (call function: (_) @_maker)) @definition.class (#match? @_maker "(R6Class|setRefClass|setClass|ggproto|new_class)$"))
((call function: (identifier) @_maker arguments: (_ . (argument value: (string) @name))) @definition.function
  (#any-of? @_maker "setGeneric" "setMethod"))
((call function: (identifier) @_list arguments: (_ (argument name: (_) @name value: (function_definition) @value) @definition.function))
  (#any-of? @_list "list" "ggproto"))
(binary_operator lhs: (identifier) @name operator: ["<-" "<<-" "="]) @definition.variable

((call function: (identifier) @_loader arguments: (_ . (argument value: (_) @import))) (#any-of? @_loader "library" "require" "source"))
