(module name: (_) @name @header) @definition.module
(class name: (_) @name superclass: (_) @header) @definition.class
(class name: (_) @name @header) @definition.class
((assignment left: (constant) @name right: (call receiver: (constant) @_maker block: (_)? @body)) @definition.class
  (#any-of? @_maker "Struct" "Class" "Data"))

(method name: (_) @name parameters: (_) @header) @definition.function
(method name: (_) @name @header) @definition.function
(singleton_method name: (_) @name parameters: (_) @header) @definition.method
(singleton_method name: (_) @name @header) @definition.method
(alias name: (_) @name) @definition.method
((call !receiver method: (identifier) @_macro arguments: (argument_list . [(simple_symbol) (string . (string_content) .)] @name) block: (_)? @body) @definition.method
  (#any-of? @_macro "define_method" "define_singleton_method" "alias_method"))

((call !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.field
  (#any-of? @_macro "attr" "attr_reader" "attr_writer" "attr_accessor"))
(assignment left: [(constant) (scope_resolution)] @name) @definition.constant

((call method: (identifier) @_callee arguments: (argument_list (string . (string_content) @import .) .))
  (#any-of? @_callee "require" "require_relative" "load" "autoload"))
