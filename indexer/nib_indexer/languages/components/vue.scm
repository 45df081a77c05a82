(script_element (raw_text) @script)
(interpolation (raw_text) @expression)
((element
  (_ (directive_attribute (directive_name) @_name (quoted_attribute_value (attribute_value) @loop))))
  @scope
 (#eq? @_name "v-for"))
((template_element
  (_ (directive_attribute (directive_name) @_name (quoted_attribute_value (attribute_value) @loop))))
  @scope
 (#eq? @_name "v-for"))
([(element (_ (_ (quoted_attribute_value (attribute_value) @pattern)) @_slot))
  (template_element (_ (_ (quoted_attribute_value (attribute_value) @pattern)) @_slot))] @scope
 (#match? @_slot "^(#|v-slot|slot-scope)"))
((directive_attribute [(quoted_attribute_value (attribute_value) @expression) (attribute_value) @expression])
  @_directive
 (#not-match? @_directive "^(#|v-slot|v-for)"))
([(start_tag (tag_name) @tag) (self_closing_tag (tag_name) @tag)] (#match? @tag "^[A-Z]|-"))
