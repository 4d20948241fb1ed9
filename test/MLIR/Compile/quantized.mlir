// Quantized weights give the numbers of upstream's CPU lowering in the emulator. One launch shows that
// they were not written out wide.

// RUN: %compare %s %t gfx942 --require-all | FileCheck %s
// RUN: %compare %s %t gfx1201 --require-all | FileCheck %s
// RUN: tilefit compile %s --target gfx950 --require-all -o %t/gfx950.so
// CHECK: 18 functions, 0 failures

#same = affine_map<(i, j) -> (i, j)>

// RANGE -100 100
// LAUNCHES 1
func.func @int4(%x: tensor<5x160xf16>, %words: tensor<44x80xi8>, %scales: tensor<44x5xf16>, %zeros: tensor<44x5xf16>) -> tensor<5x44xf32> {
  %wide = tensor.empty() : tensor<44x160xf16>
  %b = linalg.generic {indexing_maps = [affine_map<(n, k) -> (n, k floordiv 2)>, affine_map<(n, k) -> (n, k floordiv 32)>, affine_map<(n, k) -> (n, k floordiv 32)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales, %zeros : tensor<44x80xi8>, tensor<44x5xf16>, tensor<44x5xf16>) outs(%wide : tensor<44x160xf16>) {
  ^bb0(%word: i8, %scale: f16, %zero: f16, %unused: f16):
    %k = linalg.index 1 : index
    %each = arith.constant 2 : index
    %four = arith.constant 4 : index
    %field = arith.remui %k, %each : index
    %place = arith.muli %field, %four : index
    %shift = arith.index_cast %place : index to i8
    %moved = arith.shrui %word, %shift : i8
    %mask = arith.constant 15 : i8
    %bits = arith.andi %moved, %mask : i8
    %value = arith.uitofp %bits : i8 to f16
    %centred = arith.subf %value, %zero : f16
    %weight = arith.mulf %centred, %scale : f16
    linalg.yield %weight : f16
  } -> tensor<44x160xf16>
  %nothing = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<5x44xf32>
  %init = linalg.fill ins(%nothing : f32) outs(%empty : tensor<5x44xf32>) -> tensor<5x44xf32>
  %y = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      {tilefit.tile = {block = [16, 32, 64]}}
      ins(%x, %b : tensor<5x160xf16>, tensor<44x160xf16>) outs(%init : tensor<5x44xf32>) -> tensor<5x44xf32>
  return %y : tensor<5x44xf32>
}

// The second kernel adds the parts of K.
// RANGE -2000000000 2000000000
// LAUNCHES 2
func.func @signed_int4_in_words(%x: tensor<3x384xbf16>, %words: tensor<32x48xi32>, %scales: tensor<3x32xbf16>) -> tensor<3x32xf32> {
  %wide = tensor.empty() : tensor<32x384xbf16>
  %b = linalg.generic {indexing_maps = [affine_map<(n, k) -> (n, k floordiv 8)>, affine_map<(n, k) -> (k floordiv 128, n)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales : tensor<32x48xi32>, tensor<3x32xbf16>) outs(%wide : tensor<32x384xbf16>) {
  ^bb0(%word: i32, %scale: bf16, %unused: bf16):
    %k = linalg.index 1 : index
    %each = arith.constant 8 : index
    %four = arith.constant 4 : index
    %field = arith.remui %k, %each : index
    %place = arith.muli %field, %four : index
    %shift = arith.index_cast %place : index to i32
    %moved = arith.shrui %word, %shift : i32
    %bits = arith.trunci %moved : i32 to i4
    %value = arith.sitofp %bits : i4 to bf16
    %weight = arith.mulf %value, %scale : bf16
    linalg.yield %weight : bf16
  } -> tensor<32x384xbf16>
  %nothing = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<3x32xf32>
  %init = linalg.fill ins(%nothing : f32) outs(%empty : tensor<3x32xf32>) -> tensor<3x32xf32>
  %y = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      {tilefit.tile = {block = [16, 32, 64], split_k = 2}}
      ins(%x, %b : tensor<3x384xbf16>, tensor<32x384xbf16>) outs(%init : tensor<3x32xf32>) -> tensor<3x32xf32>
  return %y : tensor<3x32xf32>
}

// RANGE -100 100
// LAUNCHES 1
func.func @int8_by_channel(%x: tensor<3x4x72xbf16>, %words: tensor<40x72xi8>, %scales: tensor<40xbf16>) -> tensor<3x4x40xf32> {
  %wide = tensor.empty() : tensor<40x72xbf16>
  %b = linalg.generic {indexing_maps = [affine_map<(n, k) -> (n, k)>, affine_map<(n, k) -> (n)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales : tensor<40x72xi8>, tensor<40xbf16>) outs(%wide : tensor<40x72xbf16>) {
  ^bb0(%word: i8, %scale: bf16, %unused: bf16):
    %value = arith.sitofp %word : i8 to bf16
    %weight = arith.mulf %value, %scale : bf16
    linalg.yield %weight : bf16
  } -> tensor<40x72xbf16>
  %nothing = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<3x4x40xf32>
  %init = linalg.fill ins(%nothing : f32) outs(%empty : tensor<3x4x40xf32>) -> tensor<3x4x40xf32>
  %y = linalg.contract indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (n, k)>, affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%x, %b : tensor<3x4x72xbf16>, tensor<40x72xbf16>) outs(%init : tensor<3x4x40xf32>) -> tensor<3x4x40xf32>
  return %y : tensor<3x4x40xf32>
}

// RANGE -100 100
// LAUNCHES 1
func.func @uint8_by_rows(%x: tensor<7x64xf16>, %words: tensor<64x48xi8>, %scales: tensor<2x48xf32>, %offsets: tensor<48xf32>) -> tensor<7x48xf32> {
  %wide = tensor.empty() : tensor<64x48xf16>
  %b = linalg.generic {indexing_maps = [affine_map<(k, n) -> (k, n)>, affine_map<(k, n) -> (k floordiv 32, n)>, affine_map<(k, n) -> (n)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales, %offsets : tensor<64x48xi8>, tensor<2x48xf32>, tensor<48xf32>) outs(%wide : tensor<64x48xf16>) {
  ^bb0(%word: i8, %scale: f32, %offset: f32, %unused: f16):
    %value = arith.uitofp %word : i8 to f32
    %scaled = arith.mulf %value, %scale : f32
    %sum = arith.addf %scaled, %offset : f32
    %weight = arith.truncf %sum : f32 to f16
    linalg.yield %weight : f16
  } -> tensor<64x48xf16>
  %nothing = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<7x48xf32>
  %init = linalg.fill ins(%nothing : f32) outs(%empty : tensor<7x48xf32>) -> tensor<7x48xf32>
  %y = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%x, %b : tensor<7x64xf16>, tensor<64x48xf16>) outs(%init : tensor<7x48xf32>) -> tensor<7x48xf32>
  return %y : tensor<7x48xf32>
}

// RANGE -100 100
// LAUNCHES 1
func.func @integer_zero_points(%x: tensor<20x64xf16>, %words: tensor<16x64xi8>, %zeros: tensor<16xi8>) -> tensor<20x16xf32> {
  %wide = tensor.empty() : tensor<16x64xf16>
  %b = linalg.generic {indexing_maps = [affine_map<(n, k) -> (n, k)>, affine_map<(n, k) -> (n)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %zeros : tensor<16x64xi8>, tensor<16xi8>) outs(%wide : tensor<16x64xf16>) {
  ^bb0(%word: i8, %zero: i8, %unused: f16):
    %long = arith.extsi %word : i8 to i32
    %middle = arith.extsi %zero : i8 to i32
    %centred = arith.subi %long, %middle : i32
    %value = arith.sitofp %centred : i32 to f16
    %scale = arith.constant 0.25 : f16
    %weight = arith.mulf %value, %scale : f16
    linalg.yield %weight : f16
  } -> tensor<16x64xf16>
  %nothing = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<20x16xf32>
  %init = linalg.fill ins(%nothing : f32) outs(%empty : tensor<20x16xf32>) -> tensor<20x16xf32>
  %y = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%x, %b : tensor<20x64xf16>, tensor<16x64xf16>) outs(%init : tensor<20x16xf32>) -> tensor<20x16xf32>
  return %y : tensor<20x16xf32>
}

// RANGE -100 100
// SIZES 3
// SIZES 37
// LAUNCHES 1
func.func @dynamic_rows(%x: tensor<?x128xf16>, %words: tensor<32x64xi8>, %scales: tensor<2x2xf16>) -> tensor<?x32xf32> {
  %wide = tensor.empty() : tensor<32x128xf16>
  %b = linalg.generic {indexing_maps = [affine_map<(n, k) -> (n, k floordiv 2)>, affine_map<(n, k) -> (n floordiv 16, k floordiv 64)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales : tensor<32x64xi8>, tensor<2x2xf16>) outs(%wide : tensor<32x128xf16>) {
  ^bb0(%word: i8, %scale: f16, %unused: f16):
    %k = linalg.index 1 : index
    %each = arith.constant 2 : index
    %four = arith.constant 4 : index
    %field = arith.remui %k, %each : index
    %place = arith.muli %field, %four : index
    %shift = arith.index_cast %place : index to i8
    %moved = arith.shrui %word, %shift : i8
    %mask = arith.constant 15 : i8
    %bits = arith.andi %moved, %mask : i8
    %value = arith.uitofp %bits : i8 to f16
    %weight = arith.mulf %value, %scale : f16
    linalg.yield %weight : f16
  } -> tensor<32x128xf16>
  %nothing = arith.constant 0.0 : f32
  %first = arith.constant 0 : index
  %m = tensor.dim %x, %first : tensor<?x128xf16>
  %empty = tensor.empty(%m) : tensor<?x32xf32>
  %init = linalg.fill ins(%nothing : f32) outs(%empty : tensor<?x32xf32>) -> tensor<?x32xf32>
  %y = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      {tilefit.tile = {block = [32, 32, 32]}}
      ins(%x, %b : tensor<?x128xf16>, tensor<32x128xf16>) outs(%init : tensor<?x32xf32>) -> tensor<?x32xf32>
  return %y : tensor<?x32xf32>
}

// RANGE -100 100
// LAUNCHES 1
func.func @high_nibble_first(%x: tensor<4x64xf16>, %words: tensor<16x32xi8>, %scales: tensor<16xf16>) -> tensor<4x16xf32> {
  %wide = tensor.empty() : tensor<16x64xf16>
  %b = linalg.generic {indexing_maps = [affine_map<(n, k) -> (n, k floordiv 2)>, affine_map<(n, k) -> (n)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales : tensor<16x32xi8>, tensor<16xf16>) outs(%wide : tensor<16x64xf16>) {
  ^bb0(%word: i8, %scale: f16, %unused: f16):
    %k = linalg.index 1 : index
    %each = arith.constant 2 : index
    %four = arith.constant 4 : index
    %field = arith.remui %k, %each : index
    %low = arith.muli %field, %four : index
    %place = arith.subi %four, %low : index
    %shift = arith.index_cast %place : index to i8
    %moved = arith.shrui %word, %shift : i8
    %mask = arith.constant 15 : i8
    %bits = arith.andi %moved, %mask : i8
    %value = arith.uitofp %bits : i8 to f16
    %weight = arith.mulf %value, %scale : f16
    linalg.yield %weight : f16
  } -> tensor<16x64xf16>
  %nothing = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4x16xf32>
  %init = linalg.fill ins(%nothing : f32) outs(%empty : tensor<4x16xf32>) -> tensor<4x16xf32>
  %y = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%x, %b : tensor<4x64xf16>, tensor<16x64xf16>) outs(%init : tensor<4x16xf32>) -> tensor<4x16xf32>
  return %y : tensor<4x16xf32>
}

// GPTQ: words hold eight rows each, and the zero points are packed along N, less one.
// RANGE -2000000000 2000000000
// LAUNCHES 1
func.func @gptq(%x: tensor<7x384xbf16>, %words: tensor<48x72xi32>, %scales: tensor<3x72xbf16>, %zeros: tensor<3x9xi32>) -> tensor<7x72xf32> {
  %shifts = arith.constant dense_resource<shifts> : tensor<8xi32>
  %wide = tensor.empty() : tensor<384x72xbf16>
  %b = linalg.generic {indexing_maps = [affine_map<(k, n) -> (k floordiv 8, n)>, affine_map<(k, n) -> (k mod 8)>, affine_map<(k, n) -> (k floordiv 128, n)>,
                                        affine_map<(k, n) -> (k floordiv 128, n floordiv 8)>, affine_map<(k, n) -> (n mod 8)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %shifts, %scales, %zeros, %shifts : tensor<48x72xi32>, tensor<8xi32>, tensor<3x72xbf16>, tensor<3x9xi32>, tensor<8xi32>) outs(%wide : tensor<384x72xbf16>) {
  ^bb0(%word: i32, %shift: i32, %scale: bf16, %zero_word: i32, %zero_shift: i32, %unused: bf16):
    %mask = arith.constant 15 : i8
    %one = arith.constant 1 : i8
    %0 = arith.shrsi %word, %shift : i32
    %1 = arith.trunci %0 : i32 to i8
    %bits = arith.andi %1, %mask : i8
    %2 = arith.shrsi %zero_word, %zero_shift : i32
    %3 = arith.trunci %2 : i32 to i8
    %4 = arith.andi %3, %mask : i8
    %zero = arith.addi %4, %one : i8
    %centred = arith.subi %bits, %zero : i8
    %value = arith.sitofp %centred : i8 to bf16
    %weight = arith.mulf %scale, %value : bf16
    linalg.yield %weight : bf16
  } -> tensor<384x72xbf16>
  %init = arith.constant dense<0.0> : tensor<7x72xf32>
  %y = linalg.matmul {tilefit.tile = {block = [16, 64, 256], warps = [1, 2], stages = 2, options = {slices = 2}}}
      ins(%x, %b : tensor<7x384xbf16>, tensor<384x72xbf16>) outs(%init : tensor<7x72xf32>) -> tensor<7x72xf32>
  return %y : tensor<7x72xf32>
}

// AWQ: words hold eight columns each, the even ones in the low half. So do those of the zero points.
func.func private @from_awq(%words: tensor<192x12xi32>, %scales: tensor<3x96xbf16>, %zeros: tensor<3x12xi32>) -> tensor<192x96xbf16> {
  %shifts = arith.constant dense<[0, 16, 4, 20, 8, 24, 12, 28]> : tensor<8xi32>
  %wide = tensor.empty() : tensor<192x96xbf16>
  %b = linalg.generic {indexing_maps = [affine_map<(k, n) -> (k, n floordiv 8)>, affine_map<(k, n) -> (k floordiv 64, n)>, affine_map<(k, n) -> (k floordiv 64, n floordiv 8)>,
                                        affine_map<(k, n) -> (n mod 8)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales, %zeros, %shifts : tensor<192x12xi32>, tensor<3x96xbf16>, tensor<3x12xi32>, tensor<8xi32>) outs(%wide : tensor<192x96xbf16>) {
  ^bb0(%word: i32, %scale: bf16, %zero_word: i32, %shift: i32, %unused: bf16):
    %mask = arith.constant 15 : i32
    %0 = arith.shrsi %word, %shift : i32
    %bits = arith.andi %0, %mask : i32
    %1 = arith.shrsi %zero_word, %shift : i32
    %zero = arith.andi %1, %mask : i32
    %centred = arith.subi %bits, %zero : i32
    %value = arith.sitofp %centred : i32 to bf16
    %weight = arith.mulf %value, %scale : bf16
    linalg.yield %weight : bf16
  } -> tensor<192x96xbf16>
  return %b : tensor<192x96xbf16>
}

// RANGE -2000000000 2000000000
// LAUNCHES 1
func.func @awq(%x: tensor<5x192xbf16>, %words: tensor<192x12xi32>, %scales: tensor<3x96xbf16>, %zeros: tensor<3x12xi32>) -> tensor<5x96xf32> {
  %b = call @from_awq(%words, %scales, %zeros) : (tensor<192x12xi32>, tensor<3x96xbf16>, tensor<3x12xi32>) -> tensor<192x96xbf16>
  %init = arith.constant dense<0.0> : tensor<5x96xf32>
  %y = linalg.matmul {tilefit.tile = {block = [16, 128, 64], warps = [1, 1], stages = 2, transposed = true}}
      ins(%x, %b : tensor<5x192xbf16>, tensor<192x96xbf16>) outs(%init : tensor<5x96xf32>) -> tensor<5x96xf32>
  return %y : tensor<5x96xf32>
}

// A lane has only a part of each word.
// RANGE -2000000000 2000000000
// LAUNCHES 1
func.func @awq_in_parts(%x: tensor<18x192xbf16>, %words: tensor<192x12xi32>, %scales: tensor<3x96xbf16>, %zeros: tensor<3x12xi32>) -> tensor<18x96xf32> {
  %b = call @from_awq(%words, %scales, %zeros) : (tensor<192x12xi32>, tensor<3x96xbf16>, tensor<3x12xi32>) -> tensor<192x96xbf16>
  %init = arith.constant dense<0.0> : tensor<18x96xf32>
  %y = linalg.matmul {tilefit.tile = {block = [32, 64, 64], warps = [1, 2], stages = 2}}
      ins(%x, %b : tensor<18x192xbf16>, tensor<192x96xbf16>) outs(%init : tensor<18x96xf32>) -> tensor<18x96xf32>
  return %y : tensor<18x96xf32>
}

// The zero points are unsigned bytes, and the scales are rounded first.
// RANGE -100 100
// LAUNCHES 1
func.func @nibbles_along_n(%x: tensor<9x320xf16>, %words: tensor<320x48xi8>, %scales: tensor<5x96xf32>, %zeros: tensor<5x96xi8>) -> tensor<9x96xf32> {
  %wide = tensor.empty() : tensor<320x96xf16>
  %b = linalg.generic {indexing_maps = [affine_map<(k, n) -> (k, n floordiv 2)>, affine_map<(k, n) -> (k floordiv 64, n)>, affine_map<(k, n) -> (k floordiv 64, n)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales, %zeros : tensor<320x48xi8>, tensor<5x96xf32>, tensor<5x96xi8>) outs(%wide : tensor<320x96xf16>) {
  ^bb0(%word: i8, %long_scale: f32, %zero_byte: i8, %unused: f16):
    %n = linalg.index 1 : index
    %each = arith.constant 2 : index
    %four = arith.constant 4 : index
    %field = arith.remui %n, %each : index
    %place = arith.muli %field, %four : index
    %shift = arith.index_cast %place : index to i8
    %moved = arith.shrui %word, %shift : i8
    %bits = arith.trunci %moved : i8 to i4
    %value = arith.sitofp %bits : i4 to f16
    %zero = arith.uitofp %zero_byte : i8 to f16
    %centred = arith.subf %value, %zero : f16
    %scale = arith.truncf %long_scale : f32 to f16
    %weight = arith.mulf %centred, %scale : f16
    linalg.yield %weight : f16
  } -> tensor<320x96xf16>
  %init = arith.constant dense<0.0> : tensor<9x96xf32>
  %y = linalg.matmul {tilefit.tile = {block = [16, 64, 128], warps = [1, 2], stages = 2, options = {slices = 4}}}
      ins(%x, %b : tensor<9x320xf16>, tensor<320x96xf16>) outs(%init : tensor<9x96xf32>) -> tensor<9x96xf32>
  return %y : tensor<9x96xf32>
}

// With a result of 16 bits, the scales apply to the sums. With a k_width of 8, nibbles pair up 16 bits apart.
// RANGE -100 100
// LAUNCHES 1
func.func @scaled_sums(%x: tensor<6x320xbf16>, %words: tensor<70x160xi8>, %scales: tensor<70x5xf32>, %zeros: tensor<70x5xbf16>) -> tensor<6x70xbf16> {
  %wide = tensor.empty() : tensor<70x320xbf16>
  %b = linalg.generic {indexing_maps = [affine_map<(n, k) -> (n, k floordiv 2)>, affine_map<(n, k) -> (n, k floordiv 64)>, affine_map<(n, k) -> (n, k floordiv 64)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales, %zeros : tensor<70x160xi8>, tensor<70x5xf32>, tensor<70x5xbf16>) outs(%wide : tensor<70x320xbf16>) {
  ^bb0(%word: i8, %scale: f32, %zero: bf16, %unused: bf16):
    %k = linalg.index 1 : index
    %each = arith.constant 2 : index
    %four = arith.constant 4 : index
    %field = arith.remui %k, %each : index
    %place = arith.muli %field, %four : index
    %shift = arith.index_cast %place : index to i8
    %moved = arith.shrui %word, %shift : i8
    %bits = arith.trunci %moved : i8 to i4
    %value = arith.uitofp %bits : i4 to bf16
    %centred = arith.subf %value, %zero : bf16
    %long = arith.extf %centred : bf16 to f32
    %scaled = arith.mulf %long, %scale : f32
    %weight = arith.truncf %scaled : f32 to bf16
    linalg.yield %weight : bf16
  } -> tensor<70x320xbf16>
  %init = arith.constant dense<0.0> : tensor<6x70xf32>
  %sum = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      {tilefit.tile = {block = [16, 48, 256], warps = [1, 1], stages = 2, k_width = 8, options = {slices = 2}}}
      ins(%x, %b : tensor<6x320xbf16>, tensor<70x320xbf16>) outs(%init : tensor<6x70xf32>) -> tensor<6x70xf32>
  %y = arith.truncf %sum : tensor<6x70xf32> to tensor<6x70xbf16>
  return %y : tensor<6x70xbf16>
}

// An offset follows the scale, which so stays on the weights. Those are A here.
// RANGE -100 100
// LAUNCHES 1
func.func @offsets(%words: tensor<48x128xi8>, %scales: tensor<48x2xbf16>, %offsets: tensor<48x2xbf16>, %x: tensor<128x3xbf16>) -> tensor<48x3xbf16> {
  %wide = tensor.empty() : tensor<48x128xbf16>
  %a = linalg.generic {indexing_maps = [#same, affine_map<(m, k) -> (m, k floordiv 64)>, affine_map<(m, k) -> (m, k floordiv 64)>, #same], iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales, %offsets : tensor<48x128xi8>, tensor<48x2xbf16>, tensor<48x2xbf16>) outs(%wide : tensor<48x128xbf16>) {
  ^bb0(%word: i8, %scale: bf16, %offset: bf16, %unused: bf16):
    %value = arith.sitofp %word : i8 to bf16
    %scaled = arith.mulf %value, %scale : bf16
    %weight = arith.subf %scaled, %offset : bf16
    linalg.yield %weight : bf16
  } -> tensor<48x128xbf16>
  %init = arith.constant dense<0.0> : tensor<48x3xf32>
  %sum = linalg.matmul ins(%a, %x : tensor<48x128xbf16>, tensor<128x3xbf16>) outs(%init : tensor<48x3xf32>) -> tensor<48x3xf32>
  %y = arith.truncf %sum : tensor<48x3xf32> to tensor<48x3xbf16>
  return %y : tensor<48x3xbf16>
}

// As PyTorch's pt2e exports it, in f32. Both inputs are decoded to f16, which holds them exactly.
// RANGE -128 127
// LAUNCHES 1
func.func @two_zero_points(%x: tensor<20x96xi8>, %words: tensor<96x48xi8>, %scales: tensor<48xf32>, %zeros: tensor<48xi8>) -> tensor<20x48xf32> {
  %long_scale = arith.constant 2.000000e-02 : f64
  %wide_a = tensor.empty() : tensor<20x96xf32>
  %a = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]} ins(%x : tensor<20x96xi8>) outs(%wide_a : tensor<20x96xf32>) {
  ^bb0(%word: i8, %unused: f32):
    %zero = arith.constant 3 : i64
    %long = arith.extsi %word : i8 to i64
    %centred = arith.subi %long, %zero : i64
    %value = arith.sitofp %centred : i64 to f32
    %scale = arith.truncf %long_scale : f64 to f32
    %real = arith.mulf %value, %scale : f32
    linalg.yield %real : f32
  } -> tensor<20x96xf32>
  %wide_b = tensor.empty() : tensor<96x48xf32>
  %b = linalg.generic {indexing_maps = [#same, affine_map<(k, n) -> (n)>, affine_map<(k, n) -> (n)>, #same], iterator_types = ["parallel", "parallel"]}
      ins(%words, %scales, %zeros : tensor<96x48xi8>, tensor<48xf32>, tensor<48xi8>) outs(%wide_b : tensor<96x48xf32>) {
  ^bb0(%word: i8, %scale: f32, %zero: i8, %unused: f32):
    %0 = arith.extsi %word : i8 to i32
    %1 = arith.extsi %zero : i8 to i32
    %centred = arith.subi %0, %1 : i32
    %value = arith.sitofp %centred : i32 to f32
    %real = arith.mulf %value, %scale : f32
    linalg.yield %real : f32
  } -> tensor<96x48xf32>
  %init = arith.constant dense<0.0> : tensor<20x48xf32>
  %y = linalg.matmul ins(%a, %b : tensor<20x96xf32>, tensor<96x48xf32>) outs(%init : tensor<20x48xf32>) -> tensor<20x48xf32>
  return %y : tensor<20x48xf32>
}

// The nibbles are assigned to every other column, and the scales divide. On Hopper this many rows take wgmma.
// RANGE -128 127
// LAUNCHES 1
func.func @assigned(%x: tensor<56x64xbf16>, %words: tensor<24x32xi8>, %scales: tensor<24xbf16>) -> tensor<56x24xbf16> {
  %low_mask = arith.constant dense<15> : tensor<24x32xi8>
  %high_mask = arith.constant dense<-16> : tensor<24x32xi8>
  %four = arith.constant dense<4> : tensor<24x32xi8>
  %low = arith.andi %words, %low_mask : tensor<24x32xi8>
  %masked = arith.andi %words, %high_mask : tensor<24x32xi8>
  %high = arith.shrui %masked, %four : tensor<24x32xi8>
  %nothing = arith.constant dense<0> : tensor<24x64xi8>
  %odd = tensor.insert_slice %high into %nothing[0, 1] [24, 32] [1, 2] : tensor<24x32xi8> into tensor<24x64xi8>
  %bits = tensor.insert_slice %low into %odd[0, 0] [24, 32] [1, 2] : tensor<24x32xi8> into tensor<24x64xi8>
  %wide = tensor.empty() : tensor<64x24xbf16>
  %b = linalg.generic {indexing_maps = [affine_map<(k, n) -> (n, k)>, affine_map<(k, n) -> (n)>, #same], iterator_types = ["parallel", "parallel"]}
      ins(%bits, %scales : tensor<24x64xi8>, tensor<24xbf16>) outs(%wide : tensor<64x24xbf16>) {
  ^bb0(%nibble: i8, %scale: bf16, %unused: bf16):
    %value = arith.uitofp %nibble : i8 to bf16
    %weight = arith.divf %value, %scale : bf16
    linalg.yield %weight : bf16
  } -> tensor<64x24xbf16>
  %init = arith.constant dense<0.0> : tensor<56x24xf32>
  %sum = linalg.matmul ins(%x, %b : tensor<56x64xbf16>, tensor<64x24xbf16>) outs(%init : tensor<56x24xf32>) -> tensor<56x24xf32>
  %y = arith.truncf %sum : tensor<56x24xf32> to tensor<56x24xbf16>
  return %y : tensor<56x24xbf16>
}

// As GGUF's Q4_0: a block's low nibbles come before its high ones. The first kernel reorders A to match.
// RANGE -100 100
// LAUNCHES 2
func.func @blocks(%x: tensor<5x96xbf16>, %words: tensor<24x3x16xi8>, %scales: tensor<24x3xbf16>) -> tensor<5x24xf32> {
  %shifts = arith.constant dense<[0, 4]> : tensor<2xi8>
  %wide = tensor.empty() : tensor<96x24xbf16>
  %b = linalg.generic {indexing_maps = [affine_map<(k, n) -> (n, k floordiv 32, k mod 16)>, affine_map<(k, n) -> ((k floordiv 16) mod 2)>, affine_map<(k, n) -> (n, k floordiv 32)>, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%words, %shifts, %scales : tensor<24x3x16xi8>, tensor<2xi8>, tensor<24x3xbf16>) outs(%wide : tensor<96x24xbf16>) {
  ^bb0(%word: i8, %shift: i8, %scale: bf16, %unused: bf16):
    %eight = arith.constant 8.0 : bf16
    %moved = arith.shrui %word, %shift : i8
    %bits = arith.trunci %moved : i8 to i4
    %value = arith.uitofp %bits : i4 to bf16
    %centred = arith.subf %value, %eight : bf16
    %weight = arith.mulf %centred, %scale : bf16
    linalg.yield %weight : bf16
  } -> tensor<96x24xbf16>
  %init = arith.constant dense<0.0> : tensor<5x24xf32>
  %y = linalg.matmul ins(%x, %b : tensor<5x96xbf16>, tensor<96x24xbf16>) outs(%init : tensor<5x24xf32>) -> tensor<5x24xf32>
  return %y : tensor<5x24xf32>
}

// The same for all of K.
// RANGE -100 100
// LAUNCHES 2
func.func @halves(%x: tensor<4x64xf16>, %words: tensor<32x16xi8>) -> tensor<4x16xf32> {
  %wide = tensor.empty() : tensor<64x16xf16>
  %b = linalg.generic {indexing_maps = [affine_map<(k, n) -> (k mod 32, n)>, #same], iterator_types = ["parallel", "parallel"]}
      ins(%words : tensor<32x16xi8>) outs(%wide : tensor<64x16xf16>) {
  ^bb0(%word: i8, %unused: f16):
    %k = linalg.index 0 : index
    %half = arith.constant 32 : index
    %four = arith.constant 4 : index
    %field = arith.divui %k, %half : index
    %place = arith.muli %field, %four : index
    %shift = arith.index_cast %place : index to i8
    %moved = arith.shrui %word, %shift : i8
    %bits = arith.trunci %moved : i8 to i4
    %weight = arith.sitofp %bits : i4 to f16
    linalg.yield %weight : f16
  } -> tensor<64x16xf16>
  %init = arith.constant dense<0.0> : tensor<4x16xf32>
  %y = linalg.matmul ins(%x, %b : tensor<4x64xf16>, tensor<64x16xf16>) outs(%init : tensor<4x16xf32>) -> tensor<4x16xf32>
  return %y : tensor<4x16xf32>
}

func.func @constant_nibbles(%x: tensor<3x4xf16>) -> tensor<3x4xf32> {
  %bits = arith.constant dense<[[1, -2, 3, -4], [5, -6, 7, -8], [0, 2, -1, 4], [-7, 6, -5, -3]]> : tensor<4x4xi4>
  %b = arith.sitofp %bits : tensor<4x4xi4> to tensor<4x4xf16>
  %init = arith.constant dense<0.0> : tensor<3x4xf32>
  %y = linalg.matmul ins(%x, %b : tensor<3x4xf16>, tensor<4x4xf16>) outs(%init : tensor<3x4xf32>) -> tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}

{-#
  dialect_resources: {builtin: {shifts: "0x040000000000000004000000080000000C0000001000000014000000180000001C000000"}}
#-}
