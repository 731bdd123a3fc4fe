[
  (if_statement) (elif_clause) (for_statement) (while_statement) (conditional_expression) (except_clause)
  (for_in_clause) (if_clause) (boolean_operator)
] @branch
((case_clause) @branch (#not-match? @branch "^case +\\w+ *(?<!True|False|None|\\b\\d+):"))
