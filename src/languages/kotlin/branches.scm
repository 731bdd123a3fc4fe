[(if_expression) (for_statement) (while_statement) (do_while_statement) (catch_block) "&&" "||" "?:"] @branch
((when_entry) @branch (#not-match? @branch "^else\\b"))
[(lambda_literal) (getter) (setter)] @anonymous
