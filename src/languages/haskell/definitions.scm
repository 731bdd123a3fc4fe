(header module: (module) @name) @definition.module

(data_type name: (_) @name) @definition.type
(newtype name: (_) @name) @definition.type
(type_synomym name: (_) @name) @definition.type
(type_family name: (_) @name) @definition.type
(data_family name: (_) @name) @definition.type
(class name: (_) @name) @definition.interface
(instance patterns: (type_patterns . (_) @name)) @scope

(pattern_synonym (equation synonym: [(constructor) @name (apply) @name])) @definition.constant
(data_constructor constructor: (_ name: (_) @name)) @definition.constant
(gadt_constructor name: (_) @name) @definition.constant
((field name: (field_name) @name) @definition.method (#set! sibling))

; A signature and the equations after it are one definition
((local_binds (signature name: (_) @name) @definition.function) (#set! ignore))
((local_binds (bind name: (_) @name) @definition.function) (#set! ignore))
((signature name: (_) @name) @definition.function (#set! clause))
((signature names: (binding_list name: (_) @name)) @definition.function (#set! clause))
((function name: (_) @name . (patterns) @header) @definition.function (#set! clause))
((function (infix operator: (_) @name) @header) @definition.function (#set! clause))
((bind name: (_) @name @header) @definition.function (#set! clause))

(import module: (module) @import)
