; Definitions. Where two patterns match one name, the earlier wins.
(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] @outlives)
  @definition.class
(module
  "module" @modifier.mixin
  name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] @outlives)
  @definition.module
(superclass (_) @base)
((call !receiver method: (_) @_mixin arguments: (_ [(constant) (scope_resolution)] @base))
 (#any-of? @_mixin "include" "prepend" "extend"))
((call !receiver method: (_) @_mixin arguments: (_ (_) @expression.prepended))
 (#eq? @_mixin "prepend"))
((call !receiver method: (_) @_mixin arguments: (_ (_) @expression.extended))
 (#eq? @_mixin "extend"))

(program (method name: (_) @name) @definition.function)
(method name: (_) @name) @definition.method
(singleton_method "def" @modifier.static name: (_) @name) @definition.method
(alias name: [(identifier) (simple_symbol)] @name) @definition.method
((call !receiver method: (_) @_definer arguments: (_ . (simple_symbol) @name)) @definition.method
 (#any-of? @_definer "alias_method" "define_method"))
((call !receiver method: (_) @modifier @outlives arguments: (_ (simple_symbol) @name))
  @definition.field
 (#any-of? @modifier "attr_reader" "attr_writer" "attr_accessor"))
((call !receiver method: (_) @modifier @outlives arguments: (_ . (simple_symbol) @name))
  @definition.field
 (#any-of? @modifier "belongs_to" "has_one" "has_many" "has_and_belongs_to_many"))
((call !receiver method: (_) @modifier @modifier.static
  arguments: (_ . (simple_symbol) @name . [(lambda) (call)])) @definition.method
 (#eq? @modifier "scope"))
(assignment left: (constant) @name @outlives right: (_) @value) @definition.constant
(operator_assignment left: (constant) @name @outlives right: (_) @value) @definition.constant
(assignment left: (global_variable) @name) @definition.variable
(assignment left: [(instance_variable) (class_variable)] @name @receiver right: (_) @value)
  @definition.field
(operator_assignment
  left: [(instance_variable) (class_variable)] @name @receiver operator: "||=" right: (_) @value)
  @definition.field
(left_assignment_list [(instance_variable) (class_variable)] @name @receiver @definition.field)
(singleton_class) @singleton

; Scopes and locals
(lambda) @closure
(call block: (_) @scope @branch.loop)
[(method_parameters (identifier) @parameter) (block_parameters (identifier) @parameter)
 (lambda_parameters (identifier) @parameter)]
[(optional_parameter name: (_) @parameter.optional) (keyword_parameter name: (_) @parameter.optional)
 (block_parameter name: (_) @parameter.optional)
 (destructured_parameter (identifier) @parameter.optional)]
(splat_parameter name: (_) @parameter.rest)
(hash_splat_parameter name: (_) @parameter.keywords)
(assignment left: (identifier) @local right: (_) @value)
(operator_assignment left: (identifier) @local operator: "||=" right: (_) @value)
(rescue exceptions: (exceptions . (_) @type .) variable: (_ (identifier) @local))
[(left_assignment_list (identifier) @local) (rest_assignment (identifier) @local)
 (destructured_left_assignment (identifier) @local) (exception_variable (identifier) @local)
 (operator_assignment left: (identifier) @local) (for pattern: (identifier) @local)
 (as_pattern name: (_) @local) (array_pattern (identifier) @local)
 (keyword_pattern value: (identifier) @local) (keyword_pattern key: (_) @local @use !value)]
[(then) (else) (rescue) (if_modifier) (unless_modifier) (conditional) (operator_assignment)] @branch
(binary operator: ["&&" "||" "and" "or"] right: (_) @branch)
[(while) (until) (for) (while_modifier) (until_modifier)] @branch.loop

; Imports
((call !receiver method: (_) @_require arguments: (_ (string . (string_content) @module .) .))
 (#any-of? @_require "require" "require_relative" "autoload"))
((call method: (_) @_require arguments: (_ (string (string_content) @expression.relative)))
 (#eq? @_require "require_relative"))

; Uses. A symbol may name a method, unless it is a key.
[(identifier) (constant) (instance_variable) (class_variable) (global_variable) (super)] @use
[(argument_list (simple_symbol) @symbol) (array (simple_symbol) @symbol)
 (pair value: (simple_symbol) @symbol) (block_argument (simple_symbol) @symbol)
 (alias (simple_symbol) @symbol) (assignment right: (simple_symbol) @symbol)
 (then (simple_symbol) @symbol) (else (simple_symbol) @symbol) (conditional (simple_symbol) @symbol)
 (body_statement (simple_symbol) @symbol)]
(bare_symbol . (string_content) @use @expression.symbol .)
(pair key: (hash_key_symbol) @use !value)
((pair key: (hash_key_symbol) @_key value: (string . (string_content) @use .))
 (#eq? @_key "class_name") (#match? @use "^[A-Z][A-Za-z0-9_]*$"))
((call method: (_) @_maker arguments: (_ (pair key: (hash_key_symbol) @use @label value: (_) @labelled)))
 (#match? @_maker "^(new|create|build|update|assign_attributes)!?$"))
(scope_resolution scope: (_) @receiver name: (_) @member)
(scope_resolution !scope name: (_) @operand) @expression.same
(call
  receiver: (_)? @receiver method: [(identifier) (constant) (super)] @callee
  arguments: (_)? @operands block: (_)? @operand) @call
[(assignment left: (call) @expression.written) (left_assignment_list (call) @expression.written)]
(operator_assignment left: (call) @expression.updated)
(return (argument_list . (_) @returned .))
(return (argument_list (_) (_)) @returned)
[(method body: (body_statement (_) @returned .)) (method "=" body: (_) @returned)
 (singleton_method body: (body_statement (_) @returned .)) (singleton_method "=" body: (_) @returned)]

; Expressions
(parenthesized_statements (_) @operand .) @expression.same
(assignment right: (_) @operand) @expression.same
(operator_assignment left: (_) @operand operator: "||=" right: (_) @operand) @expression.either
(binary left: (_) @operand operator: ["||" "or"] right: (_) @operand) @expression.either
(binary operator: ["&&" "and"] right: (_) @operand) @expression.same
(conditional consequence: (_) @operand alternative: (_) @operand) @expression.either
(if consequence: (then (_) @operand .) alternative: (else (_) @operand .)) @expression.either
(return) @expression.never
(array) @expression.array

; Last, since it asks what the patterns above have made of a name.
[(identifier) (super) "def"] @bare
