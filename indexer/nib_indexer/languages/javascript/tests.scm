; Jest, Vitest, Mocha, Jasmine, Playwright, AVA, tap, QUnit, Deno and Node's own runner.
; A title that `each` fills in from a table is only a pattern.
((call_expression
  function: (call_expression function: (member_expression) @runner)
  arguments: (arguments . (_) @computed . (_))) @test.group
 (#match? @runner "^[fx]?(describe|suite)(\\.\\w+)*\\.(each|for)$"))
((call_expression
  function: (call_expression function: (member_expression) @runner)
  arguments: (arguments . (_) @computed . (_))) @test.case
 (#match? @runner "^[fx]?(it|test)(\\.\\w+)*\\.(each|for|prop)$"))
((call_expression
  function: [(identifier) @runner (member_expression) @runner (call_expression function: (_) @runner)]
  arguments: (arguments
    . [(string) @title (template_string) @title
       (identifier) @computed (member_expression) @computed (binary_expression) @computed]
    [(arrow_function) (function_expression)])) @test.group
 (#match? @runner "^([fx]?(describe|context)|suite|test\\.describe|QUnit\\.module)(\\.\\w+)*$"))
((call_expression
  function: [(identifier) @runner (member_expression) @runner (call_expression function: (_) @runner)]
  arguments: [
    (arguments
      . [(string) @title (template_string) @title]
      . [(arrow_function) (function_expression) (generator_function) (call_expression) (identifier) (object)])
    (arguments
      . [(identifier) (member_expression) (binary_expression) (call_expression)] @computed
      . [(arrow_function) (function_expression)])
  ]) @test.case
 (#match? @runner "^([fx]?(it|test)|specify|(t|tap|Deno|QUnit)\\.test)(\\.(only|skip|todo|fixme|fail|fails|failing|concurrent|sequential|serial|skipIf|runIf))*$"))
