(module name: (_) @name @header) @definition.module
(class name: (_) @name superclass: (_) @header) @definition.class
(class name: (_) @name @header) @definition.class
((assignment left: (constant) @name right: (_ receiver: (constant) @_maker block: (_)? @body)) @definition.class
  (#any-of? @_maker "Struct" "Class" "Data"))

(method name: (_) @name parameters: (_) @header) @definition.function
(method name: (_) @name @header) @definition.function
(singleton_method name: (_) @name parameters: (_) @header) @definition.method
(singleton_method name: (_) @name @header) @definition.method
(alias name: (_) @name) @definition.method
((call !receiver method: (identifier) @_macro arguments: (_ . [(simple_symbol) (string)] @name) block: (_)? @body) @definition.method
  (#any-of? @_macro "define_method" "define_singleton_method" "alias_method") (#not-match? @name "#\\{"))

((call !receiver method: (identifier) @_macro arguments: (_ (simple_symbol) @name)) @definition.field
  (#any-of? @_macro "attr" "attr_reader" "attr_writer" "attr_accessor"))
(assignment left: [(constant) (scope_resolution)] @name) @definition.constant

((call method: (identifier) @_callee arguments: (_ (string) @import .))
  (#any-of? @_callee "require" "require_relative" "load" "autoload") (#not-match? @import "#\\{"))
