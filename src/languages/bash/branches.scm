[(if_statement) (elif_clause) (for_statement) (c_style_for_statement) (while_statement) (ternary_expression) "&&" "||"] @branch
((case_item) @branch (#not-match? @branch "^[(]?[*][)]"))
