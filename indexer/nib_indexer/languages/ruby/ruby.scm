; Definitions. Where two patterns match one name, the earlier wins.
(class name: (constant) @name) @definition.class
(class name: (scope_resolution scope: (_)? @owner name: (_) @name)) @definition.class
(module name: (constant) @name) @definition.module
(module name: (scope_resolution scope: (_)? @owner name: (_) @name)) @definition.module
(superclass [(constant) (scope_resolution)] @base)
((call
  !receiver
  method: (identifier) @_mixin
  arguments: (argument_list [(constant) (scope_resolution)] @base))
 (#any-of? @_mixin "include" "prepend" "extend"))

(module body: (_ (method name: (_) @name) @definition.method))
(method name: (_) @name) @definition.function
(singleton_method name: (_) @name) @definition.method
(alias name: (identifier) @name) @definition.method

((call
  !receiver
  method: (identifier) @_attribute
  arguments: (argument_list (simple_symbol) @name)) @definition.field
 (#any-of? @_attribute "attr_reader" "attr_writer" "attr_accessor"))
(assignment left: (constant) @name) @definition.constant
(assignment left: (global_variable) @name) @definition.variable
(assignment left: [(instance_variable) (class_variable)] @name @receiver) @definition.field

; Scopes and locals. A block is no scope, since the classes and constants in it outlive it.
(method_parameters (identifier) @parameter)
(block_parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(optional_parameter name: (_) @parameter)
(keyword_parameter name: (_) @parameter)
(splat_parameter name: (_) @parameter)
(hash_splat_parameter name: (_) @parameter)
(block_parameter name: (_) @parameter)
(assignment left: (identifier) @local)
(left_assignment_list (identifier) @local)

; Uses
[(identifier) (constant) (instance_variable) (class_variable) (global_variable)] @use
(simple_symbol) @symbol
(scope_resolution scope: (_) @receiver name: (_) @member)
(call receiver: (_)? @receiver method: [(identifier) (constant)] @callee) @call
