"""Compiles the kernel that a row names, and reads its registers and spills.

A row holds the flags of `tilefit check`, of which the rarer are in `flags`, and a `kernel`:

  matmul     C += A x B on memrefs, by tilefit-codegen. Under triton, triton_gemm.py's
  linear     A x B on tensors, by `tilefit compile`
  fused      The same, with a bias and GELU
  quantized  A x B, with a B that is decoded and scaled
  conv       A padded convolution, by `tilefit compile`
  attention  By `tilefit compile`. Under triton, triton_kernels.py's
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import cases
from support import tilefit

KEYS = ["backend", "target", "types", "layout", "problem", "block", "warps", "stages", "instr"]
COLUMNS = ["kernel", *KEYS, "flags", "registers", "spilled_bytes"]
PARALLEL = 'iterator_types = ["parallel", "parallel"]'


def check(row):
    flags = [f"--{key}={row[key]}" for key in KEYS if row.get(key)]
    return tilefit("check", *flags, *row["flags"].split())


def complete(row, tile):
    """The row, with all that a search chose for it."""
    spelled = {
        key: "x".join(map(str, value)) if isinstance(value, list) else value
        for key, value in tile.items()
    }
    flags = row["flags"].split()
    flags += [
        f"--{key.replace('_', '-')}={spelled[key]}" for key in ("cluster", "split_k") if key in tile
    ]
    flags += [f"--set={key}={json.dumps(value)}" for key, value in tile.get("options", {}).items()]
    chosen = {key: spelled[key] for key in KEYS if key in tile}
    return row | chosen | {"flags": " ".join(dict.fromkeys(flags))}


def attribute_of(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {attribute_of(it)}" for key, it in value.items()) + "}"
    return json.dumps(value)


def request_for(tile):
    keys = ("block", "warps", "stages", "instruction", "cluster", "split_k", "options")
    return {key: tile[key] for key in keys if key in tile}


def shapes_of(row):
    """The loops of A, B and C, slowest first, and the size of each loop."""
    orders = zip(("mk", "kn", "mn"), row["layout"])
    loops = [loops if order == "r" else loops[::-1] for loops, order in orders]
    return loops, dict(zip("mnk", row["problem"].split("x")))


def tensor(sizes, element):
    return f"tensor<{'x'.join(map(str, sizes))}x{cases.stored(element)}>"


def map_of(results):
    return f"affine_map<(m, n, k) -> ({', '.join(results)})>"


def product(row, tile, arguments=None, producer="", epilogue=""):
    """A function of A and B. Or one of A and `arguments`, from which `producer` makes B.

    An `epilogue` is the body of a generic that takes each sum and its column's bias.
    """
    loops, sizes = shapes_of(row)
    element, _, _, result = row["types"].split(",")
    a, b, c = (tensor(map(sizes.get, it), of) for it, of in zip(loops, (element, element, result)))
    dynamic = ", ".join(f"%{loop}" for loop in loops[2] if sizes[loop] == "?")
    arguments, bias = arguments or f"%b: {b}", tensor([sizes["n"]], result)
    if epilogue:
        arguments += f", %bias: {bias}"
        maps = ", ".join(f"affine_map<(m, n) -> ({it})>" for it in ("m, n", "n", "m, n"))
        epilogue = f"""%d = linalg.generic {{indexing_maps = [{maps}], {PARALLEL}}}
      ins(%c, %bias : {c}, {bias}) outs(%empty : {c}) {{
  ^body(%sum: {result}, %term: {result}, %unused: {result}):
    {epilogue}
  }} -> {c}"""
    return f"""func.func @f(%a: {a}, {arguments}) -> {c} {{
  {producer}
  %m_at = arith.constant {loops[0].index("m")} : index
  %n_at = arith.constant {loops[1].index("n")} : index
  %m = tensor.dim %a, %m_at : {a}
  %n = tensor.dim %b, %n_at : {b}
  %zero = arith.constant {0 if result == "i32" else 0.0} : {result}
  %empty = tensor.empty({dynamic}) : {c}
  %zeros = linalg.fill ins(%zero : {result}) outs(%empty : {c}) -> {c}
  %c = linalg.contract indexing_maps = [{", ".join(map(map_of, loops))}]
    {{tilefit.tile = {attribute_of(request_for(tile))}}}
    ins(%a, %b : {a}, {b}) outs(%zeros : {c}) -> {c}
  {epilogue}
  return {"%d" if epilogue else "%c"} : {c}
}}"""


def fused(row, tile):
    result = row["types"].split(",")[-1]
    body = f"""%half = arith.constant 0.5 : {result}
    %root = arith.constant 0.70703125 : {result}
    %x = arith.addf %sum, %term : {result}
    %scaled = arith.mulf %x, %root : {result}
    %erf = math.erf %scaled : {result}
    %halved = arith.mulf %x, %half : {result}
    %y = math.fma %halved, %erf, %halved : {result}
    linalg.yield %y : {result}"""
    return product(row, tile, epilogue=body)


def conv(row, tile):
    sizes = dict(re.findall(r"(\w+)=(\d+)", row["flags"]))
    n, h, c, f, r, stride = (int(sizes[key]) for key in ("n", "h", "c", "f", "r", "stride"))
    element, _, _, result = row["types"].split(",")
    pad, side = r // 2, (h - 1) // stride + 1
    x, padded = (tensor([n, it, it, c], element) for it in (h, h + 2 * pad))
    w, y = tensor([f, r, r, c], element), tensor([n, side, side, f], result)
    return f"""func.func @f(%x: {x}, %w: {w}) -> {y} {{
  %outside = arith.constant 0.0 : {element}
  %padded = tensor.pad %x low[0, {pad}, {pad}, 0] high[0, {pad}, {pad}, 0] {{
  ^body(%n: index, %i: index, %j: index, %c: index):
    tensor.yield %outside : {element}
  }} : {x} to {padded}
  %zero = arith.constant 0.0 : {result}
  %empty = tensor.empty() : {y}
  %zeros = linalg.fill ins(%zero : {result}) outs(%empty : {y}) -> {y}
  %y = linalg.conv_2d_nhwc_fhwc
    {{strides = dense<{stride}> : vector<2xi64>, tilefit.tile = {attribute_of(request_for(tile))}}}
    ins(%padded, %w : {padded}, {w}) outs(%zeros : {y}) -> {y}
  return %y : {y}
}}"""


def quantized(row, tile):
    """B lies along K, in bytes."""
    element, stored, _, _ = row["types"].split(",")
    _, n, k = map(int, row["problem"].replace("?", "0").split("x"))
    each, block = (2 if stored == "i4" else 1), tile["scale_block"]
    words, wide = tensor([n, k // each], "i8"), tensor([n, k], element)
    scales = tensor([n, k // block], element)
    field = """%k = linalg.index 1 : index
    %two = arith.constant 2 : index
    %four = arith.constant 4 : index
    %field = arith.remui %k, %two : index
    %place = arith.muli %field, %four : index
    %shift = arith.index_cast %place : index to i8
    %moved = arith.shrui %word, %shift : i8
    %bits = arith.trunci %moved : i8 to i4"""
    columns = (f"k floordiv {each}", f"k floordiv {block}", "k")
    maps = ", ".join(f"affine_map<(n, k) -> (n, {column})>" for column in columns)
    producer = f"""%wide = tensor.empty() : {wide}
  %b = linalg.generic {{indexing_maps = [{maps}], {PARALLEL}}}
      ins(%words, %scales : {words}, {scales}) outs(%wide : {wide}) {{
  ^body(%word: i8, %scale: {element}, %unused: {element}):
    {field if each > 1 else ""}
    %value = arith.sitofp {"%bits" if each > 1 else "%word"} : {stored} to {element}
    %weight = arith.mulf %value, %scale : {element}
    linalg.yield %weight : {element}
  }} -> {wide}"""
    return product(row, tile, f"%words: {words}, %scales: {scales}", producer)


def attention(row, tile):
    heads, queries, keys, head = row["problem"].split("x")
    element = row["types"].split(",")[0]
    q, k = (tensor([heads, rows, head], element) for rows in (queries, keys))
    attributes = {"tilefit.tile": request_for(tile), "is_causal": "--causal" in row["flags"]}
    inputs = {"%q": q, "%k": k, "%v": k}
    if "--masked" in row["flags"]:
        inputs["%mask"] = tensor([heads, queries, keys], element)
    return f"""func.func @f({", ".join(map(": ".join, inputs.items()))}) -> {q} {{
  %one = arith.constant 1 : index
  %queries = tensor.dim %q, %one : {q}
  %empty = tensor.empty({"%queries" * (queries == "?")}) : {q}
  %o = "tm_tensor.attention"({", ".join(inputs)}, %empty) {attribute_of(attributes)}
    : ({", ".join(inputs.values())}, {q}) -> {q}
  return %o : {q}
}}"""


WRITERS = {
    "linear": product,
    "fused": fused,
    "quantized": quantized,
    "conv": conv,
    "attention": attention,
}


def compile_own(opt, row, tile, path):
    """The assembly of each kernel that multiplies. Dynamic sizes may have several."""
    if row["kernel"] == "matmul":
        a, b, _, result = row["types"].split(",")
        case = cases.Case(
            row["target"], {}, request_for(tile), (a, b, result), *shapes_of(row), None
        )
        cases.save_kernel(cases.generate(opt, [case])[0], path)
        return [path.read_text()]
    source, library = path.with_suffix(".mlir"), path.with_suffix(".so")
    source.write_text(WRITERS[row["kernel"]](row, tile))
    flags = ["--target", row["target"], "--format=isa", "--require-all"]
    flags += ["--allow-tf32"] * row["types"].startswith("tf32")
    done = subprocess.run(
        ["tilefit", "compile", source, *flags, "-o", library], capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    kernels = re.findall(rb"(?:\.version \d|\.amdgcn_target)[^\0]*", library.read_bytes())
    return [it.decode() for it in kernels if re.search(rb"mma(_async)?\.|v_mfma|v_wmma", it)]


def compile_triton(row, tile):
    import compiler
    import triton
    import triton_gemm
    import triton_kernels

    element, _, _, result = row["types"].split(",")
    pointer = compiler.pointer_to(element)
    if row["kernel"] == "attention":
        kernel, unaligned = triton_kernels.attention, {"scale", "seq_q", "seq_k"}
        types = [pointer] * 4 + ["*fp32", "fp32", "i32", "i32", "i32"]
        constants = [*tile["block"], tile["block"][2], "--causal" in row["flags"]]
    else:
        kernel, unaligned = triton_gemm.gemm, {"M"}
        types = [pointer, pointer, compiler.pointer_to(result), "i32", "i32", "i32"]
        constants = tile["block"]
    signature = dict(zip(kernel.arg_names, types + ["constexpr"] * len(constants), strict=True))
    # What Triton's launcher says of aligned arguments, and on AMD of each tensor under 2 GiB.
    is_amd = row["target"].startswith("gfx")
    facts = {
        (i,): [["tt.divisibility", 16]] + [["tt.pointer_range", 32]] * (is_amd and "*" in type)
        for i, (name, type) in enumerate(zip(kernel.arg_names, types))
        if name not in unaligned
    }
    constants = dict(zip(kernel.arg_names[len(types) :], constants))
    triton.knobs.language.fp32_default = "tf32" if element == "tf32" else "ieee"
    compiled = triton.compile(
        triton.compiler.ASTSource(kernel, signature, constants, facts),
        compiler.gpu(row["target"] if is_amd else row["target"].removesuffix("a")),
        {"num_warps": tile["warps"][0] * tile["warps"][1], "num_stages": tile["stages"]}
        | tile.get("options", {}),
    )
    return [compiler.assembly_of(compiled)]


def usage(target, assembly, path):
    """The registers of a thread, and the bytes of memory that it spills into."""
    patterns = (r"\.vgpr_count: +(\d+)", r"\.private_segment_fixed_size: +(\d+)")
    if target.startswith("sm"):
        path.write_text(assembly)
        command = ["ptxas", "-v", f"-arch={target}", path, "-o", path.with_suffix(".o")]
        assembly = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        patterns = (r"Used (\d+) reg", r"(\d+) bytes stack")
    return [int(re.search(pattern, assembly)[1]) for pattern in patterns]


def worst_usage(opt, row, tile):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "kernel.s"
        is_triton = row["backend"] == "triton"
        kernels = compile_triton(row, tile) if is_triton else compile_own(opt, row, tile, path)
        return max((usage(row["target"], it, path) for it in kernels), key=lambda it: it[::-1])


def measure(opt, row, tile):
    """Prints the row of a table."""
    measured = worst_usage(opt, row, tile)
    row = complete(row, tile)
    print(*(row.get(column, "") for column in COLUMNS[:-2]), *measured, sep="\t", flush=True)
