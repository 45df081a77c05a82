"""What ranking knows about the English of programmers."""

from nib_indexer.ranking.index.terms import count_terms

BOILERPLATE = frozenset(
    count_terms(
        b"""actual additional after all allow also any appear because before behavior behaviour
        believe bug call case cause change code com consider context correct currently describe
        description detail doesn don environment error example expected fail feature find first fix
        following get github happen here however http https import incorrect information install
        instead issue just last like line linux look macos make modified more most need new now
        only org other output please possible problem propose recent reproduce result return run
        same see seem solution some something step suggest summary thanks think traceback try
        unexpected use version want way windows work wrong"""
    )
)
"""Terms of any bug report, which are rare in code and so would seem to tell much."""

_ALIKE = b"""
    check verify validate
    create make build construct
    delete remove drop
    get fetch retrieve
    find search lookup locate
    load read
    save store persist write
    send emit dispatch
    start begin launch
    stop halt terminate
    run execute
    show display render print
    change update modify
    calculate compute
    convert transform
    copy clone duplicate
    error exception failure
    config configuration settings
    auth authenticate
    init initialize setup
    args arguments
    params parameters
    dir directory folder
    db database
    msg message
    env environment
"""
_SYNONYMS = {
    term: [other for other in group if other != term]
    for group in map(count_terms, _ALIKE.splitlines())
    for term in group
}


def alike(term: str) -> list[str]:
    """A question says "checked" and "hashed" where the code says `verified` and `Hasher`."""
    return [*_SYNONYMS.get(term, ()), f"{term}er"]
