[
  (if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement) (ternary_expression)
  (catch_clause) (guard) "&&" "||"
] @branch
(switch_label "case" @branch)
(lambda_expression) @anonymous
