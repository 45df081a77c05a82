; Definitions. Where two patterns match one name, the earlier wins.
(Decl (VarDecl (IDENTIFIER) @name (_ (_ (ContainerDecl (ContainerDeclType "enum")))))) @definition.enum
(Decl (VarDecl (IDENTIFIER) @name (_ (_ (ContainerDecl (ContainerDeclType "union")))))) @definition.union
(Decl (VarDecl (IDENTIFIER) @name (_ (_ (ContainerDecl))))) @definition.struct
(Decl (VarDecl (IDENTIFIER) @name)) @definition.variable
(Decl (FnProto function: (_) @name) (Block)? @body) @definition.function
(ContainerField field_member: (_) @name) @definition.field
(ContainerField . (ErrorUnionExpr (SuffixExpr . (IDENTIFIER) @name .))) @definition.constant

; Locals and uses
[(ParamDecl parameter: (_) @parameter) (Statement (VarDecl (IDENTIFIER) @local))]
(IDENTIFIER) @use
(SuffixExpr . (IDENTIFIER) @callee . (FnCallArguments) @call)
(FieldOrFnCall function_call: (_) @callee) @call
