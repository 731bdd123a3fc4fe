(call target: (identifier) @branch (#any-of? @branch "if" "unless" "for" "with"))
(binary_operator operator: ["&&" "||" "and" "or"] @branch)
(stab_clause) @branch
; One clause of these is the way through; each clause of `rescue`, `catch` and `else` is a branch.
(do_block . (comment)* . (stab_clause) @exhaustive)
(anonymous_function) @exhaustive
