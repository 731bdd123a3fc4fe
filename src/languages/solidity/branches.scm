[(if_statement) (for_statement) (while_statement) (ternary_expression) "&&" "||"] @branch
