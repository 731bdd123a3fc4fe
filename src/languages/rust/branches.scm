[(if_expression) (for_expression) (while_expression) (loop_expression) (match_arm)] @branch
(match_pattern condition: (_) @branch)
(let_declaration alternative: (_) @branch)
(binary_expression ["&&" "||"] @branch)
(let_chain "&&" @branch)
; A match on an empty type has no arm to take.
((match_block) @exhaustive (#match? @exhaustive "=>"))
