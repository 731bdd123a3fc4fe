[(if_expression) (for_expression) (while_expression) (loop_expression) (match_arm)] @branch
(match_pattern condition: (_) @branch)
(let_declaration alternative: (_) @branch)
(binary_expression ["&&" "||"] @branch)
(let_chain "&&" @branch)
(match_block) @exhaustive
