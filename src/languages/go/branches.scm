[(if_statement) (for_statement) (expression_case) (type_case) (communication_case) "&&" "||"] @branch
(func_literal) @anonymous
