"""Vectors and the policies that use them, with tiny real ONNX models that are made here."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from hits import asker
from nib_indexer.base.errors import NibError
from nib_indexer.ranking.query import vectors
from nib_providers.core.tool import ToolError
from nib_server.cli.indexing import index
from support import write_files

MEANINGS = [["[UNK]"], ["parcel", "box"], ["sessions", "logins"], ["coupon", "voucher"]]


def write_model(folder, scores_pairs=False):
    """Words of one meaning share a vector. As a reranker, it counts the words for coupons."""
    onnx, np = pytest.importorskip("onnx"), pytest.importorskip("numpy")
    tokenizers = pytest.importorskip("tokenizers")
    ids = {word: n for n, word in enumerate(word for words in MEANINGS for word in words)}
    table = np.diag([0.01, 1, 1, 1]).repeat(list(map(len, MEANINGS)), axis=0).astype("f")
    nodes = "output = Gather(table, input_ids)"
    if scores_pairs:
        table = table[:, -1:]
        nodes = "each = Gather(table, input_ids) output = ReduceSum<axes=[1], keepdims=0>(each)"
    model = onnx.parser.parse_model(
        f"""<ir_version: 7, opset_import: ["": 11]>
        tiny (int64[B, T] input_ids) => (float[{"B, 1" if scores_pairs else "B, T, 4"}] output)
        {{ {nodes} }}"""
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(table, "table"))
    onnx.save(model, folder / "model.onnx")
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(ids, unk_token="[UNK]"))
    tokenizer.normalizer = tokenizers.normalizers.Lowercase()
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    if not vectors.has_extra():
        pytest.skip("needs the semantic extra")
    return write_model(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def provider(encoder, make_repo, shop_files, open_provider):
    provider = open_provider(make_repo(shop_files))
    vectors.build_vectors(provider.repository, encoder)
    return provider


def best(provider, query, policy):
    hits = asker(provider)("explore", query=query, policy=policy).hits
    return next((hit.name for hit in hits if hit.kind != "file"), None)


@pytest.mark.parametrize("policy", ["dense", "hybrid", "hybrid_rerank"])
def test_a_view_that_was_not_built_says_how_to_build_it(explore, policy):
    with pytest.raises(ToolError, match="mcp-nib index --semantic"):
        explore("cart", policy=policy)


def test_the_command_that_the_error_names_builds_it(encoder, make_repo, shop_files, open_provider):
    root = make_repo(shop_files)
    arguments = [str(root), "--semantic", "--encoder", encoder]
    result = CliRunner().invoke(index, arguments, catch_exceptions=False)
    assert result.stdout.strip().endswith("repo_manifest.json")
    assert best(open_provider(root), "a box", "dense") == "Girth"


def test_vectors_find_what_words_cannot(provider):
    assert best(provider, "a box", "auto") is None
    assert best(provider, "a box", "dense") == best(provider, "a box", "hybrid") == "Girth"
    assert best(provider, "quantize_cents", "hybrid") == "quantize_cents"


def test_only_changed_files_are_embedded_again(provider):
    def rows():
        (path,) = provider.repository.manifest_path.parent.glob("vectors*.sqlite")
        with closing(sqlite3.connect(path)) as database:
            return dict(database.execute("SELECT path, rowid FROM vectors"))

    root, before = provider.repository.root, rows()
    (root / "ship/parcel.go").unlink()
    write_files(root, {"shop/money.py": "def wrap(parcel): ...\n"})
    assert best(provider, "a box", "dense") == "wrap"
    assert {path for path, _ in before.items() ^ rows().items()} == {
        "ship/parcel.go",
        "shop/money.py",
    }
    assert "vectors" in json.loads(provider.repository.manifest_path.read_text())["views"]


def test_the_reranker_is_added_on_request_and_changes_the_order(provider, tmp_path):
    write_files(
        provider.repository.root, {"a.py": "def ship_a(x): ...\ndef ship_b(voucher): ...\n"}
    )
    with pytest.raises(ToolError, match="--reranker"):
        best(provider, "ship the box", "hybrid_rerank")
    vectors.build_vectors(provider.repository, reranker=write_model(tmp_path, scores_pairs=True))
    assert best(provider, "ship the box", "hybrid") == "ship_a"
    assert best(provider, "ship the box", "hybrid_rerank") == "ship_b"


def test_a_bad_model_is_refused_and_the_view_is_kept(provider, encoder, tmp_path):
    with pytest.raises(NibError, match=r"must hold tokenizer\.json"):
        vectors.build_vectors(provider.repository, str(tmp_path))
    write_files(tmp_path, {"tokenizer.json": "{", "model.onnx": "nonsense"})
    with pytest.raises(NibError, match="Cannot load"):
        vectors.build_vectors(provider.repository, str(tmp_path))
    with pytest.raises(NibError, match="cross-encoder"):
        vectors.build_vectors(provider.repository, reranker=encoder)
    assert best(provider, "a box", "dense") == "Girth"


def test_vectors_of_a_newer_format_are_refused(make_repo, open_provider):
    provider = open_provider(make_repo({"a.py": "x = 1\n"}))
    best(provider, "x", "auto")
    provider.repository.set_view("vectors", {"format": vectors.FORMAT + 1})
    with pytest.raises(ToolError, match="Upgrade"):
        best(provider, "x", "dense")
    with pytest.raises(NibError, match="Upgrade"):
        vectors.build_vectors(provider.repository)
