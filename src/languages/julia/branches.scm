[(if_statement) (elseif_clause) (for_statement) (while_statement) (ternary_expression) (catch_clause)] @branch
