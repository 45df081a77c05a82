; Definitions
[(create_table (object_reference name: (_) @name) . (column_definitions))
 (create_table (keyword_table) . (object_reference name: (_) @name))
 (create_view (object_reference name: (_) @name))
 (create_materialized_view (object_reference name: (_) @name))] @definition.struct
(create_type . (_) . (_) . (object_reference name: (_) @name)) @definition.type
(create_function (keyword_function) . (object_reference name: (_) @name) (function_body)? @body)
  @definition.function
(create_trigger (keyword_trigger) . (object_reference name: (_) @name)) @definition.function
(create_index column: (identifier) @name) @definition.variable
(create_table (column_definitions (column_definition name: (identifier) @name) @definition.field))
(alter_table
  (object_reference name: (_) @owner)
  (add_column (column_definition name: (identifier) @name) @definition.field))

; Uses
(identifier) @use
(invocation (object_reference name: (_) @callee)) @call
