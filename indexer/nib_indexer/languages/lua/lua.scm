; Definitions. Where two patterns match one name, the earlier wins.
(function_declaration name: (identifier) @name parameters: (_) . _ @body) @definition.function
(function_declaration
  name: (_ table: (_) @owner [field: (_) method: (_)] @name)
  parameters: (_) . _ @body) @definition.function
(assignment_statement
  (variable_list . (identifier) @name)
  (expression_list . (function_definition parameters: (_) . _ @body))) @definition.function
(assignment_statement
  (variable_list . (dot_index_expression table: (_) @owner field: (_) @name))
  (expression_list . (function_definition parameters: (_) . _ @body))) @definition.function
(field name: (identifier) @name value: (function_definition parameters: (_) . _ @body))
  @definition.function

(variable_declaration
  (assignment_statement (variable_list (identifier) @name) (expression_list) @value)
    @definition.variable)
(variable_declaration (variable_list (identifier) @name)) @definition.variable
(chunk
  (assignment_statement (variable_list (identifier) @name) (expression_list) @value)
    @definition.variable)
(chunk
  (assignment_statement
    (variable_list (dot_index_expression table: (identifier) @owner field: (_) @name))
    (expression_list) @value) @definition.variable)

; Scopes and locals
[(function_definition) (for_statement) (while_statement) (do_statement) (if_statement)] @scope
(parameters (identifier) @parameter)
(for_generic_clause (variable_list (identifier) @local))
(for_numeric_clause name: (_) @local)

; Uses
(identifier) @use
(dot_index_expression table: (_) @receiver field: (_) @member)
(method_index_expression table: (_) @receiver method: (_) @member)
(function_call name: [(identifier) (dot_index_expression) (method_index_expression)] @callee) @call
