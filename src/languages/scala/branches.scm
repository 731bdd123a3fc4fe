[(if_expression) (for_expression) (while_expression) (do_while_expression) (case_clause) (guard)] @branch
((operator_identifier) @branch (#any-of? @branch "&&" "||"))
(match_expression) @exhaustive
