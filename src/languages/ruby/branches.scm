[
  (if) (elsif) (unless) (if_modifier) (unless_modifier) (while) (until) (while_modifier) (until_modifier) (for)
  (conditional) (when) (in_clause) (if_guard) (unless_guard) (rescue) (rescue_modifier) "&&" "||" "and" "or" "&&=" "||="
] @branch
