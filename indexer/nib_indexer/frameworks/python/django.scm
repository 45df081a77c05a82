; Each call is mounted by the lists that hold it.
((call function: [(identifier) @_call (attribute attribute: (_) @_call)] arguments: (_) @arguments) @route
 (#any-of? @_call "path" "re_path" "url")
 (#set! path "0 route") (#set! handler "1 view") (#set! name "name") (#set! needs_mount))
((call function: [(identifier) @_call (attribute attribute: (_) @_call)] arguments: (_) @arguments) @mount
 (#any-of? @_call "path" "re_path" "url")
 (#set! path "0 route") (#set! mounted "1 view") (#set! needs_mount))
((assignment left: (_) @_setting right: (_) @mounted) @mount (#eq? @_setting "ROOT_URLCONF"))

; The REST framework
((call function: (_) @_class) @group (#match? @_class "^[\\w.]*Router$") (#set! needs_mount))
((call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @route
 (#eq? @_call "register") (#set! path "0 prefix") (#set! handler "1 viewset") (#set! name "2 basename"))
