"""The plain GEMM that the triton backend models."""

import triton
import triton.language as tl
from compiler import TYPES, pointer_to
from triton.compiler import ASTSource


@triton.jit
def gemm(
    A,
    B,
    C,
    M,
    N,
    K,
    BLOCK_SIZE_M: tl.constexpr,
    BLOCK_SIZE_N: tl.constexpr,
    BLOCK_SIZE_K: tl.constexpr,
    ACC: tl.constexpr,
    PRECISION: tl.constexpr,
    A_ROWS: tl.constexpr,
    B_ROWS: tl.constexpr,
    C_ROWS: tl.constexpr,
):
    m = tl.program_id(0) * BLOCK_SIZE_M + tl.arange(0, BLOCK_SIZE_M)
    n = tl.program_id(1) * BLOCK_SIZE_N + tl.arange(0, BLOCK_SIZE_N)
    k = tl.arange(0, BLOCK_SIZE_K)
    a_m, a_k = (K, 1) if A_ROWS else (1, M)
    b_k, b_n = (N, 1) if B_ROWS else (1, K)
    c_m, c_n = (N, 1) if C_ROWS else (1, M)
    a = A + (m % M)[:, None] * a_m + k[None, :] * a_k
    b = B + (n % N)[None, :] * b_n + k[:, None] * b_k
    acc = tl.zeros((BLOCK_SIZE_M, BLOCK_SIZE_N), ACC)
    for _ in range(K // BLOCK_SIZE_K):
        x, y = tl.load(a), tl.load(b)
        if y.dtype.primitive_bitwidth < x.dtype.primitive_bitwidth:
            y = y.to(x.dtype)
        acc = tl.dot(x, y, acc, input_precision=PRECISION, out_dtype=ACC)
        a += BLOCK_SIZE_K * a_k
        b += BLOCK_SIZE_K * b_k
    # Triton has no direct cast to fp8 from an integer or from f64.
    if C.dtype.element_ty.is_fp8() and tl.float16 != ACC:
        acc = acc.to(tl.float32)
    c = C + m[:, None] * c_m + n[None, :] * c_n
    tl.store(c, acc.to(C.dtype.element_ty), (m[:, None] < M) & (n[None, :] < N))


def source_of(case, config):
    """The kernel for a case's types, layout and sizes, and its compile options."""
    a, b, acc, result = case["types"].split(",")
    settings = config.all_kwargs()
    constants = {f"BLOCK_SIZE_{d}": settings.pop(f"BLOCK_SIZE_{d}") for d in "MNK"}
    constants["ACC"] = TYPES[acc]
    constants["PRECISION"] = {"tf32": "tf32", "f32": "ieee"}.get(a)
    for operand, order in zip("ABC", case["layout"], strict=True):
        constants[f"{operand}_ROWS"] = order == "r"
    signature = {"A": pointer_to(a), "B": pointer_to(b), "C": pointer_to(result)}
    signature |= dict.fromkeys("MNK", "i32") | dict.fromkeys(constants, "constexpr")
    sizes = [16, 16, 16, *map(int, case["problem"].split("x"))]
    aligned = {(i,): [["tt.divisibility", 16]] for i, size in enumerate(sizes) if size % 16 == 0}
    return ASTSource(gemm, signature, constants, aligned), settings
