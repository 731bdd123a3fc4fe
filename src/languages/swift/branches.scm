[
  (if_statement) (guard_statement) (for_statement) (while_statement) (repeat_while_statement) (ternary_expression)
  (catch_block) (switch_entry) "&&" "||" "??"
] @branch
(switch_statement) @exhaustive
[(lambda_literal) (computed_property)] @anonymous
