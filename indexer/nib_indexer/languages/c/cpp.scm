; What C++ adds to c.scm, which follows it.

; Definitions
(class_specifier name: [(type_identifier) @name (template_type name: (_) @name arguments: (_) @variant)] body: (_))
  @definition.class
(struct_specifier name: (template_type name: (_) @name arguments: (_) @variant) body: (_)) @definition.struct
(class_specifier name: (qualified_identifier) @declarator body: (_)) @definition.class
(struct_specifier name: (qualified_identifier) @declarator body: (_)) @definition.struct
(_ (class_specifier name: (type_identifier) @name !body) @declaration.class . ";")
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)
(namespace_definition
  name: [
    (namespace_identifier) @name
    (_ (namespace_identifier) @name)
    (_ (_ (namespace_identifier) @name))
    (_ (_ (_ (namespace_identifier) @name)))
    (_ (_ (_ (_ (namespace_identifier) @name))))
  ]) @definition.module
(alias_declaration name: (_) @name type: (_) @type) @definition.type
(concept_definition name: (_) @name) @definition.type
((function_definition
  !type
  declarator: (function_declarator
    declarator: (identifier) @macro
    parameters: (parameter_list
      . (parameter_declaration type: (_) @owner) . (parameter_declaration type: (_) @name) .)))
  @definition.function @modifier.test
 (#match? @macro "^[A-Z_]*(TEST|FIXTURE)[A-Z_]*$"))
(function_definition declarator: (_) @declarator (field_initializer_list) @body) @definition.function
(friend_declaration) @scope
"virtual" @modifier

; Scopes and locals
(lambda_expression) @closure
[(for_range_loop) (catch_clause) (if_statement) (while_statement)] @scope
(optional_parameter_declaration type: (_) @type declarator: (_) @declarator @parameter.optional)
(optional_parameter_declaration type: (_) @type !declarator) @parameter.optional @unnamed
(variadic_parameter_declaration declarator: (_) @declarator @parameter.rest)
(parameter_list "..." @parameter.rest @unnamed)
(for_range_loop type: (_) @type declarator: (_) @declarator @local)
(for_range_loop
  declarator: [(identifier) @target (structured_binding_declarator) @target (_ (_) @target .)]
  right: (_) @operand) @expression.iterate
(structured_binding_declarator (identifier) @local)
(template_declaration) @generic
([(type_parameter_declaration (type_identifier) @type_parameter)
  (variadic_type_parameter_declaration (type_identifier) @type_parameter)
  (optional_type_parameter_declaration name: (_) @type_parameter)])

(compound_statement (declaration
  type: [(type_identifier) (qualified_identifier) (template_type)] @callee
  declarator: (function_declarator declarator: (identifier) parameters: (_) @operands) @call.construction))
(compound_statement (declaration declarator: (function_declarator
  parameters: (_ (parameter_declaration . type: (type_identifier) @argument !declarator) @local @unnamed))))

; Using
(using_declaration "namespace" (_) @module (#set! imported "*"))
(using_declaration "using" . (qualified_identifier) @using)
(namespace_alias_definition name: (_) @alias . (_) @module)

; Uses
(namespace_identifier) @use.type
(qualified_identifier scope: (_)) @path
(field_expression
  argument: (_) @receiver operator: "."
  field: [(template_method name: (_) @member) (dependent_name (template_method name: (_) @member))])
(field_expression
  argument: (_) @operand @receiver @expression.arrow
  operator: "->" @receiver @expression.arrow
  field: [(template_method name: (_) @member) (dependent_name (template_method name: (_) @member))])
(field_initializer . (field_identifier) @label)
(new_expression type: (_) @operand) @expression.new
(new_expression type: (_) @callee arguments: (_)? @operands) @call
(declaration
  type: [(type_identifier) (qualified_identifier) (template_type)] @callee
  declarator: [
    (identifier)
    (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)] @operands)
  ] @call.construction)

; Expressions and types
((call_expression
  function: [
    (template_function name: (_) @_maker arguments: (_ . (_) @operand))
    (qualified_identifier name: (template_function name: (_) @_maker arguments: (_ . (_) @operand)))
  ]) @expression.cast
 (#match? @_maker "^(static|dynamic|const|reinterpret)_cast$"))
[(template_type) (template_function) (template_method)] @template
(dependent_type (_) @operand) @expression.same
(structured_binding_declarator) @operands @expression.tuple
(init_declarator
  declarator: [(structured_binding_declarator) @target (_ (structured_binding_declarator) @target)]
  value: (_) @operand) @expression.assign
