; A heading stands for its section. The grammar opens no section for an underlined one.
(section . (atx_heading heading_content: (_) @name)) @definition.heading
(setext_heading heading_content: (_ (inline) @name)) @definition.heading
