[(if_statement) (for_statement) (while_statement) "&&" "||"] @branch
