"""Archives, dumps and saved tiles, as NumPy and the safetensors package write and read them."""

import json
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest

X = np.arange(256, dtype="f4").reshape(4, 64)
LOOP = """.global x, f32[3,8] = iota(0, 1)
.blocks 2
.tile %t, vec, f32[1,8]
.for %row, 0, 3
    tload %t, x[%row, 0]
    pipe_barrier all
.endfor
"""


@pytest.fixture
def add(programs):
    return programs / "first/add.pto"


def safetensors_bytes(header, data):
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz_in_and_out(command, add, save):
    save("in.npz", x=np.asfortranarray(X), other=X.astype(">f4"), notes=np.array(["text"]))
    save("wanted.npz", z=X + X)
    command("run", add, "--in", "in.npz", "--in", "y=in.npz:other", "--compare", "wanted.npz",
            "--out", "z=out.npz", "--out", "x=out.npz:first", "--out", "all.npz")
    assert zipfile.ZipFile("out.npz").testzip() is None
    assert sorted(np.load("out.npz")) == ["first", "z"]
    np.testing.assert_array_equal(np.load("out.npz")["z"], X + X)
    assert sorted(np.load("all.npz")) == ["x", "y", "z"]


def test_safetensors_by_its_specification(command, copier):
    Path("copy.pto").write_text(copier("bf16"))
    data = X.view("u2")[:, 1::2].tobytes()
    entry = {"dtype": "BF16", "shape": [4, 64], "data_offsets": [0, 512]}
    Path("in.safetensors").write_bytes(
        safetensors_bytes({"__metadata__": {"format": "pt"}, "layer.0.x": entry}, data))
    assert "y[3, 63] = 255.0" in command("run", "copy.pto", "--in", "x=in.safetensors:layer.0.x",
                                         "--out", "y=out.safetensors", "--show", "y[3, 63]")
    saved = Path("out.safetensors").read_bytes()
    [length] = struct.unpack("<Q", saved[:8])
    assert (json.loads(saved[8:8 + length]), saved[8 + length:]) == ({"y": entry}, data)


def test_safetensors_with_its_package(command, add):
    package = pytest.importorskip("safetensors.numpy")
    package.save_file({"x": X, "y": 2 * X}, "in.safetensors")
    command("run", add, "--in", "in.safetensors", "--out", "out.safetensors")
    np.testing.assert_array_equal(package.load_file("out.safetensors")["z"], 3 * X)


@pytest.mark.parametrize("name", ["stored.npz", "packed.npz", "x.safetensors"])
def test_a_truncated_archive_is_refused(command, add, name):
    np.savez("stored.npz", x=X)
    np.savez_compressed("packed.npz", x=X)
    command("run", add, "--out", "x=x.safetensors")
    whole = Path(name).read_bytes()
    for length in (0, 5, 40, len(whole) // 2, len(whole) - 30):
        Path(name).write_bytes(whole[:length])
        assert f"cannot load '{name}" in command("run", add, "--in", f"x={name}", status=2)


def test_a_changed_byte_is_noticed(command, add):
    np.savez("x.npz", x=X)
    spoilt = bytearray(Path("x.npz").read_bytes())
    spoilt[600] ^= 1
    Path("x.npz").write_bytes(spoilt)
    assert "checksum" in command("run", add, "--in", "x.npz", status=2)


@pytest.mark.parametrize("contents", [
    struct.pack("<Q", 1 << 60) + b"{}",
    safetensors_bytes({"x": {"dtype": "F32", "shape": [1 << 40, 1 << 40], "data_offsets": [0, 4]}},
                      bytes(4)),
    safetensors_bytes({"x": {"dtype": "F32", "shape": [4, 64], "data_offsets": [1024, 0]}},
                      bytes(1024)),
    struct.pack("<Q", 100000) + b"[" * 100000], ids=["header", "shape", "offsets", "nesting"])
def test_an_impossible_safetensors_file_is_refused(command, add, contents):
    Path("x.safetensors").write_bytes(contents)
    assert "cannot load 'x.safetensors" in command("run", add, "--in", "x.safetensors", status=2)


def test_a_missing_key_lists_the_others(command, add):
    np.savez("in.npz", a=X, b=X)
    assert "a, b" in command("run", add, "--in", "x=in.npz", status=2)
    assert "no array of 'in.npz' has the name" in command("run", add, "--in", "in.npz", status=2)


def test_an_archive_that_checks_no_output_fails(command, add):
    np.savez("case.npz", x=X, y=X, out=X)
    assert "NAME=case.npz:out" in command("run", add, "--in", "case.npz", "--compare", "case.npz",
                                          status=1)


def test_an_output_cannot_drop_the_arrays_of_an_input(command, add):
    np.savez("model.npz", x=X, precious=X)
    command("run", add, "--in", "model.npz", "--out", "z=model.npz", status=2)
    assert sorted(np.load("model.npz")) == ["precious", "x"]


def test_a_pointer_has_the_shape_of_its_view(command, programs):
    X.tofile("x.bin")
    printed = command("run", programs / "first/add.cpp", "--in", "x=x.bin", "--in", "y=x.bin",
                      "--out", "z=z.npy", "--show", "z[1, 2]", "--show", "z[66]")
    assert "z[1, 2] = 132.0\nz[66] = 132.0" in printed
    np.testing.assert_array_equal(np.load("z.npy"), X + X)


def test_a_dump_has_each_execution_of_each_core(command):
    Path("loop.pto").write_text(LOOP)
    command("run", "loop.pto", "--dump", "5=tiles.npz")
    assert {key: tile.tolist() for key, tile in np.load("tiles.npz").items()} == {
        f"vector{core}/{row}/t": [list(range(8 * row, 8 * row + 8))]
        for core in range(2) for row in range(3)}
    assert "line 2" in command("run", "loop.pto", "--dump", "2=tiles.npz", status=2)
    assert "--dump: the program has no file" in command("run", "loop.pto", "--dump", "x:5=t.npz",
                                                        status=2)


def test_the_repl_saves_an_operand(command, add):
    command("repl", add, stdin="continue\nsave z[1:3, 0:4] z.npy\n")
    np.testing.assert_array_equal(np.load("z.npy"), X[1:3, 0:4] + 0.5)
    command("repl", add, "--schedule", "eager", stdin="until 20\nsave %sum sum.npz\n"
            "save x sum.npz\n")
    assert sorted(np.load("sum.npz")) == ["sum", "x"]
    np.testing.assert_array_equal(np.load("sum.npz")["sum"], X + 0.5)
