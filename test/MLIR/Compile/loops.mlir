// Ops that run as plain loops give the numbers of upstream's CPU lowering, in the emulator.

// RUN: %compare %s %t gfx942 | FileCheck %s
// CHECK: 20 functions, 0 failures

#same = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

// LAUNCHES 1
// SIZES 5 13 5
// SIZES 0 4 0
func.func @elementwise(%a: tensor<?x?xbf16>, %b: tensor<?xf32>, %unused: tensor<3xi8>) -> tensor<?x?xi1> {
  %wide = arith.extf %a : tensor<?x?xbf16> to tensor<?x?xf32>
  %flags = arith.cmpf ogt, %wide, %wide : tensor<?x?xf32>
  %r = linalg.generic {indexing_maps = [#same, #row, #same], iterator_types = ["parallel", "parallel"]} ins(%wide, %b : tensor<?x?xf32>, tensor<?xf32>) outs(%flags : tensor<?x?xi1>) {
  ^bb0(%x: f32, %y: f32, %old: i1):
    %c = arith.cmpf ogt, %x, %y : f32
    linalg.yield %c : i1
  } -> tensor<?x?xi1>
  return %r : tensor<?x?xi1>
}

// The rows are no multiple of what a warp takes of them.
// LAUNCHES 1
func.func @transpose(%a: tensor<3x24x10xf16>) -> tensor<10x3x24xf16> {
  %e = tensor.empty() : tensor<10x3x24xf16>
  %r = linalg.transpose ins(%a : tensor<3x24x10xf16>) outs(%e : tensor<10x3x24xf16>) permutation = [2, 0, 1]
  return %r : tensor<10x3x24xf16>
}

// SIZES 11 11
func.func @row_sums(%a: tensor<?x200xf32>, %start: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.reduce { arith.addf } ins(%a : tensor<?x200xf32>) outs(%start : tensor<?xf32>) dimensions = [1]
  return %r : tensor<?xf32>
}

// SIZES 100
// SIZES 0
// LAUNCHES 2
func.func @column_maxima(%a: tensor<?x20xi32>) -> tensor<20xi32> {
  %least = arith.constant -1 : i32
  %e = tensor.empty() : tensor<20xi32>
  %f = linalg.fill ins(%least : i32) outs(%e : tensor<20xi32>) -> tensor<20xi32>
  %r = linalg.reduce { arith.maxsi } ins(%a : tensor<?x20xi32>) outs(%f : tensor<20xi32>) dimensions = [0]
  return %r : tensor<20xi32>
}

// Several blocks share it, and the start counts once.
// LAUNCHES 2
// RANGE 0 9
func.func @total(%a: tensor<7x5001xi32>) -> tensor<i32> {
  %start = arith.constant 1000 : i32
  %e = tensor.empty() : tensor<i32>
  %f = linalg.fill ins(%start : i32) outs(%e : tensor<i32>) -> tensor<i32>
  %r = linalg.reduce { arith.addi } ins(%a : tensor<7x5001xi32>) outs(%f : tensor<i32>) dimensions = [0, 1]
  return %r : tensor<i32>
}

// The first of equal maxima wins.
// RANGE 0 40
func.func @argmax(%a: tensor<3x300xi32>) -> (tensor<3xi32>, tensor<3xi64>) {
  %least = arith.constant dense<-1> : tensor<3xi32>
  %zeros = arith.constant dense<0> : tensor<3xi64>
  %r:2 = linalg.generic {indexing_maps = [#same, #row, #row], iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x300xi32>) outs(%least, %zeros : tensor<3xi32>, tensor<3xi64>) {
  ^bb0(%x: i32, %best: i32, %at: i64):
    %j = linalg.index 1 : index
    %place = arith.index_cast %j : index to i64
    %max = arith.maxsi %x, %best : i32
    %wins = arith.cmpi sgt, %x, %best : i32
    %next = arith.select %wins, %place, %at : i64
    linalg.yield %max, %next : i32, i64
  } -> (tensor<3xi32>, tensor<3xi64>)
  return %r#0, %r#1 : tensor<3xi32>, tensor<3xi64>
}

// Its steps cannot be reordered.
func.func @horner(%a: tensor<3x40xi32>, %start: tensor<3xi32>) -> tensor<3xi32> {
  %three = arith.constant 3 : i32
  %r = linalg.generic {indexing_maps = [#same, #row], iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x40xi32>) outs(%start : tensor<3xi32>) {
  ^bb0(%x: i32, %sum: i32):
    %shifted = arith.muli %sum, %three : i32
    %next = arith.addi %shifted, %x : i32
    linalg.yield %next : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}

func.func @pad_and_pool(%a: tensor<1x2x7x7xf32>) -> tensor<1x2x4x4xf32> {
  %low = arith.constant -9.0 : f32
  %padded = tensor.pad %a low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %h: index, %w: index):
    tensor.yield %low : f32
  } : tensor<1x2x7x7xf32> to tensor<1x2x9x9xf32>
  %window = tensor.empty() : tensor<3x3xf32>
  %start = arith.constant dense<-9.0> : tensor<1x2x4x4xf32>
  %r = linalg.pooling_nchw_max {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%padded, %window : tensor<1x2x9x9xf32>, tensor<3x3xf32>) outs(%start : tensor<1x2x4x4xf32>) -> tensor<1x2x4x4xf32>
  return %r : tensor<1x2x4x4xf32>
}

// The slices start at no multiple of 16 bytes.
func.func @rotate(%a: tensor<4x16xf16>) -> tensor<4x16xf16> {
  %left = tensor.extract_slice %a[0, 1] [4, 8] [1, 1] : tensor<4x16xf16> to tensor<4x8xf16>
  %right = tensor.extract_slice %a[0, 0] [4, 8] [1, 2] : tensor<4x16xf16> to tensor<4x8xf16>
  %negated = arith.negf %right : tensor<4x8xf16>
  %r = tensor.concat dim(1) %negated, %left : (tensor<4x8xf16>, tensor<4x8xf16>) -> tensor<4x16xf16>
  return %r : tensor<4x16xf16>
}

// RANGE 0 2
func.func @embedding(%ids: tensor<5xi64>) -> tensor<5x2xf32> {
  %table = arith.constant dense_resource<table> : tensor<3x2xf32>
  %keeps = arith.constant dense<[true, false, true, true, false]> : tensor<5xi1>
  %e = tensor.empty() : tensor<5x2xf32>
  %rows = arith.constant 3 : index
  %r = linalg.generic {indexing_maps = [#row, #row, #same], iterator_types = ["parallel", "parallel"]} ins(%ids, %keeps : tensor<5xi64>, tensor<5xi1>) outs(%e : tensor<5x2xf32>) {
  ^bb0(%id: i64, %keep: i1, %unused: f32):
    %i = arith.index_cast %id : i64 to index
    %j = linalg.index 1 : index
    %exists = arith.cmpi ult, %i, %rows : index
    cf.assert %exists, "no such row"
    %x = tensor.extract %table[%i, %j] : tensor<3x2xf32>
    %n = arith.negf %x : f32
    %y = arith.select %keep, %x, %n : f32
    linalg.yield %y : f32
  } -> tensor<5x2xf32>
  return %r : tensor<5x2xf32>
}

// An argument that is returned, and a result that is returned twice, are copied.
func.func @scalars(%a: tensor<6xf32>) -> (tensor<6xf32>, tensor<6xf32>, tensor<6xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = tensor.extract %a[%c4] : tensor<6xf32>
  %y = arith.mulf %x, %x : f32
  %r = tensor.insert %y into %a[%c1] : tensor<6xf32>
  return %r, %a, %r : tensor<6xf32>, tensor<6xf32>, tensor<6xf32>
}

// The two tensors trade places in each iteration.
// SIZES 5
func.func @iterate(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>, %times: tensor<?xi8>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = tensor.dim %times, %c0 : tensor<?xi8>
  %r:2 = scf.for %i = %c0 to %count step %c1 iter_args(%x = %a, %y = %b) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
    %e = tensor.empty() : tensor<4x4xf32>
    %t = linalg.transpose ins(%x : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) permutation = [1, 0]
    %sum = arith.addf %t, %y : tensor<4x4xf32>
    scf.yield %sum, %x : tensor<4x4xf32>, tensor<4x4xf32>
  }
  return %r#0 : tensor<4x4xf32>
}

func.func @in_place(%a: memref<8x8xi16>, %b: memref<4xi16>) {
  %part = memref.subview %a[1, 3] [4, 1] [2, 1] : memref<8x8xi16> to memref<4xi16, strided<[16], offset: 11>>
  %saved = memref.alloc() : memref<4xi16>
  memref.copy %part, %saved : memref<4xi16, strided<[16], offset: 11>> to memref<4xi16>
  linalg.add ins(%saved, %b : memref<4xi16>, memref<4xi16>) outs(%part : memref<4xi16, strided<[16], offset: 11>>)
  memref.dealloc %saved : memref<4xi16>
  return
}

// SIZES 3
// SIZES 8
func.func @branch(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %n = tensor.dim %x, %c0 : tensor<?x4xf32>
  %c = arith.cmpi ult, %n, %c5 : index
  %r = scf.if %c -> tensor<?x4xf32> {
    %a = arith.negf %x : tensor<?x4xf32>
    scf.yield %a : tensor<?x4xf32>
  } else {
    scf.yield %x : tensor<?x4xf32>
  }
  %s = arith.addf %r, %r : tensor<?x4xf32>
  return %s : tensor<?x4xf32>
}

// Outputs overlap along the window, so only the rows are parallel.
func.func @overlap_add(%a: tensor<3x5x4xi32>, %start: tensor<3x8xi32>) -> tensor<3x8xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j + k)>], iterator_types = ["parallel", "reduction", "reduction"]} ins(%a : tensor<3x5x4xi32>) outs(%start : tensor<3x8xi32>) {
  ^bb0(%x: i32, %sum: i32):
    %next = arith.addi %sum, %x : i32
    linalg.yield %next : i32
  } -> tensor<3x8xi32>
  return %r : tensor<3x8xi32>
}

// RANGE -6 6
func.func @functions(%x: tensor<501xf32>) -> (tensor<501xf32>, tensor<501xf32>, tensor<501xf32>, tensor<501xf32>, tensor<501xf32>) {
  %exp = math.exp %x : tensor<501xf32>
  %erf = math.erf %x : tensor<501xf32>
  %sin = math.sin %x : tensor<501xf32>
  %log = math.log %x : tensor<501xf32>
  %tanh = math.tanh %x : tensor<501xf32>
  return %exp, %erf, %sin, %log, %tanh : tensor<501xf32>, tensor<501xf32>, tensor<501xf32>, tensor<501xf32>, tensor<501xf32>
}

// A negative base has a power only if the exponent is whole.
// RANGE -3 3
func.func @powers(%x: tensor<101xf32>, %y: tensor<101xf32>) -> (tensor<101xf32>, tensor<101xf32>, tensor<101xf32>) {
  %whole = math.floor %y : tensor<101xf32>
  %any = math.powf %x, %y : tensor<101xf32>
  %signed = math.powf %x, %whole : tensor<101xf32>
  %rest = arith.remf %x, %y : tensor<101xf32>
  %most = arith.maxnumf %rest, %y : tensor<101xf32>
  return %any, %signed, %most : tensor<101xf32>, tensor<101xf32>, tensor<101xf32>
}

// There is no instruction for these types.
func.func @plain_product(%a: tensor<5x40xi64>, %b: tensor<40x6xi64>, %c: tensor<5x6xi64>) -> tensor<5x6xi64> {
  %r = linalg.matmul ins(%a, %b : tensor<5x40xi64>, tensor<40x6xi64>) outs(%c : tensor<5x6xi64>) -> tensor<5x6xi64>
  return %r : tensor<5x6xi64>
}

{-# dialect_resources: { builtin: { table: "0x040000000000803F0000004000004040000080400000A0400000C040" } } #-}

// Only the call tells whether this broadcasts.
// SIZES 1 5 3
// SIZES 3 5 3
func.func @maybe_broadcast(%a: tensor<?x?xf32>, %like: tensor<?xi8>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index
  %own = tensor.dim %a, %c0 : tensor<?x?xf32>
  %rows = tensor.dim %like, %c0 : tensor<?xi8>
  %columns = tensor.dim %a, %c1 : tensor<?x?xf32>
  %e = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  %r = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%e : tensor<?x?xf32>) {
  ^body(%unused: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %is_one = arith.cmpi eq, %own, %c1 : index
    %row = arith.select %is_one, %c0, %i : index
    %x = tensor.extract %a[%row, %j] : tensor<?x?xf32>
    linalg.yield %x : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// The first two sizes change places, so only the last dimension stays as it is.
// SIZES 2 3 5
// SIZES 4 1 1
func.func @regrouped(%a: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %c2 = arith.constant 2 : index
  %x = tensor.dim %a, %c0 : tensor<?x?x?xf32>
  %y = tensor.dim %a, %c1 : tensor<?x?x?xf32>
  %z = tensor.dim %a, %c2 : tensor<?x?x?xf32>
  %shape = tensor.from_elements %y, %x, %z : tensor<3xindex>
  %view = tensor.reshape %a(%shape) : (tensor<?x?x?xf32>, tensor<3xindex>) -> tensor<?x?x?xf32>
  %e = tensor.empty(%z, %x, %y) : tensor<?x?x?xf32>
  %r = linalg.transpose ins(%view : tensor<?x?x?xf32>) outs(%e : tensor<?x?x?xf32>) permutation = [2, 1, 0]
  return %r : tensor<?x?x?xf32>
}
