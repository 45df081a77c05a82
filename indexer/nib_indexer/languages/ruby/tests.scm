; RSpec, Minitest's specs and Rails' `test "..." do`.
((call
  receiver: (constant)? method: (_) @runner
  arguments: (_ . [(string) @title (constant) @computed (scope_resolution) @computed (simple_symbol) @computed])
  block: (_)) @test.group
 (#match? @runner "^([fx]?(describe|context|feature)|shared_(examples(_for)?|context))$"))
((call !receiver method: (_) @runner arguments: (_ . (string) @title) block: (_)) @test.case
 (#match? @runner "^([fx]?(it|specify|example|scenario)|test|should)$"))
((call !receiver method: (_) @runner !arguments block: (_ body: (_) @computed)) @test.case
 (#any-of? @runner "it" "specify"))
