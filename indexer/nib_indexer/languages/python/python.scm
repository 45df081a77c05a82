; Definitions. Where two patterns match one name, the earlier wins.
(class_definition name: (_) @name body: (_) @body) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
((decorated_definition
  (decorator [(identifier) @_overload (attribute attribute: (_) @_overload)])
  definition: (function_definition name: (_) @name return_type: (_)? @type body: (_) @body)
    @declaration.function)
 (#eq? @_overload "overload"))
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(type_alias_statement
  left: (type [(identifier) @name (generic_type . (identifier) @name)])
  right: (_) @type) @definition.type
(decorator) @decorator
((decorator [(identifier) (attribute)] @_name) @modifier.accessor @modifier.getter
 (#match? @_name "property$"))
((decorator (attribute attribute: (_) @_name)) @modifier.accessor (#any-of? @_name "setter" "deleter"))
((decorator (identifier) @_name) @modifier.static (#eq? @_name "staticmethod"))

(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
(assignment
  left: [
    (pattern_list (identifier) @name)
    (tuple_pattern (identifier) @name)
    (list_pattern (identifier) @name)
  ]) @definition.variable
((assignment
  left: (attribute object: (identifier) @receiver attribute: (_) @name)
  type: (_)? @type
  right: (_)? @value) @definition.field
 (#any-of? @receiver "self" "cls"))
((assignment
  left: (pattern_list (attribute object: (identifier) @receiver attribute: (_) @name)))
  @definition.field
 (#any-of? @receiver "self" "cls"))

; Scopes and locals
(lambda body: (_) @returned) @closure
[(list_comprehension) (set_comprehension) (dictionary_comprehension)
 (generator_expression)] @scope
([(parameters . (identifier) @parameter.receiver)
  (parameters . (comment) . (identifier) @parameter.receiver)]
 (#any-of? @parameter.receiver "self" "cls"))
((typed_parameter . (identifier) @parameter.receiver type: (_) @type)
 (#any-of? @parameter.receiver "self" "cls"))
(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(default_parameter name: (_) @parameter.optional)
(typed_parameter . (identifier) @parameter type: (_) @type)
(typed_default_parameter name: (_) @parameter.optional type: (_) @type)
(typed_parameter
  [(list_splat_pattern (identifier) @parameter.rest)
   (dictionary_splat_pattern (identifier) @parameter.keywords)]
  type: (_) @type)
(pattern_list (list_splat_pattern (identifier) @local))
(tuple_pattern (list_splat_pattern (identifier) @local))
(list_splat_pattern (identifier) @parameter.rest)
(dictionary_splat_pattern (identifier) @parameter.keywords)
(class_definition type_parameters: (_ (type
  [(identifier) @type_parameter (constrained_type . (type (identifier) @type_parameter) (_) @type)])))
(function_definition type_parameters: (_ (type
  [(identifier) @type_parameter (constrained_type . (type (identifier) @type_parameter) (_) @type)])))
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(as_pattern_target [(identifier) @local (tuple (identifier) @local)])
(named_expression name: (_) @local value: (_) @value @operand) @expression.same
(case_pattern (dotted_name . (identifier) @local .))
(keyword_pattern . (identifier) @label (_) @labelled)
(keyword_pattern (dotted_name . (identifier) @local .))
(splat_pattern (identifier) @local)
(as_pattern (case_pattern) (identifier) @local)
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)

; Imports
(import_statement name: (dotted_name) @module)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias))
(import_from_statement module_name: (_) @module name: (dotted_name) @imported)
(import_from_statement
  module_name: (_) @module
  name: (aliased_import name: (_) @imported alias: (_) @alias))
(import_from_statement module_name: (_) @module (wildcard_import) @imported)

; Uses. Within prose, @prose marks code again: a placeholder, or a type in quotes.
[(string) (comment) (float) "match" "case" "type" "_" "__future__"] @prose
(interpolation expression: (_) @prose)
(format_expression expression: (_) @prose)
([
  (typed_parameter (type (string (string_content) @prose @embedded @operand) @expression.same))
  (typed_default_parameter (type (string (string_content) @prose @embedded @operand) @expression.same))
  (function_definition (type (string (string_content) @prose @embedded @operand) @expression.same))
  (assignment (type (string (string_content) @prose @embedded @operand) @expression.same))
])
((generic_type
  (identifier) @_generic
  (type_parameter (type (string (string_content) @prose @embedded @operand) @expression.same)))
 (#not-any-of? @_generic "Literal" "Annotated"))
((subscript
  value: [(identifier) @_generic (attribute attribute: (_) @_generic)]
  subscript: (string (string_content) @prose @embedded @operand) @expression.same)
 (#any-of? @_generic "Optional" "Union" "Type" "List" "Set" "Dict" "Tuple" "Iterable" "Iterator"
  "Sequence" "Mapping" "Callable"))
((keyword_argument
  name: (_) @_keyword
  value: (string (string_content) @prose @embedded @operand) @expression.same)
 (#eq? @_keyword "bound"))
(attribute object: (_) @receiver attribute: (_) @member)
(member_type . (_) @receiver (identifier) @member .)
(class_pattern (dotted_name . (identifier) @receiver . (identifier) @member))
(case_pattern (dotted_name . (identifier) @receiver . (identifier) @member))
(call function: (_) @callee arguments: [(argument_list) @operands (generator_expression) @operand]) @call
(keyword_argument name: (_) @label value: (_) @labelled)
(return_statement (_) @returned)
(yield "from" (_) @operand) @yielded @expression.spread
(yield . "yield" . (_) @yielded)

; Expressions and types
(parenthesized_expression (expression) @operand) @expression.same
(assignment right: (assignment right: (_) @operand) @expression.same)
(await (_) @operand) @expression.await
(subscript value: (_) @operand subscript: (slice)) @expression.same
(subscript) @operands @expression.item
(generic_type . (_) @operand (type_parameter) @operands) @expression.item
(union_type) @operands @expression.union
(binary_operator operator: "|") @operands @expression.union
(binary_operator operator: ["/" "+" "-" "*" "&"]) @operands @expression.arithmetic
(conditional_expression . (_) @operand (_) (_) @operand .) @expression.either
(boolean_operator operator: "or") @operands @expression.or
(boolean_operator operator: "and") @operands @expression.and
(not_operator) @operands @expression.not
[(tuple) (expression_list) (pattern_list) (tuple_pattern) (list_pattern)] @operands @expression.tuple
(list) @operands @expression.list
([(list_comprehension body: (_) @operand) (set_comprehension body: (_) @operand)
  (generator_expression body: (_) @operand)] @expression.list)
[(list_splat) (dictionary_splat) (list_splat_pattern)] @operands @expression.spread
(assignment left: [(pattern_list) (tuple_pattern) (list_pattern)] @target right: (_) @operand)
  @expression.assign
([(for_statement left: (_) @target right: (_) @operand) (for_in_clause left: (_) @target right: (_) @operand)]
  @expression.iterate)
(with_item (as_pattern . (_) @operand alias: (_) @target) @expression.enter)
(except_clause (as_pattern . (_) @operand alias: (_) @target) @expression.catch)
(class_pattern . (_) @operand) @expression.record

; Control flow
(if_statement condition: (_) @condition consequence: (_) @branch.then)
(if_statement condition: (_) @condition alternative: (_) @branch.else)
(elif_clause condition: (_) @condition consequence: (_) @branch.then)
(if_statement alternative: (elif_clause condition: (_) @condition) alternative: (_) @branch.else)
(if_statement
  condition: (_) @condition
  consequence: (block [(return_statement) (raise_statement) (continue_statement) (break_statement)]
    . (comment)* .))
  @after.else
(assert_statement . (_) @condition) @after.then
(conditional_expression . (_) @branch.then (_) @condition (_) @branch.else .)
(boolean_operator left: (_) @condition operator: "and" right: (_) @branch.then)
(boolean_operator left: (_) @condition operator: "or" right: (_) @branch.else)
(list_comprehension body: (_) @branch.then (if_clause (_) @condition))
(generator_expression body: (_) @branch.then (if_clause (_) @condition))
(for_statement body: (_) @branch.loop)
(while_statement condition: (_) @condition body: (_) @branch.loop)
(try_statement body: (_) @branch)
[(except_clause) (case_clause)] @branch
(match_statement
  subject: (_) @condition
  body: (_ (case_clause
    (case_pattern [(class_pattern . (_) @type) (union_pattern (class_pattern . (_) @type))])
    consequence: (_) @branch.then)))
