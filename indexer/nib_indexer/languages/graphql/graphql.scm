[(object_type_definition (name) @name (fields_definition)? @body)
 (input_object_type_definition (name) @name (input_fields_definition)? @body)] @definition.struct
(interface_type_definition (name) @name (fields_definition)? @body) @definition.interface
(enum_type_definition (name) @name (enum_values_definition)? @body) @definition.enum
(union_type_definition (name) @name) @definition.union
(scalar_type_definition (name) @name) @definition.type
(object_type_extension (name) @owner) @extension
(implements_interfaces (named_type) @base)
(field_definition (name) @name) @definition.field
(input_fields_definition (input_value_definition (name) @name) @definition.field)
(enum_value_definition (enum_value (name) @name)) @definition.constant
[(operation_definition (name) @name (selection_set) @body)
 (fragment_definition (fragment_name) @name (selection_set) @body)
 (directive_definition (name) @name)] @definition.function

(name) @use
