(script_element (raw_text) @script)
[(expression (raw_text_expr) @expression) (attribute_name (raw_text_expr) @expression)
 (if_start_expr (raw_text_expr) @expression) (else_if_expr (raw_text_expr) @expression)
 (key_start_expr (raw_text_expr) @expression) (html_expr (raw_text_expr) @expression)
 (const_expr (raw_text_expr) @expression) (raw_text_each) @expression (raw_text_await) @expression
 (await_start_expr (special_block_keyword) . (raw_text_expr) @expression)
 (each_start_expr (special_block_keyword) . (raw_text_expr) @expression)]
(render_expr (snippet_name) @tag)
(render_expr (raw_text_expr) @expression)
(each_statement (each_start_expr (raw_text_each) @items (raw_text_expr) @pattern)) @scope
[(await_statement (await_start_expr (then) (raw_text_expr) @pattern))
 (then_statement (then_expr (raw_text_expr) @pattern))
 (catch_statement (catch_expr (raw_text_expr) @pattern))
 (snippet_statement (snippet_start_expr (raw_text_expr) @pattern))] @scope
(quoted_attribute_value (attribute_value) @interpolated)
((attribute_name) @directive (#match? @directive "^(use|transition|in|out|animate):"))
((attribute . (attribute_name) @directive .) (#match? @directive "^(bind|class|style):[^=]*$"))
([(start_tag (tag_name) @tag) (self_closing_tag (tag_name) @tag)] (#match? @tag "^[A-Z]|[.]"))
