[(for_range_loop) (catch_clause)] @branch
(binary_expression ["and" "or"] @branch)
(lambda_expression) @anonymous
