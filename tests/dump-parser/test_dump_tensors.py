"""The files that dump-parser writes, loaded with numpy."""

import csv
import json
import math

import numpy as np
import pytest
from made_dumps import EXCEPTION, NAME, TIME, holding, make


def run(npudiag, *args):
    result = npudiag.json("run", "dump-parser", *args)
    assert result.status == 0, result.stderr
    return result


def load(result, ending):
    (path,) = result.out.glob(f"dump-parser/**/*.{ending}.npy")
    return np.load(path)


def written(result):
    return sorted(path.name for path in result.out.glob("dump-parser/**/*") if path.is_file())


def tensors(result):
    return result.findings("dump")[0]["facts"]["tensors"]


@pytest.mark.parametrize("inline", [False, True])
def test_numpy_types_come_back_with_numpys_statistics(npudiag, tmp_path, inline):
    names = "float16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64 bool complex64 complex128"
    values = np.random.default_rng(1).integers(0, 120, (3, 7001)) * 0.75
    arrays = [values.astype(name) for name in names.split()]
    specs = [f"input:{array.dtype}:3x7001:{holding(tmp_path, array.tobytes())}" for array in arrays]
    result = run(npudiag, make(tmp_path / "in" / NAME, *specs, inline=inline))
    for index, (array, facts) in enumerate(zip(arrays, tensors(result), strict=True)):
        loaded = load(result, f"input.{index}.{array.dtype}")
        assert loaded.dtype == array.dtype and np.array_equal(loaded, array)
        assert facts["zeros"] == (array == 0).sum()
        if array.dtype.kind == "c":
            assert "mean" not in facts
            continue
        wide = array.astype(float)
        assert [facts[key] for key in ("min", "max", "mean", "std")] == pytest.approx(
            [wide.min(), wide.max(), wide.mean(), wide.std()], rel=1e-12
        )


def minifloat(code, exponent_bits, mantissa_bits, bias):
    sign, rest = divmod(code, 1 << exponent_bits + mantissa_bits)
    exponent, mantissa = divmod(rest, 1 << mantissa_bits)
    return (-1.0) ** sign * (bool(exponent) + mantissa / 2**mantissa_bits) * 2.0 ** (max(exponent, 1) - bias)


def hifloat8(code):
    special = {0x00: 0.0, 0x80: math.nan, 0x6F: math.inf, 0xEF: -math.inf}
    sign, bits = (-1) ** (code >> 7), f"{code:08b}"[1:]
    for prefix, width in (("11", 4), ("10", 3), ("01", 2), ("001", 1), ("0001", 0)):
        if bits.startswith(prefix) and code not in special:
            field, mantissa = bits[len(prefix) :][:width], bits[len(prefix) + width :]
            exponent = (-1) ** int(field[0]) * int("1" + field[1:], 2) if width else 0
            return sign * (1 + int(mantissa, 2) / 2 ** len(mantissa)) * 2.0**exponent
    return special.get(code, sign * 2.0 ** (code % 8 - 23))


CODES = range(256)
NIBBLES = [half for code in CODES for half in (code & 15, code >> 4)]
NARROW_TYPES = {
    "hifloat8": [hifloat8(code) for code in CODES],
    "float8_e5m2": [math.nan if math.isnan(x) else x for x in (np.arange(256, dtype="<u2") << 8).view("<f2")],
    "float8_e4m3fn": [math.nan if code & 127 == 127 else minifloat(code, 4, 3, 7) for code in CODES],
    "float8_e8m0": [math.nan if code == 255 else 2.0 ** (code - 127) for code in CODES],
    "float4_e2m1": [minifloat(code, 2, 1, 1) for code in NIBBLES],
    "float4_e1m2": [minifloat(code, 1, 2, 1) for code in NIBBLES],
    "int4": [code - 16 * (code > 7) for code in NIBBLES],
    "int8": [code - 256 * (code > 127) for code in CODES],
    "qint8": [code - 256 * (code > 127) for code in CODES],
}


@pytest.mark.parametrize("name", NARROW_TYPES)
def test_every_code_of_a_narrow_type(npudiag, tmp_path, name):
    expected = np.array(NARROW_TYPES[name], dtype="i1" if "int" in name else "<f4")
    result = run(npudiag, make(tmp_path / NAME, f"input:{name}:{len(expected)}:fill=codes"))
    assert load(result, name).tobytes() == expected.tobytes()
    assert tensors(result)[0]["nan"] == np.isnan(expected).sum()
    assert tensors(result)[0]["max"] == expected[np.isfinite(expected)].max()


def test_bfloat16_and_complex32_are_widened(npudiag, tmp_path):
    codes = np.arange(65536, dtype="<u2")
    file = holding(tmp_path, codes.tobytes())
    result = run(npudiag, make(tmp_path / NAME, f"input:bfloat16:65536:{file}", f"output:complex32:32768:{file}"))
    assert load(result, "bfloat16").tobytes() == (codes.astype("<u4") << 16).tobytes()
    assert np.array_equal(load(result, "complex32").view("<f4"), codes.view("<f2").astype("<f4"), equal_nan=True)


def blocked(array, axis, block):
    """Pads an axis with NaN, and splits it into blocks."""
    pads = [(0, -size % block if at == axis else 0) for at, size in enumerate(array.shape)]
    padded = np.pad(array, pads, constant_values=np.nan)
    return padded.reshape(*array.shape[:axis], -1, block, *array.shape[axis + 1 :])


def ramp(*shape):
    return np.arange(math.prod(shape), dtype="<f4").reshape(shape)


NCHW, NCDHW, MATRICES = ramp(5, 19, 2, 3), ramp(2, 19, 2, 3, 4), ramp(2, 20, 35)
FIVE_D = blocked(NCHW, 1, 16).transpose(0, 1, 3, 4, 2)
FRACTAL_Z = blocked(blocked(NCHW, 1, 8), 0, 4).transpose(2, 4, 5, 0, 1, 3).reshape(-1, 2, 4, 8)
SIX_D = blocked(NCDHW, 1, 16).transpose(0, 3, 1, 4, 5, 2)
LAYOUTS = [
    ("FRACTAL_NZ", blocked(blocked(MATRICES, 2, 8), 1, 16).transpose(0, 3, 1, 2, 4), MATRICES, "original", MATRICES),
    ("FRACTAL_NZ", blocked(blocked(ramp(1, 35), 1, 8), 0, 16).transpose(2, 0, 1, 3), ramp(35), "ND", ramp(35)),
    ("NC1HWC0", FIVE_D, NCHW, "original", NCHW),
    ("NC1HWC0", FIVE_D, NCHW.transpose(0, 2, 3, 1), "NCHW", NCHW),
    ("FRACTAL_Z", FRACTAL_Z, NCHW.transpose(2, 3, 1, 0), "original", NCHW.transpose(2, 3, 1, 0)),
    ("FRACTAL_Z", FRACTAL_Z, NCHW, "NHWC", NCHW.transpose(0, 2, 3, 1)),
    ("NDC1HWC0", SIX_D, NCDHW, "NDHWC", NCDHW.transpose(0, 2, 3, 4, 1)),
    ("NCHW", NCHW, NCHW, "NHWC", NCHW.transpose(0, 2, 3, 1)),
]


@pytest.mark.parametrize("format, stored, original, layout, expected", LAYOUTS)
def test_layouts_return_without_their_padding(npudiag, tmp_path, format, stored, original, layout, expected):
    shape, original_shape = ("x".join(map(str, array.shape)) for array in (stored, original))
    spec = f"input:float32:{shape}:format={format}:{holding(tmp_path, stored.tobytes())}"
    dump = make(tmp_path / NAME, f"{spec}:original={original_shape}", spec)
    result = run(npudiag, dump, "--layout", layout)
    assert np.array_equal(load(result, "input.0.float32"), expected)
    assert (tensors(result)[0]["nan"], tensors(result)[0]["converted_shape"]) == (0, list(expected.shape))
    given = run(npudiag, dump, "--layout", layout, "--tensor", "input.1", "--shape", original_shape.replace("x", ","))
    assert np.array_equal(load(given, "float32"), expected)


def test_size_against_shape(npudiag, tmp_path):
    specs = ["2x3:bytes=64", "2x3:bytes=10", "scalar", "scalar:bytes=8", "0x3"]
    dump = make(tmp_path / "in" / NAME, *(f"input:int32:{spec}" for spec in specs))
    result = run(npudiag, dump)
    assert [load(result, f"input.{index}.int32").shape for index in range(5)] == [(2, 3), (2,), (), (2,), (0, 3)]
    assert [(f["facts"]["index"], f["facts"]["needed"]) for f in result.findings("size-mismatch")] == [(1, 24)]


def test_a_shape_that_overflows_is_damage_and_the_tensor_is_flat(npudiag, tmp_path):
    result = run(npudiag, make(tmp_path / NAME, f"input:int8:{2**32}x{2**32}:bytes=4"))
    assert "too large" in result.findings("damaged-input")[0]["message"]
    assert load(result, "int8").shape == (4,)


def kernel_json(*inputs):
    return json.dumps({"supportInfo": {"inputs": inputs, "outputs": [{"index": 0, "dtype": "float"}]}})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_types_come_from_the_json_beside_a_dump_if_they_fit(npudiag, tmp_path, encoding):
    specs = ["input:float16:4", "input:int32:4", "input:int8:3", "output:float32:2"]
    dump = make(tmp_path / "in" / EXCEPTION, *(f"{spec}:header=shape" for spec in specs), "tiling:uint8:8")
    by_width = {"index": 0, "dtype": "float16", "dtype_match_mode": "DtypeByte"}
    others = [{"index": 1, "dtype": "int32"}, {"index": 2, "dtype": "int16"}, {"index": 3, "dtype": "int8"}]
    npudiag.write("in/kernel.json", kernel_json(by_width, None, others).encode(encoding))
    npudiag.write("in/other.json", "{not json")
    for path in (dump, dump.parent):
        result = run(npudiag, path)
        assert [tensor.get("dtype") for tensor in tensors(result)] == ["float16", "int32", None, None, "float32"]
        assert "DtypeByte" in result.findings("dump")[0]["message"]


def test_two_kernels_give_no_types_until_one_is_chosen(npudiag, tmp_path):
    make(tmp_path / "in" / EXCEPTION, "input:float16:4:header=size")
    for name in ("int16", "float16"):
        npudiag.write(f"in/{name}.json", kernel_json({"index": 0, "dtype": name}))
    assert written(run(npudiag, "in")) == [f"{EXCEPTION}.input.0.bin"]
    assert tensors(run(npudiag, "in", "--kernel-json", "in/int16.json"))[0]["dtype"] == "int16"
    assert tensors(run(npudiag, "in", "--kernel-json", "in/int16.json", "--dtype", "bf16"))[0]["dtype"] == "bfloat16"


def test_a_cut_kernel_json_is_reported_once(npudiag, tmp_path):
    for name in (EXCEPTION, NAME):
        make(tmp_path / "in" / name, "input:float16:4:header=size")
    npudiag.write("in/kernel.json", kernel_json()[:-1])
    assert [f["evidence"][0]["file"] for f in run(npudiag, "in").findings("damaged-input")] == ["kernel.json"]


def test_a_bare_bin_needs_a_type(npudiag):
    path = npudiag.write("x.bin", ramp(6).tobytes())
    assert np.array_equal(load(run(npudiag, path, "--dtype", "float32", "--shape", "2,3"), "float32"), ramp(2, 3))
    assert npudiag.json("run", "dump-parser", path).status == 2


def test_options_choose_what_is_written_and_never_what_is_checked(npudiag, tmp_path):
    make(tmp_path / "in" / NAME, "input:float32:250", "output:float32:250:nan=3")
    make(tmp_path / "in" / EXCEPTION, "input:float32:250")
    exception = f"{EXCEPTION}.input.0.float32.npy"
    finite, with_nan = f"{NAME}.input.0.float32.npy", f"{NAME}.output.0.float32.npy"
    for options, expected in [
        ("--extract-limit 1200", [exception]),
        ("--extract-limit 2400", [with_nan, exception]),
        ("--extract-limit 1 --extract all", [finite, with_nan, exception]),
        ("--extract non-finite", [with_nan]),
        ("--extract none", []),
        ("--tensor output.0 --raw", [with_nan.replace("npy", "bin"), with_nan]),
    ]:
        result = run(npudiag, "in", *options.split())
        assert written(result) == expected
        assert all("mean" in tensor for dump in result.findings("dump") for tensor in dump["facts"]["tensors"])
        assert ("--extract all" in result.stdout) == options.endswith("00")


def test_long_names_go_through_mapping_csv_both_ways(npudiag, tmp_path):
    long_name = f'Add.{"算" * 74},".1.2.{TIME}'
    make(tmp_path / "in/sub" / long_name, "output:float32:2")
    hashed = make(tmp_path / "in/sub/12345678901234567890", "output:int8:2")
    npudiag.write("in/sub/mapping.csv", f"{hashed.name},Mul.m.5.4.{TIME}\r\n")
    npudiag.write("in/mapping.csv", f"{hashed.name},Wrong.w.1.1.{TIME}\n")
    result = run(npudiag, "in")
    with open(result.out / "dump-parser/sub/mapping.csv", encoding="utf-8") as file:
        ((short, full),) = csv.reader(file)
    assert full == f"{long_name}.output.0.float32.npy"
    assert np.load(result.out / "dump-parser/sub" / short).shape == (2,)
    for each in (result, run(npudiag, hashed)):
        assert each.findings("dump")[0]["facts"]["op_type"] == "Mul"


@pytest.mark.parametrize(
    "option, value, said",
    [
        ("--dtype", "flaot16", "float16"),
        ("--dtype", "in.0=int8", "input.0"),
        ("--shape", "2,,3", "1,3,224,224"),
        ("--kernel-json", "absent.json", "absent.json"),
        ("--max-rank", "0", "at least 1"),
    ],
)
def test_a_wrong_option_is_explained(npudiag, tmp_path, option, value, said):
    result = npudiag.json("run", "dump-parser", option, value, make(tmp_path / NAME, "input:int8:1"))
    assert result.status == 2 and said in result.stderr
