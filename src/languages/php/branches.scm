[
  (if_statement) (else_if_clause) (for_statement) (foreach_statement) (while_statement) (do_statement)
  (conditional_expression) (catch_clause) (case_statement) (match_conditional_expression) "&&" "||" "and" "or" "??" "??="
] @branch
[(anonymous_function) (arrow_function)] @anonymous
