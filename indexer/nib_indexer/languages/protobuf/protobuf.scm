(message (message_name) @name (message_body) @body) @definition.struct
(enum (enum_name) @name (enum_body) @body) @definition.enum
(enum_field . (identifier) @name) @definition.constant
[(field (identifier) @name) (map_field (identifier) @name) (oneof_field (identifier) @name)]
  @definition.field
(service (service_name) @name "{" @body) @definition.interface
(rpc (rpc_name) @name) @definition.method

(identifier) @use
