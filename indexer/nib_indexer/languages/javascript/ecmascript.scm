; What JavaScript and TypeScript share. Their own queries come first, and so win ties.

; Functions and classes
([(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)]
  @definition.function)
(class_declaration name: (_) @name) @definition.class
(method_definition name: [(property_identifier) (private_property_identifier)] @name)
  @definition.function
(variable_declarator
  name: (identifier) @name
  value: [
    (arrow_function body: (_) @body)
    (function_expression body: (_) @body)
    (generator_function body: (_) @body)
  ] @value) @definition.function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(pair
  key: (property_identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value)
  @definition.function
(export_statement
  "default" @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value)
  @definition.function
(export_statement "default" @name value: (class body: (_) @body)) @definition.class
(decorator) @decorator
["static" "async"] @modifier
"export" @modifier.exported
(method_definition "get" @modifier.accessor @modifier.getter)
(method_definition "set" @modifier.accessor)

; CommonJS exports, and functions that are assigned to an object or a prototype
((assignment_expression
  left: (member_expression) @_target
  right: [(function_expression name: (_) @name) @definition.function]) (#eq? @_target "module.exports"))
((assignment_expression left: (member_expression) @_target right: (class name: (_) @name) @definition.class)
 (#eq? @_target "module.exports"))
((assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value)
  @definition.function
 (#any-of? @_object "exports" "module.exports"))
((assignment_expression
  left: (member_expression object: (identifier) @_object property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)] @value)
  @definition.function
 (#eq? @_object "module"))
((assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @owner property: (_) @_prototype)
    property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value)
  @definition.function
 (#eq? @_prototype "prototype"))
((program (expression_statement (assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value)
  @definition.function))
 (#not-eq? @owner "module"))
((assignment_expression
  left: (member_expression object: (identifier) @_object property: (_) @export)
  right: [
    (function_expression name: (_) @value)
    (class name: (_) @value)
    [(identifier) (object) (member_expression) (new_expression) (call_expression)] @value
  ])
 (#eq? @_object "module") (#eq? @export "exports"))
((assignment_expression
  left: (member_expression object: (_) @_object property: (_) @export)
  right: [(identifier) (member_expression)] @value)
 (#any-of? @_object "exports" "module.exports"))
((assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name)
  right: [(object) (array) (string) (number) (new_expression) (call_expression)] @value)
  @definition.variable
 (#any-of? @_object "exports" "module.exports"))
((assignment_expression
  left: (member_expression) @_target
  right: (object (pair key: (property_identifier) @export value: (identifier) @value)))
 (#eq? @_target "module.exports"))

; Variables and locals
(variable_declarator name: (identifier) @name value: (_)? @value) @definition.variable
(variable_declarator
  name: [
    (object_pattern (shorthand_property_identifier_pattern) @name)
    (object_pattern (pair_pattern value: (identifier) @name))
    (array_pattern (identifier) @name)
  ]) @definition.variable
(variable_declaration (variable_declarator name: (identifier) @hoisted))
(assignment_expression
  left: [
    (object_pattern (shorthand_property_identifier_pattern) @assigned)
    (object_pattern (pair_pattern value: (identifier) @assigned))
    (array_pattern (identifier) @assigned)
  ])
(assignment_expression left: (identifier) @assigned right: (_) @value)
(for_in_statement kind: _ left: (identifier) @local)
(arrow_function parameter: (identifier) @parameter)
(rest_pattern (identifier) @local)
(catch_clause parameter: (identifier) @local)
(function_expression name: (_) @local)
(shorthand_property_identifier_pattern) @local
(pair_pattern value: (identifier) @local)
(assignment_pattern left: (identifier) @local)
(array_pattern (identifier) @local)
(arrow_function) @closure @expression.arrow
[(function_expression) (generator_function)] @closure
(method_definition name: [(string) (number) (computed_property_name)]) @closure
[(for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
(if_statement consequence: (statement_block) @scope)
(else_clause (statement_block) @scope)
(try_statement body: (_) @scope)
(finally_clause body: (_) @scope)
(while_statement body: (statement_block) @scope)
(do_statement body: (statement_block) @scope)
(statement_block (statement_block) @scope)
(switch_case (statement_block) @scope)
(object) @object
(object (shorthand_property_identifier) @export @value)
(pair key: (property_identifier) @local value: (_) @value)

; Imports and exports
(import_statement . source: (_) @module)
(import_statement (import_clause (identifier) @alias) source: (_) @module (#set! imported "default"))
(import_statement (import_clause (namespace_import (_) @alias)) source: (_) @module)
(import_statement (import_clause (named_imports) @specifiers) source: (_) @module)
(export_statement (export_clause) @specifiers source: (_) @module (#set! reexport))
(export_statement "*" @imported source: (_) @module (#set! reexport))
(export_statement (namespace_export (_) @alias) source: (_) @module (#set! reexport))
(export_statement (export_clause (export_specifier name: (_) @value alias: _ @export)) !source)
(export_statement "default" @export declaration: (_ name: (_) @value))
((export_statement
  "default" @export
  value: (call_expression arguments: (arguments . (identifier) @value)))
 (#match? @value "^[A-Z][a-z]"))
(export_statement
  "default" @export
  value: [(identifier) (object) (member_expression) (new_expression) (call_expression)] @value)
((variable_declarator
  name: [
    (identifier) @alias
    (object_pattern (shorthand_property_identifier_pattern) @imported)
    (object_pattern (pair_pattern key: (_) @imported value: (identifier) @alias))
  ]
  value: [
    (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))
    (await_expression
      (call_expression function: (import) @_loader arguments: (arguments . (string) @module)))
  ])
 (#any-of? @_loader "require" "import"))
((variable_declarator
  name: (identifier) @alias
  value: (call_expression
    function: (_) @_loader
    arguments: (arguments . (arrow_function
      body: (call_expression function: (import) arguments: (arguments . (string) @module))))))
 (#match? @_loader "(lazy|dynamic|loadable|defineAsyncComponent)$") (#set! imported "default"))
((variable_declarator
  name: (identifier) @alias
  value: (member_expression
    object: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))
    property: (_) @imported))
 (#eq? @_loader "require"))
((assignment_expression
  left: (member_expression) @_target
  right: (object (spread_element
    (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module)))))
 (#eq? @_target "module.exports") (#eq? @_loader "require") (#set! imported "*") (#set! reexport))
((assignment_expression
  left: (member_expression) @_target
  right: (object (pair
    key: (property_identifier) @alias
    value: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module)))))
 (#eq? @_target "module.exports") (#eq? @_loader "require") (#set! reexport))
((call_expression function: [(identifier) (import)] @_loader arguments: (arguments . (string) @module))
 (#any-of? @_loader "require" "import"))

; Uses
[(identifier) (property_identifier) (private_property_identifier) (shorthand_property_identifier)
 (shorthand_property_identifier_pattern)] @use
(member_expression object: (_) @receiver property: (_) @member)
([(pair_pattern key: (property_identifier) @label value: (_) @labelled)
  (pair key: (property_identifier) @label value: (_) @labelled)])
[(shorthand_property_identifier_pattern) (shorthand_property_identifier)] @label @labelled
(object (method_definition name: (property_identifier) @label) @labelled)

((call_expression function: [(identifier) (import)] @operand arguments: (arguments . (string)))
  @expression.load
 (#any-of? @operand "require" "import"))
(call_expression function: (_) @callee arguments: (_) @operands) @call
(new_expression constructor: (_) @callee arguments: (_)? @operands) @call
(return_statement (_) @returned)
(arrow_function body: (expression) @returned)
(yield_expression . "yield" . (_) @yielded)
(yield_expression "*" (_) @operand) @yielded @expression.spread

; Expressions and patterns
([(parenthesized_expression [(expression) (sequence_expression)] @operand) (assignment_pattern left: (_) @operand)] @expression.same)
(await_expression (_) @operand) @expression.await
(subscript_expression object: (_) @operand index: (_) @operand) @expression.item
(ternary_expression consequence: (_) @operand alternative: (_) @operand) @expression.either
(binary_expression operator: ["||" "??"]) @operands @expression.or
([(augmented_assignment_expression left: (_) @operand) (sequence_expression (_) @operand .)] @expression.same)
(binary_expression operator: "&&") @operands @expression.and
(binary_expression operator: "instanceof") @operands @expression.is
(binary_expression operator: ["===" "=="]) @operands @expression.equal
(binary_expression operator: ["!==" "!="]) @operands @expression.unequal
(binary_expression operator: "in") @operands @expression.in
(unary_expression operator: "typeof") @operands @expression.type_name
(unary_expression operator: "!") @operands @expression.not
[(array) (array_pattern)] @operands @expression.list
[(spread_element) (rest_pattern)] @operands @expression.spread
(object_pattern) @expression.fields
([(variable_declarator name: [(object_pattern) (array_pattern)] @target value: (_) @operand)
  (assignment_expression left: (_) @target right: (_) @operand)] @expression.assign)
(for_in_statement left: (_) @target operator: "of" right: (_) @operand) @expression.iterate

; Control flow
(if_statement condition: (_) @condition consequence: (_) @branch.then)
(if_statement condition: (_) @condition alternative: (_) @branch.else)
(if_statement
  condition: (_) @condition
  consequence: [
    (return_statement) (throw_statement) (continue_statement) (break_statement)
    (statement_block [(return_statement) (throw_statement) (continue_statement) (break_statement)]
      . (comment)* .)
  ]) @after.else
(ternary_expression condition: (_) @condition consequence: (_) @branch.then alternative: (_) @branch.else)
(binary_expression left: (_) @condition operator: "&&" right: (_) @branch.then)
(binary_expression left: (_) @condition operator: "||" right: (_) @branch.else)
([(for_statement body: (_) @branch.loop) (for_in_statement body: (_) @branch.loop)
  (do_statement body: (_) @branch.loop) (while_statement condition: (_) @condition body: (_) @branch.loop)])
(try_statement body: (_) @branch)
[(catch_clause) (switch_default)] @branch
(switch_statement
  value: (_ (_) @condition)
  body: (_ (switch_case value: (_) @type) @branch.then))
((expression_statement (call_expression function: (_) @_check arguments: (arguments . (_) @condition)))
  @after.then
 (#any-of? @_check "assert" "assert.ok" "ok" "invariant"))
