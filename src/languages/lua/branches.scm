[(if_statement) (elseif_statement) (for_statement) (while_statement) (repeat_statement) "and" "or"] @branch
(function_definition) @anonymous
