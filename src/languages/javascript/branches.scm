[
  (if_statement) (for_statement) (for_in_statement) (while_statement) (do_statement) (ternary_expression)
  (catch_clause) (switch_case) "&&" "||" "??" "&&=" "||=" "??="
] @branch
[(arrow_function) (function_expression) (generator_function) (method_definition)] @anonymous
