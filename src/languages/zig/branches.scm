[
  (if_statement) (if_expression) (for_statement) (for_expression) (while_statement) (while_expression) (switch_case)
  "and" "or" "orelse" "catch"
] @branch
(switch_expression) @exhaustive
