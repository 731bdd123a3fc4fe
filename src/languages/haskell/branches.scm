[(conditional) (alternative)] @branch
((guards) @branch (#not-eq? @branch "otherwise"))
((operator) @branch (#any-of? @branch "&&" "||"))
[(case) (lambda_case)] @exhaustive
