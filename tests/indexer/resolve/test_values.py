from nib_indexer.resolve.syntax.values import Foreign, argument, pruned


def test_a_wide_type_is_cut_to_its_outer_levels():
    value = Foreign("leaf")
    for _ in range(4):
        value = Foreign("box", (value,) * 8)
    inner = argument(pruned(value), 0)
    assert inner == Foreign("box", (None,) * 8)


def test_a_narrow_type_is_kept_whole():
    value = Foreign("list", (Foreign("map", (Foreign("str"), Foreign("list", (Foreign("int"),)))),))
    assert pruned(value) == value
