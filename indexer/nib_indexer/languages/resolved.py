"""Languages whose uses are resolved through scopes, imports and types."""

import keyword
from dataclasses import replace

from nib_indexer.model.language import Language, Semantics


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_PYTHON = Semantics(
    linker="python",
    bare_members="in_body",
    hoists=True,
    is_dynamic=True,
    retypings=("isinstance({},",),
    self_names=("self",),
    class_names=("cls", "Self"),
    super_names=("super",),
    constructors=("__init__", "__new__"),
    wrapper_types=_names("Optional Union Annotated ClassVar Final Awaitable type Type"),
    collection_types=_names(
        "list List set Set frozenset Sequence MutableSequence Iterable Iterator AsyncIterator"
        " Collection deque dict Dict Mapping MutableMapping defaultdict"
    ),
    mapping_types=_names("dict Dict Mapping MutableMapping defaultdict"),
    item_methods=_names("get pop popleft setdefault"),
    view_methods=_names("values copy"),
    memberless_bases=_names("object ABC Generic Protocol"),
)

_ECMASCRIPT = Semantics(
    linker="javascript",
    hoists=True,
    super_names=("super",),
    constructors=("constructor",),
    wrapper_types=_names("Promise Readonly Partial Required NonNullable Awaited"),
    wrapper_methods=_names("then catch finally"),
    retypings=("{} instanceof ",),
    collection_types=_names("Array ReadonlyArray Set ReadonlySet Map WeakMap Record Iterable"),
    item_methods=_names("get at find pop shift"),
    view_methods=_names("values filter slice sort reverse"),
    visiting_methods=_names("map flatMap forEach filter find findIndex some every sort"),
)
_JAVASCRIPT = replace(_ECMASCRIPT, is_dynamic=True, retypings=("{} instanceof ", "{} = "))
_GO = Semantics(linker="go", redeclares=True, self_names=())
_RUST = Semantics(
    linker="rust",
    methods_apart=True,
    self_names=("self",),
    class_names=("Self",),
    wrapper_types=_names("Box Rc Arc Pin Cow Ref RefMut MutexGuard"),
    wrapper_methods=_names("clone as_ref as_mut deref borrow into_owned"),
    collection_types=_names("Option Result Vec VecDeque HashSet BTreeSet RefCell Mutex RwLock"),
    item_methods=_names("unwrap expect unwrap_or_default unwrap_or_else borrow borrow_mut"),
    view_methods=_names(
        "iter iter_mut into_iter as_ref as_mut clone cloned take ok ok_or ok_or_else map_err"
        " context with_context get get_mut first last pop next rev filter lock read write"
    ),
    visiting_methods=_names("map and_then filter filter_map flat_map for_each find any all"),
)
_JAVA = Semantics(
    linker="java",
    bare_members="always",
    methods_apart=True,
    overloads=True,
    super_names=("super",),
    collection_types=_names(
        "List ArrayList Set HashSet Collection Iterable Iterator Queue Deque Optional Map HashMap"
    ),
    mapping_types=_names("Map HashMap"),
    item_methods=_names("get next peek poll pop orElse orElseThrow getFirst getLast"),
    view_methods=_names("values iterator stream filter sorted findFirst"),
    visiting_methods=_names("map flatMap forEach filter anyMatch allMatch ifPresent removeIf"),
    memberless_bases=_names("Object Serializable Cloneable"),
)
_C = Semantics(
    linker="c",
    bare_members="always",
    overloads=True,
    wrapper_types=_names("unique_ptr shared_ptr optional"),
    wrapper_methods=_names("get reset release swap value value_or has_value emplace"),
    collection_types=_names("vector deque list span"),
    item_methods=_names("at front back"),
    memberless_bases=("enable_shared_from_this",),
)

_STATEMENTS = _names(
    "export_statement lexical_declaration variable_declaration ambient_declaration"
    " expression_statement"
)
# Macros that expand to attributes or to nothing, in the places where they derail the parser.
_C_NOISE = rb"""(?mx)
    (?:(?<=\bclass[ ])|(?<=\bstruct[ ])) [A-Z][A-Z0-9_]+ (?=[ ]+\w+\s*(?:final\s*)?[:{])
  | ^[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=[ \t]*$)
  | ^[ \t]+[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=\n\s*(?:/\*.*\*/\s*)?[A-Za-z_])
  | (?<=;\n)[ \t]+[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=\n)
  | ^[ \t]*[A-Z][A-Z0-9]*_[A-Z0-9_]+
    (?=[ ]+(?!const\b[ *]*\w+[ ]*[;=,)])[\w:<>]+[ *&]+[\w:~*]+[ ]*[\w(;=*])
  | \b[A-Z_]*(?:GUARDED_BY|LOCKS?_[A-Z]+|_ATTRIBUTE)[A-Z_]*\([^()\n]*\) (?=[ ]*[;{=])
"""


def _ecmascript(
    name: str, suffixes: str, queries: str, semantics: Semantics = _ECMASCRIPT
) -> Language:
    return Language(
        name,
        _names(suffixes),
        queries=_names(queries),
        family="javascript",
        wrappers=_STATEMENTS,
        semantics=semantics,
    )


def _c_family(name: str, suffixes: str, queries: str) -> Language:
    return Language(
        name,
        _names(suffixes),
        queries=_names(queries),
        family="c",
        wrappers=_names("template_declaration type_definition declaration field_declaration"),
        has_macros=True,
        noise=_C_NOISE,
        semantics=_C,
    )


RESOLVED = (
    Language(
        "python",
        (".py", ".pyi", ".pyw"),
        comment="#",
        has_docstrings=True,
        keywords=frozenset(map(str.encode, keyword.kwlist)),
        semantics=_PYTHON,
    ),
    _ecmascript("typescript", ".ts .mts .cts", "typescript ecmascript"),
    _ecmascript("tsx", ".tsx", "typescript jsx ecmascript"),
    _ecmascript("javascript", ".js .jsx .mjs .cjs", "javascript jsx ecmascript", _JAVASCRIPT),
    Language(
        "go",
        (".go",),
        wrappers=_names("type_declaration var_declaration const_declaration"),
        semantics=_GO,
    ),
    Language("rust", (".rs",), semantics=_RUST),
    Language("java", (".java",), semantics=_JAVA),
    _c_family("c", ".c", "c"),
    # A .h file may be either, and C++'s grammar reads nearly all of C.
    _c_family("cpp", ".h .cc .cpp .cxx .hh .hpp .hxx .ipp .inl", "cpp c"),
)
