; Subtests, and Ginkgo. One that takes its title from a table is left to the function around it.
((call_expression
  function: (selector_expression field: (_) @_method) @runner
  arguments: (argument_list . [(interpreted_string_literal) (raw_string_literal)] @title . (func_literal) .))
  @test.case
 (#eq? @_method "Run"))
((call_expression
  function: (_) @runner
  arguments: (argument_list . (interpreted_string_literal) @title (func_literal))) @test.group
 (#match? @runner "^(ginkgo\\.)?[FPX]?(Describe|Context|When)$"))
((call_expression
  function: (_) @runner
  arguments: (argument_list . (interpreted_string_literal) @title (func_literal))) @test.case
 (#match? @runner "^(ginkgo\\.)?[FPX]?(It|Specify|DescribeTable)$"))
