//===- Constants.c - Constant tensors -------------------------------------===//

#include "MLIR/Compile/Constants.h"

#include "MLIR/Support/Shim.h"
#include "MLIR/Support/Types.h"
#include "Support/Math.h"

#include <stdlib.h>

int64_t tf_stored_bytes(MlirType element) {
  int64_t bits = mlirTypeIsAIndex(element) ? 64
                 : mlirTypeIsAInteger(element)
                     ? mlirIntegerTypeGetWidth(element)
                 : mlirTypeIsAFloat(element) ? mlirFloatTypeGetWidth(element)
                                             : 0;
  if (bits == 1)
    return 1;
  return tf_is_power_of_two(bits) && bits <= 64 ? bits / TF_BITS_PER_BYTE : 0;
}

static int64_t element_bytes(MlirAttribute elements) {
  return tf_stored_bytes(tf_element_type(mlirAttributeGetType(elements)));
}

const char *tf_constant_check(MlirAttribute elements) {
  bool is_resource = mlirAttributeIsADenseResourceElements(elements);
  if (!is_resource && !mlirAttributeIsADenseElements(elements))
    return "this constant is not dense";
  if (!element_bytes(elements))
    return "this constant's elements are no whole bytes";
  if (!is_resource)
    return NULL;
  MlirStringRef blob = tf_shim_resource_data(elements);
  if (!blob.data)
    return "this constant's data was elided; export the model with its "
           "weights, or with them as arguments";
  return (int64_t)blob.length == mlirElementsAttrGetNumElements(elements) *
                                     element_bytes(elements)
             ? NULL
             : "this constant's resource does not have the size of its type";
}

tf_string_t tf_constant_bytes(MlirAttribute elements, char **out_copy) {
  *out_copy = NULL;
  if (mlirAttributeIsADenseResourceElements(elements))
    return tf_unref(tf_shim_resource_data(elements));
  MlirType element = tf_element_type(mlirAttributeGetType(elements));
  size_t count = (size_t)mlirElementsAttrGetNumElements(elements),
         each = (size_t)element_bytes(elements);
  const char *raw = mlirDenseElementsAttrGetRawData(elements);
  bool is_bits =
      mlirTypeIsAInteger(element) && mlirIntegerTypeGetWidth(element) == 1;
  if (!is_bits && !mlirDenseElementsAttrIsSplat(elements))
    return tf_unref(mlirStringRefCreate(raw, count * each));
  char *copy = *out_copy = calloc(count + 1, each);
  for (size_t i = 0; copy && i < count; ++i) {
    bool bit =
        is_bits && mlirDenseElementsAttrGetBoolValue(elements, (intptr_t)i);
    memcpy(copy + i * each, is_bits ? (const char *)&bit : raw, each);
  }
  return (tf_string_t){copy, count * each};
}
