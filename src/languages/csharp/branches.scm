[
  (if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement) (conditional_expression)
  (catch_clause) (catch_filter_clause) (when_clause) (switch_expression_arm) "&&" "||" "??" "??="
] @branch
(switch_section "case" @branch)
(switch_expression) @exhaustive
[(lambda_expression) (accessor_declaration)] @anonymous
