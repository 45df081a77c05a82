; An element whose name is not in lower case is a call of that component.
([(jsx_opening_element name: (_) @callee) (jsx_self_closing_element name: (_) @callee)] @call
 (#match? @callee "^[A-Z]|[.]"))
((jsx_opening_element name: (identifier) @label) (#match? @label "^[a-z]"))
((jsx_self_closing_element name: (identifier) @label) (#match? @label "^[a-z]"))
((jsx_closing_element name: (identifier) @label) (#match? @label "^[a-z]"))
([(jsx_opening_element name: (_) @operand) (jsx_self_closing_element name: (_) @operand)]
  @expression.props)
(jsx_attribute . (property_identifier) @label (jsx_expression (_) @labelled)?)
