[
  (if_statement) (if_element) (for_statement) (for_element) (while_statement) (do_statement) (conditional_expression)
  (catch_clause) (switch_statement_case) (switch_expression_case) "&&" "||" "??" "??="
] @branch
(switch_expression) @exhaustive
