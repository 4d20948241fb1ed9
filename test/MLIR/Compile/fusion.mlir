// What goes into a product's kernel gives the numbers of upstream's CPU lowering, in the emulator.

// RUN: %compare %s %t gfx942 | FileCheck %s
// CHECK: 23 functions, 0 failures

#same = affine_map<(m, n) -> (m, n)>
#column = affine_map<(m, n) -> (n)>
#row = affine_map<(m, n) -> (m)>
#same3 = affine_map<(b, m, n) -> (b, m, n)>
#inner3 = affine_map<(b, m, n) -> (m, n)>
#elementwise = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}

func.func private @product(%a: tensor<?x32xf16>, %b: tensor<32x24xf16>) -> tensor<?x24xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : tensor<?x32xf16>
  %e = tensor.empty(%m) : tensor<?x24xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<?x24xf32>) -> tensor<?x24xf32>
  %r = linalg.matmul {tilefit.tile = {block = [32, 32, 32]}} ins(%a, %b : tensor<?x32xf16>, tensor<32x24xf16>) outs(%f : tensor<?x24xf32>) -> tensor<?x24xf32>
  return %r : tensor<?x24xf32>
}

func.func private @product20(%a: tensor<20x32xf16>, %b: tensor<32x24xf16>) -> tensor<20x24xf32> {
  %c = arith.constant dense<0.0> : tensor<20x24xf32>
  %r = linalg.matmul ins(%a, %b : tensor<20x32xf16>, tensor<32x24xf16>) outs(%c : tensor<20x24xf32>) -> tensor<20x24xf32>
  return %r : tensor<20x24xf32>
}

// A linear layer as torch-mlir writes it, into an accumulator that must not be written.
// LAUNCHES 1
// RANGE -128 127
func.func @transposed(%x: tensor<20x64xi8>, %w: tensor<24x64xi8>, %c: tensor<20x24xi32>) -> tensor<20x24xi32> {
  %e = tensor.empty() : tensor<64x24xi8>
  %t = linalg.transpose ins(%w : tensor<24x64xi8>) outs(%e : tensor<64x24xi8>) permutation = [1, 0]
  %r = linalg.matmul ins(%x, %t : tensor<20x64xi8>, tensor<64x24xi8>) outs(%c : tensor<20x24xi32>) -> tensor<20x24xi32>
  return %r : tensor<20x24xi32>
}

// LAUNCHES 1
func.func @sliced_reshaped_extended(%x: tensor<4x5x48xf16>, %w: tensor<32x24xf16>) -> tensor<20x24xf32> {
  %s = tensor.extract_slice %x[0, 0, 3] [4, 5, 32] [1, 1, 1] : tensor<4x5x48xf16> to tensor<4x5x32xf16>
  %a = tensor.collapse_shape %s [[0, 1], [2]] : tensor<4x5x32xf16> into tensor<20x32xf16>
  %wide_a = arith.extf %a : tensor<20x32xf16> to tensor<20x32xf32>
  %wide_b = arith.extf %w : tensor<32x24xf16> to tensor<32x24xf32>
  %c = arith.constant dense<1.5> : tensor<20x24xf32>
  %r = linalg.matmul ins(%wide_a, %wide_b : tensor<20x32xf32>, tensor<32x24xf32>) outs(%c : tensor<20x24xf32>) -> tensor<20x24xf32>
  return %r : tensor<20x24xf32>
}

// Heads that are joined again have no one stride along K, so they are gathered first.
// LAUNCHES 2
func.func @joined_heads(%x: tensor<4x20x8xf16>, %w: tensor<32x24xf16>) -> tensor<20x24xf32> {
  %e = tensor.empty() : tensor<20x4x8xf16>
  %t = linalg.transpose ins(%x : tensor<4x20x8xf16>) outs(%e : tensor<20x4x8xf16>) permutation = [1, 0, 2]
  %a = tensor.collapse_shape %t [[0], [1, 2]] : tensor<20x4x8xf16> into tensor<20x32xf16>
  %r = call @product20(%a, %w) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  return %r : tensor<20x24xf32>
}

// LAUNCHES 1
// SIZES 37 37
// SIZES 1 1
// SIZES 0 0
func.func @bias_gelu_residual(%x: tensor<?x32xf16>, %w: tensor<32x24xf16>, %bias: tensor<24xf16>, %skip: tensor<?x24xf16>) -> tensor<?x24xf16> {
  %p = call @product(%x, %w) : (tensor<?x32xf16>, tensor<32x24xf16>) -> tensor<?x24xf32>
  %wide = arith.extf %bias : tensor<24xf16> to tensor<24xf32>
  %sum = linalg.generic {indexing_maps = [#column, #same], iterator_types = ["parallel", "parallel"]} ins(%wide : tensor<24xf32>) outs(%p : tensor<?x24xf32>) {
  ^bb0(%b: f32, %v: f32):
    %s = arith.addf %v, %b : f32
    linalg.yield %s : f32
  } -> tensor<?x24xf32>
  %gate = linalg.generic #elementwise ins(%sum : tensor<?x24xf32>) outs(%p : tensor<?x24xf32>) {
  ^bb0(%v: f32, %unused: f32):
    %root = arith.constant 1.41421356 : f32
    %one = arith.constant 1.0 : f32
    %scaled = arith.divf %v, %root : f32
    %erf = math.erf %scaled : f32
    %g = arith.addf %erf, %one : f32
    linalg.yield %g : f32
  } -> tensor<?x24xf32>
  %gelu = arith.mulf %sum, %gate : tensor<?x24xf32>
  %narrow = arith.truncf %gelu : tensor<?x24xf32> to tensor<?x24xf16>
  %r = arith.addf %narrow, %skip : tensor<?x24xf16>
  return %r : tensor<?x24xf16>
}

// LAUNCHES 1
// SIZES 3
func.func @dynamic_reshapes(%x: tensor<?x7x32xf16>, %w: tensor<32x24xf16>, %bias: tensor<24xf32>) -> tensor<?x7x24xf32> {
  %c0 = arith.constant 0 : index
  %b = tensor.dim %x, %c0 : tensor<?x7x32xf16>
  %a = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x7x32xf16> into tensor<?x32xf16>
  %p = call @product(%a, %w) : (tensor<?x32xf16>, tensor<32x24xf16>) -> tensor<?x24xf32>
  %q = tensor.expand_shape %p [[0, 1], [2]] output_shape [%b, 7, 24] : tensor<?x24xf32> into tensor<?x7x24xf32>
  %e = tensor.empty(%b) : tensor<?x7x24xf32>
  %wide = linalg.broadcast ins(%bias : tensor<24xf32>) outs(%e : tensor<?x7x24xf32>) dimensions = [0, 1]
  %r = linalg.add ins(%q, %wide : tensor<?x7x24xf32>, tensor<?x7x24xf32>) outs(%e : tensor<?x7x24xf32>) -> tensor<?x7x24xf32>
  return %r : tensor<?x7x24xf32>
}

// Positions repeat within M, which no stride can say.
// LAUNCHES 2
func.func @positions(%x: tensor<20x32xf16>, %w: tensor<32x24xf16>, %positions: tensor<5x24xf32>) -> tensor<4x5x24xf32> {
  %p = call @product20(%x, %w) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  %q = tensor.expand_shape %p [[0, 1], [2]] output_shape [4, 5, 24] : tensor<20x24xf32> into tensor<4x5x24xf32>
  %r = linalg.generic {indexing_maps = [#inner3, #same3, #same3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%positions, %q : tensor<5x24xf32>, tensor<4x5x24xf32>) outs(%q : tensor<4x5x24xf32>) {
  ^bb0(%a: f32, %v: f32, %unused: f32):
    %s = arith.addf %v, %a : f32
    linalg.yield %s : f32
  } -> tensor<4x5x24xf32>
  return %r : tensor<4x5x24xf32>
}

// LAUNCHES 1
func.func @scaled_and_transposed(%x: tensor<20x32xf16>, %w: tensor<32x24xf16>, %rows: tensor<20xf32>, %all: tensor<f32>) -> tensor<24x20xbf16> {
  %p = call @product20(%x, %w) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  %scale = tensor.extract %all[] : tensor<f32>
  %e = tensor.empty() : tensor<24x20xbf16>
  %r = linalg.generic {indexing_maps = [#same, #row, affine_map<(m, n) -> (n, m)>], iterator_types = ["parallel", "parallel"]} ins(%p, %rows : tensor<20x24xf32>, tensor<20xf32>) outs(%e : tensor<24x20xbf16>) {
  ^bb0(%v: f32, %a: f32, %unused: bf16):
    %s = arith.mulf %v, %a : f32
    %t = arith.mulf %s, %scale : f32
    %n = arith.truncf %t : f32 to bf16
    linalg.yield %n : bf16
  } -> tensor<24x20xbf16>
  return %r : tensor<24x20xbf16>
}

// One product's result is an operand of the other's epilogue.
// LAUNCHES 2
func.func @gated(%x: tensor<20x32xf16>, %w: tensor<32x24xf16>, %v: tensor<32x24xf16>) -> tensor<20x24xf32> {
  %p = call @product20(%x, %w) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  %t = math.tanh %p : tensor<20x24xf32>
  %q = call @product20(%x, %v) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  %r = arith.mulf %t, %q : tensor<20x24xf32>
  return %r : tensor<20x24xf32>
}

// LAUNCHES 2
func.func @used_twice(%x: tensor<20x32xf16>, %w: tensor<32x24xf16>) -> (tensor<20x24xf32>, tensor<20x24xf32>) {
  %p = call @product20(%x, %w) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  %n = arith.negf %p : tensor<20x24xf32>
  %r = math.absf %n : tensor<20x24xf32>
  return %n, %r : tensor<20x24xf32>, tensor<20x24xf32>
}

// The product meets its own transpose, which is another element.
// LAUNCHES 2
func.func @symmetric(%x: tensor<24x32xf16>, %w: tensor<32x24xf16>, %c: tensor<24x24xf32>) -> tensor<24x24xf32> {
  %p = linalg.matmul ins(%x, %w : tensor<24x32xf16>, tensor<32x24xf16>) outs(%c : tensor<24x24xf32>) -> tensor<24x24xf32>
  %t = linalg.transpose ins(%p : tensor<24x24xf32>) outs(%c : tensor<24x24xf32>) permutation = [1, 0]
  %r = arith.subf %p, %t : tensor<24x24xf32>
  return %r : tensor<24x24xf32>
}

// A batch with one B becomes one product, which starts from the bias.
// LAUNCHES 1
func.func @shared_weights(%x: tensor<3x7x32xf16>, %w: tensor<32x24xf16>, %bias: tensor<24xf32>) -> tensor<3x7x24xf32> {
  %e = tensor.empty() : tensor<3x32x24xf16>
  %b = linalg.broadcast ins(%w : tensor<32x24xf16>) outs(%e : tensor<3x32x24xf16>) dimensions = [0]
  %f = tensor.empty() : tensor<3x7x24xf32>
  %c = linalg.broadcast ins(%bias : tensor<24xf32>) outs(%f : tensor<3x7x24xf32>) dimensions = [0, 1]
  %r = linalg.batch_matmul ins(%x, %b : tensor<3x7x32xf16>, tensor<3x32x24xf16>) outs(%c : tensor<3x7x24xf32>) -> tensor<3x7x24xf32>
  return %r : tensor<3x7x24xf32>
}

// LAUNCHES 2
func.func @two_sums(%x: tensor<20x4x8xf16>, %w: tensor<8x4x24xf16>, %c: tensor<20x24xf32>) -> tensor<20x24xf32> {
  %r = linalg.contract indexing_maps = [affine_map<(m, n, h, k) -> (m, h, k)>, affine_map<(m, n, h, k) -> (k, h, n)>, affine_map<(m, n, h, k) -> (m, n)>]
      ins(%x, %w : tensor<20x4x8xf16>, tensor<8x4x24xf16>) outs(%c : tensor<20x24xf32>) -> tensor<20x24xf32>
  return %r : tensor<20x24xf32>
}

// LAUNCHES 2
func.func @split_k(%x: tensor<1x256xf16>, %w: tensor<256x24xf16>, %c: tensor<1x24xf32>) -> tensor<1x24xf16> {
  %p = linalg.matmul {tilefit.tile = {block = [32, 32, 32], split_k = 4}} ins(%x, %w : tensor<1x256xf16>, tensor<256x24xf16>) outs(%c : tensor<1x24xf32>) -> tensor<1x24xf32>
  %r = arith.truncf %p : tensor<1x24xf32> to tensor<1x24xf16>
  return %r : tensor<1x24xf16>
}

// LAUNCHES 1
// SIZES 20 40 40 24 20 24
// SIZES 3 0 0 5 3 5
func.func @memrefs(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) {
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%c : memref<?x?xf32>)
  linalg.matmul {tilefit.tile = {block = [32, 32, 32]}} ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// The sum passes through a temporary buffer, which nothing else reads.
// LAUNCHES 1
func.func @memref_chain(%a: memref<20x32xf16>, %b: memref<32x24xf16>, %skip: memref<20x24xf32>, %d: memref<20x24xf16>) {
  %zero = arith.constant 0.0 : f32
  %c = memref.alloc() : memref<20x24xf32>
  linalg.fill ins(%zero : f32) outs(%c : memref<20x24xf32>)
  linalg.matmul ins(%a, %b : memref<20x32xf16>, memref<32x24xf16>) outs(%c : memref<20x24xf32>)
  linalg.add ins(%c, %skip : memref<20x24xf32>, memref<20x24xf32>) outs(%c : memref<20x24xf32>)
  linalg.generic #elementwise ins(%c : memref<20x24xf32>) outs(%d : memref<20x24xf16>) {
  ^bb0(%v: f32, %unused: f16):
    %n = arith.truncf %v : f32 to f16
    linalg.yield %n : f16
  }
  memref.dealloc %c : memref<20x24xf32>
  return
}

// The caller sees C, so only its update fuses. The last op overwrites an input.
// LAUNCHES 2
func.func @memref_kept(%a: memref<20x32xf16>, %b: memref<32x32xf16>, %c: memref<20x32xf32>) {
  linalg.matmul ins(%a, %b : memref<20x32xf16>, memref<32x32xf16>) outs(%c : memref<20x32xf32>)
  linalg.abs ins(%c : memref<20x32xf32>) outs(%c : memref<20x32xf32>)
  linalg.generic #elementwise ins(%c : memref<20x32xf32>) outs(%a : memref<20x32xf16>) {
  ^bb0(%v: f32, %unused: f16):
    %n = arith.truncf %v : f32 to f16
    linalg.yield %n : f16
  }
  return
}

// The second product needs the first as it was before a reduction added to it.
func.func @updated_between(%x: tensor<20x32xf16>, %w: tensor<32x24xf16>, %more: tensor<20x24x2xf32>) -> (tensor<20x24xf32>, tensor<20x24xf32>) {
  %p = call @product20(%x, %w) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  %q = linalg.reduce { arith.addf } ins(%more : tensor<20x24x2xf32>) outs(%p : tensor<20x24xf32>) dimensions = [2]
  %r = linalg.matmul ins(%x, %w : tensor<20x32xf16>, tensor<32x24xf16>) outs(%p : tensor<20x24xf32>) -> tensor<20x24xf32>
  return %q, %r : tensor<20x24xf32>, tensor<20x24xf32>
}

// What was extended from f16 is then changed, and no longer fits f16.
func.func @changed_after_extension(%a: memref<16x16xf16>, %more: memref<16x16xf32>, %c: memref<16x16xf32>) {
  %wide = memref.alloc() : memref<16x16xf32>
  linalg.generic #elementwise ins(%a : memref<16x16xf16>) outs(%wide : memref<16x16xf32>) {
  ^bb0(%v: f16, %unused: f32):
    %n = arith.extf %v : f16 to f32
    linalg.yield %n : f32
  }
  %row = memref.subview %wide[0, 0] [1, 16] [1, 1] : memref<16x16xf32> to memref<16xf32, strided<[1]>>
  %other = memref.subview %more[0, 0] [1, 16] [1, 1] : memref<16x16xf32> to memref<16xf32, strided<[1]>>
  memref.copy %other, %row : memref<16xf32, strided<[1]>> to memref<16xf32, strided<[1]>>
  linalg.matmul ins(%wide, %wide : memref<16x16xf32>, memref<16x16xf32>) outs(%c : memref<16x16xf32>)
  return
}

// Inputs of f32 are rounded as they are loaded.
// LAUNCHES 1
func.func @rounded(%x: tensor<20x32xf32>, %w: tensor<32x24xf32>) -> tensor<20x24xf32> {
  %a = arith.truncf %x : tensor<20x32xf32> to tensor<20x32xf16>
  %b = arith.truncf %w : tensor<32x24xf32> to tensor<32x24xf16>
  %r = call @product20(%a, %b) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  return %r : tensor<20x24xf32>
}

// LAUNCHES 1
func.func @rounded_and_transposed(%x: tensor<2x21x76xbf16>, %w: tensor<2x23x76xf32>) -> tensor<2x21x23xf32> {
  %narrow = arith.truncf %w : tensor<2x23x76xf32> to tensor<2x23x76xbf16>
  %e = tensor.empty() : tensor<2x76x23xbf16>
  %b = linalg.transpose ins(%narrow : tensor<2x23x76xbf16>) outs(%e : tensor<2x76x23xbf16>) permutation = [0, 2, 1]
  %c = arith.constant dense<0.0> : tensor<2x21x23xf32>
  %r = linalg.batch_matmul ins(%x, %b : tensor<2x21x76xbf16>, tensor<2x76x23xbf16>) outs(%c : tensor<2x21x23xf32>) -> tensor<2x21x23xf32>
  return %r : tensor<2x21x23xf32>
}

// Rows that are not whole vectors are rounded first.
// LAUNCHES 2
func.func @rounded_odd_rows(%x: tensor<20x33xf32>, %w: tensor<33x24xf16>) -> tensor<20x24xf32> {
  %a = arith.truncf %x : tensor<20x33xf32> to tensor<20x33xf16>
  %c = arith.constant dense<0.0> : tensor<20x24xf32>
  %r = linalg.matmul ins(%a, %w : tensor<20x33xf16>, tensor<33x24xf16>) outs(%c : tensor<20x24xf32>) -> tensor<20x24xf32>
  return %r : tensor<20x24xf32>
}

// A cast that two products share is done once.
// LAUNCHES 3
func.func @rounded_once(%x: tensor<20x32xf32>, %w: tensor<32x24xf16>, %v: tensor<32x24xf16>) -> (tensor<20x24xf32>, tensor<20x24xf32>) {
  %a = arith.truncf %x : tensor<20x32xf32> to tensor<20x32xf16>
  %r = call @product20(%a, %w) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  %s = call @product20(%a, %v) : (tensor<20x32xf16>, tensor<32x24xf16>) -> tensor<20x24xf32>
  return %r, %s : tensor<20x24xf32>, tensor<20x24xf32>
}

// Each layer takes its weights from a slice that moves.
func.func @layers(%x: tensor<16x32xf16>, %w: tensor<3x32x32xf16>) -> tensor<16x32xf16> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %z = arith.constant dense<0.0> : tensor<16x32xf32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%h = %x) -> tensor<16x32xf16> {
    %s = tensor.extract_slice %w[%i, 0, 0] [1, 32, 32] [1, 1, 1] : tensor<3x32x32xf16> to tensor<32x32xf16>
    %p = linalg.matmul ins(%h, %s : tensor<16x32xf16>, tensor<32x32xf16>) outs(%z : tensor<16x32xf32>) -> tensor<16x32xf32>
    %n = arith.truncf %p : tensor<16x32xf32> to tensor<16x32xf16>
    scf.yield %n : tensor<16x32xf16>
  }
  return %r : tensor<16x32xf16>
}
