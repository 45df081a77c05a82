; A function that sets up `this` is a class, and its own constructor.
((function_declaration
  name: (_) @name
  parameters: (_) @closure
  body: (_ (expression_statement (assignment_expression left: (member_expression object: (this)))))
    @closure @body) @definition.class
 (#match? @name "^[A-Z]"))
(field_definition
  property: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value)
  @definition.function
(field_definition property: (_) @name value: (_)? @value) @definition.field
(assignment_expression
  left: (member_expression object: (this) @receiver property: (_) @name)
  right: (_) @value) @definition.field
(class_heritage (_) @base)
(formal_parameters [
  (identifier) @parameter
  (assignment_pattern left: (identifier) @parameter.optional)
  (rest_pattern (identifier) @parameter.rest)
  [(object_pattern) (array_pattern)] @parameter @unnamed
  (assignment_pattern left: [(object_pattern) (array_pattern)] @parameter.optional @unnamed)
])
