; Definitions. An assignment is one unless it only sets the environment of a command.
(function_definition name: (_) @name) @definition.function
(program (variable_assignment name: (variable_name) @name) @definition.variable)
(declaration_command (variable_assignment name: (variable_name) @name) @definition.variable)

; Locals
(declaration_command "local" (variable_name) @local)

; Uses
(variable_name) @use
(command_name (word) @use)
(command argument: (word) @use)
(command name: (command_name (word) @callee)) @call
