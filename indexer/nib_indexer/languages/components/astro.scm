[(frontmatter_js_block) @script (script_element (raw_text) @script)]
[(attribute_js_expr) (attribute_backtick_string)] @expression
; Its own markup is JSX to the parser, which so finds all that lies inside.
(html_interpolation) @braced
([(start_tag (tag_name) @tag) (self_closing_tag (tag_name) @tag)] (#match? @tag "^[A-Z]|[.]"))
