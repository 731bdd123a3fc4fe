; Every declaration is a call, told apart by the name of its macro.

((call target: (identifier) @_macro (arguments . (alias) @name) (do_block)? @body) @definition.module
  (#any-of? @_macro "defmodule" "defimpl"))
((call target: (identifier) @_macro (arguments . (alias) @name) (do_block)? @body) @definition.interface
  (#eq? @_macro "defprotocol"))
((call target: (identifier) @_macro (arguments . (_) @name (keywords)? @body) (do_block)? @body) @definition.function
  (#any-of? @_macro "def" "defp" "defdelegate" "defn" "defnp"))
((call target: (identifier) @_macro (arguments . (_) @name (keywords)? @body) (do_block)? @body) @definition.macro
  (#any-of? @_macro "defmacro" "defmacrop" "defguard" "defguardp"))
((unary_operator operand: (call target: (identifier) @_attribute (arguments . (_) @name))) @definition.type
  (#any-of? @_attribute "type" "typep" "opaque"))
((unary_operator operand: (call target: (identifier) @_attribute (arguments . (_) @name))) @definition.method
  (#any-of? @_attribute "callback" "macrocallback"))

((unary_operator operand: (call target: (identifier) @_attribute)) @decorator
  (#any-of? @_attribute "doc" "typedoc" "spec" "impl" "deprecated"))

((call target: (identifier) @_macro (arguments . [(alias) (dot)] @import))
  (#any-of? @_macro "alias" "import" "require" "use"))
