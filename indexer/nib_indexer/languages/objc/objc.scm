; Definitions. A method is named by the first part of its selector.
(class_interface . (identifier) @name) @declaration.class
(class_implementation . (identifier) @name) @definition.class
(protocol_declaration . (identifier) @name) @definition.interface
[(class_interface superclass: (_) @base) (protocol_reference_list (identifier) @base)
 (class_interface (parameterized_arguments (type_name) @base))]
(method_declaration . (method_type) . (identifier) @name) @declaration.method
(method_definition . (method_type) . (identifier) @name (compound_statement) @body) @definition.method
(property_declaration
  (struct_declaration (struct_declarator [(identifier) @name (pointer_declarator declarator: (identifier) @name)])))
  @definition.field
(function_definition
  declarator: [(function_declarator declarator: (identifier) @name)
               (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))])
  @definition.function
[(preproc_def name: (_) @name) (preproc_function_def name: (_) @name)] @definition.macro
(type_definition declarator: (type_identifier) @name) @definition.type
(struct_specifier name: (_) @name body: (_)) @definition.struct
(enumerator name: (_) @name) @definition.constant

; Uses
[(identifier) (type_identifier) (field_identifier)] @use
(preproc_arg) @tokens
(field_expression argument: (_) @receiver field: (_) @member)
(call_expression function: (identifier) @callee) @call
(message_expression . receiver: (_) @receiver . method: (_) @callee) @call
